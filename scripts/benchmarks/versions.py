"""A long competition: 200 teams, each of which sends a new version for every round."""

import re
import signal
import subprocess
import time
from collections.abc import Iterator
from math import ceil
from pathlib import Path
from random import Random
from urllib.request import ProxyHandler, build_opener

from arena.competition.entries.versions import decide
from arena.competition.folder import open_competition
from arena.competition.teams.enrolment import enrol
from arena.competition.teams.roster import RosterTeam
from arena.records.record import LEGS, GameRecord
from arena.records.store import Round, Store
from arena.records.store.rows import BlockRows
from arena.records.store.teams import Teams
from arena.results import run_of
from arena.sdk.practice import legs
from benchmarks.measure import ARENA, MB, Bench, Row, measure
from benchmarks.played import RULES
from sample_bots.bold import Bold
from sample_bots.steady import Steady

TEAMS = 200
BOARDS_EACH = 200
ROUNDS = (5, 25)
MOST_MB = 300


def rows(bench: Bench) -> Iterator[Row]:
    boards, seconds = real_boards(500), []
    for rounds in ROUNDS:
        folder, size = _competition(bench.new_path(), rounds, boards), f"{TEAMS * rounds:,} versions"
        served, peak = serve_pages(folder)
        seconds.append(served)
        result = f"{served:.1f} s, {peak / MB:.0f} MB"
        yield Row(f"{size}: serving the leaderboard and stats", result, f"{MOST_MB} MB", peak < MOST_MB * MB)
        cost = measure([*ARENA, "stats", folder], watch_memory=True)
        result = f"{cost.seconds:.1f} s, {cost.peak_memory / MB:.0f} MB"
        yield Row(f"{size}: `arena stats`", result, f"{MOST_MB} MB", cost.peak_memory < MOST_MB * MB)
    growth, times = seconds[1] / seconds[0], ROUNDS[1] // ROUNDS[0]
    yield Row(
        f"{times}× the versions: time to serve", f"{growth:.1f}×", f"about {times}×", growth < 1.2 * times
    )


def real_boards(count: int) -> list[list[GameRecord]]:
    boards = []
    for board in range(1, count + 1):
        boards.append(games := list[GameRecord]())
        for seated, table in legs([Steady(), Bold(), Steady(), Bold()], "versions", board, RULES):
            while not table.is_over:
                table.step(seated[table.turn].decide(table.view()))
            games.append(GameRecord(table.game.finished()))
    return boards


def _competition(folder: Path, rounds: int, boards: list[list[GameRecord]]) -> Path:
    """Real games under the real schedule. For measuring only: its deals do not follow from its secrets."""
    random = Random(0)
    with open_competition(folder, create=True) as store, store.transaction():
        enrol(store, [RosterTeam(f"team {number}") for number in range(TEAMS)])
        teams = Teams(store)
        for number in range(rounds):
            for team in teams.all():
                decide(store, teams.submit(team, f"{number:064}"), [], is_accepted=True)
            field = teams.entries() + run_of(store).anchors()
            random.shuffle(field)
            round_ = store.add_round(ceil(BOARDS_EACH * len(field) / 4), field, "versions")
            fill_round(store, round_, boards, random)
    return folder


def fill_round(store: Store, round_: Round, boards: list[list[GameRecord]], random: Random) -> None:
    """Ends a round, with games that are drawn from these."""
    seating, block = run_of(store).seating(round_), BlockRows(is_isolated=True)
    for board in round_.boards:
        (chairs,), games = seating.arms(board), random.choice(boards)
        for leg in range(LEGS):
            block.add_game(board, 0, leg, chairs, games[leg])
    store.add_block(round_, block)
    store.reveal(round_)


def serve_pages(folder: Path) -> tuple[float, int]:
    """The time from the command to the last page, and the server's peak memory. It plays no rounds."""
    began, command = time.perf_counter(), [*ARENA, "serve", str(folder), "--port", "0", "--sandbox", "off"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
            for path in ("", "api/standings", "api/stats", "bots/1.html"):
                fetch(url + path)
            seconds = time.perf_counter() - began
            # A live server makes each leaderboard while it still holds the last.
            measure([*ARENA, "competition", "set", folder, "--name", "Renamed"])
            while b"Renamed" not in fetch(url):
                time.sleep(0.5)
            return seconds, peak_memory(server.pid)
        finally:
            server.send_signal(signal.SIGINT)


def peak_memory(pid: int) -> int:
    (kibibytes,) = re.findall(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return 1024 * int(kibibytes)


def fetch(url: str) -> bytes:
    with build_opener(ProxyHandler({})).open(url) as page:
        return bytes(page.read())
