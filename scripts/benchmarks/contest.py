"""An open contest of 1,000 teams, of which 400 have an entry: its leaderboard, and a final of each kind."""

import json
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from arena.bots.packaging.package import keep_files
from arena.competition.entries.versions import decide
from arena.competition.folder import open_competition
from arena.competition.play.line_up import line_up
from arena.competition.play.phases import results_are_final
from arena.competition.play.rounds import open_round
from arena.competition.teams.enrolment import enrol
from arena.competition.teams.roster import RosterTeam
from arena.records.store import Store
from arena.records.store.tables import Team
from arena.records.store.teams import Teams
from arena.tournament.folder import stored_packages
from benchmarks.measure import ARENA, MB, Bench, Row, measure, printed
from benchmarks.versions import MOST_MB, fill_round, peak_memory, real_boards, serve_pages

TEAMS, ENTRIES = 1_000, 400
ARRIVING_TOGETHER = 5
FINAL_BOARDS = {"round_robin": 40, "gauntlet": 20}  # for each team
BOT = """from arena.sdk import run
from sample_bots.steady import Steady

bot = Steady()
bot.optimism = {optimism}
run(bot)
"""


def rows(bench: Bench) -> Iterator[Row]:
    folder = bench.new_path()
    boards = _play_a_term(folder)
    seconds, peak = serve_pages(folder)
    label = f"{TEAMS:,} teams, {ENTRIES} entries, {boards:,} boards: serving the leaderboard and stats"
    yield Row(label, f"{seconds:.1f} s, {peak / MB:.0f} MB", f"{MOST_MB} MB", peak < MOST_MB * MB)
    for kind in FINAL_BOARDS:
        yield from _final(bench.new_path(), kind)


def _enter(store: Store, team: Team) -> None:
    """Each team has a real bot of its own. It is accepted without the check."""
    source = BOT.format(optimism=2 * team.id / ENTRIES - 1)
    files = {"bot.toml": b'run = ["python", "bot.py"]', "bot.py": source.encode()}
    content_hash = keep_files(files, stored_packages(store)).name
    decide(store, Teams(store).submit(team, content_hash), [], is_accepted=True)


def _enrol(store: Store) -> list[Team]:
    """Returns the teams that are to have an entry."""
    enrol(store, [RosterTeam(f"team {number}") for number in range(TEAMS)])
    return Teams(store).all()[:ENTRIES]


def _play_a_term(folder: Path) -> int:
    """The server's own rounds, until each entry has enough. Their games are drawn from a few real ones."""
    games, random = real_boards(500), Random(0)
    with open_competition(folder, create=True) as store, store.transaction():
        for number, team in enumerate(_enrol(store), start=1):
            _enter(store, team)
            while number % ARRIVING_TOGETHER == 0 and line_up(store).in_need:
                wanted = line_up(store)
                round_ = open_round(store, wanted.in_need, is_the_final=False, opponents=wanted.opponents)
                fill_round(store, round_, games, random)
        return store.boards_played()


def _final(folder: Path, kind: str) -> Iterator[Row]:
    """A real server plays it, with real bots."""
    with open_competition(folder, create=True) as store, store.transaction():
        for team in _enrol(store):
            _enter(store, team)
    settings = f"--setting=final_kind={kind}", f"--setting=final_boards={FINAL_BOARDS[kind]}"
    measure([*ARENA, "competition", "set", folder, *settings, "--deadline", "2001-01-01"])
    began = time.perf_counter()
    peak = _serve_until_final(folder)
    seconds = time.perf_counter() - began

    site = folder / "site"
    measure([*ARENA, "publish", folder])
    printed("verify", folder)
    said = printed("verify", site / "logs" / "games.jsonl.gz", "--standings", site / "standings.json")
    table = json.loads((site / "standings.json").read_bytes())
    ranked = sum(row["team_rank"] is not None for row in table["standings"])
    is_whole = ranked == ENTRIES and bool(re.search(r"is the table of the final\.", said))
    result = f"{table['games']:,} games in {seconds:.0f} s, {ranked} ranked"
    yield Row(f"a {kind} final", result, "completes and verifies", is_whole)
    yield Row("its server, without the workers", f"{peak / MB:.0f} MB", f"{MOST_MB} MB", peak < MOST_MB * MB)


def _serve_until_final(folder: Path) -> int:
    """Returns the server's peak memory."""
    command = [*ARENA, "serve", str(folder), "--port", "0", "--trust-entrants"]
    with tempfile.TemporaryFile("w+") as log, subprocess.Popen(command, stderr=log) as server:
        try:
            while server.poll() is None:
                time.sleep(2)
                with Store.open(folder) as store:
                    if results_are_final(store):
                        return peak_memory(server.pid)
            log.seek(0)
            raise SystemExit(f"the server ended before its final did:\n{log.read()}")
        finally:
            server.send_signal(signal.SIGINT)
