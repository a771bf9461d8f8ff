"""Six weeks of 150 teams with 30 versions each, and what a new version costs. See `quick_term.py`."""

import re
import signal
import sqlite3
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from statistics import median
from typing import TypeVar

from arena.competition.folder import open_competition
from arena.competition.organiser import Amendment, amend
from arena.competition.storage.usage import folder_size
from arena.records.record import LEGS, GameRecord
from arena.records.store import Store
from arena.records.store.tables import ORGANISER
from arena.tournament.plan import RunOptions
from arena.web.server.public_routes import PublicRoutes
from benchmarks.measure import ARENA, MB, Bench, Row
from benchmarks.quick_term import QuickTerm
from benchmarks.versions import fetch, peak_memory, real_boards

TEAMS, WEEKS, VERSIONS_A_WEEK = 150, 6, 5
# So many versions come together, about every two hours. The server then plays until it is at rest.
AT_ONCE = 10
FIELDS = (8, 400)
GB, MOST_GB = 1_000 * MB, 5
FLAT = 1.25  # the most that a figure may grow, from the first week to the last
_T = TypeVar("_T")


def rows(bench: Bench) -> Iterator[Row]:
    boards = real_boards(500)
    yield from _term_rows(bench, boards)
    yield from _new_version_rows(bench, boards)


def _term_rows(bench: Bench, boards: list[list[GameRecord]]) -> Iterator[Row]:
    folder, first_week, peaks = bench.new_path(), bench.new_path(), []
    with open_competition(folder, create=True) as store, _serving(folder) as (server, url):
        term, random = QuickTerm(store, TEAMS, boards), Random(0)
        for week in range(1, WEEKS + 1):
            _play_week(term, random)
            _wait_for_server(store, url, f"After week {week}")
            peaks.append(peak_memory(server))
            size = folder_size(folder)
            result = f"{size / MB:,.0f} MB, {peaks[-1] / MB:.0f} MB"
            yield Row(f"week {week}: the folder, and the server's peak memory", result)
            if week == 1:
                _copy_store(store, first_week)

        played, versions = store.boards_played(), TEAMS * WEEKS * VERSIONS_A_WEEK
        result = f"{len(store.rounds()):,} rounds, {played:,} boards"
        yield Row(f"{versions:,} versions, with no bot run", result)
        yield Row("the folder", f"{size / GB:.2f} GB", f"{MOST_GB} GB", size < MOST_GB * GB)
        yield Row("the store, for each board", f"{store.path.stat().st_size / played:.0f} bytes")
        yield _growth_row("the server's peak memory, in MB", peaks[0] / MB, peaks[-1] / MB)
        making = _in_turns(_time_to_make_leaderboard, first_week, folder, times=9)
        yield _growth_row("making the leaderboard, in ms of CPU time", *making)
        with _serving(first_week) as (_, first_url):
            sending = _in_turns(_time_to_fetch, first_url, url, times=500)
        yield _growth_row("sending the leaderboard, in ms", *sending)


def _growth_row(what: str, first: float, last: float) -> Row:
    result = f"{first:,.1f}, then {last:,.1f}: {last / first:.2f}×"
    return Row(f"first week and last: {what}", result, f"{FLAT}×", last < FLAT * first)


def _in_turns(time_of: Callable[[_T], float], first: _T, last: _T, times: int) -> tuple[float, float]:
    """The two medians, in ms. Taking turns gives both the same share of the machine's other work."""
    pairs = [(time_of(first), time_of(last)) for _ in range(times)]
    of_first, of_last = zip(*pairs, strict=True)
    return 1_000 * median(of_first), 1_000 * median(of_last)


def _play_week(term: QuickTerm, random: Random) -> None:
    """Each team also has one upload refused."""
    for team in term.teams:
        term.upload(team, is_accepted=False)
    for _ in range(VERSIONS_A_WEEK):
        in_turn = random.sample(term.teams, len(term.teams))
        for start in range(0, len(in_turn), AT_ONCE):
            for team in in_turn[start : start + AT_ONCE]:
                term.upload(team)
            term.play_until_at_rest()


@contextmanager
def _serving(folder: Path) -> Iterator[tuple[int, str]]:
    """A real server, which refreshes the leaderboard and cleans up. It runs no bots. Gives its id and URL."""
    command = [*ARENA, "serve", str(folder), "--port", "0", "--sandbox", "off"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            addresses = (re.search(r"http://\S+", line) for line in server.stderr)
            yield server.pid, next(filter(None, addresses))[0]
        finally:
            server.send_signal(signal.SIGINT)


def _wait_for_server(store: Store, url: str, new_name: str) -> None:
    amend(store, Amendment(RunOptions(name=new_name)), ORGANISER)
    while new_name.encode() not in fetch(url):
        time.sleep(0.2)


def _copy_store(store: Store, folder: Path) -> None:
    folder.mkdir()
    with closing(sqlite3.connect(folder / store.path.name)) as copy:
        store.db.backup(copy)


def _time_to_make_leaderboard(folder: Path) -> float:
    began = time.thread_time()
    PublicRoutes(folder, takes_uploads=True)
    return time.thread_time() - began


def _time_to_fetch(url: str) -> float:
    began = time.perf_counter()
    fetch(url)
    return time.perf_counter() - began


def _new_version_rows(bench: Bench, boards: list[list[GameRecord]]) -> Iterator[Row]:
    """It comes alone to a server at rest, which is when a version costs most."""
    costs = []
    for teams in FIELDS:
        with open_competition(bench.new_path(), create=True) as store:
            term = QuickTerm(store, teams, boards)
            for team in term.teams:
                term.upload(team)
            term.play_until_at_rest()
            term.upload(term.teams[0])
            first = LEGS * term.play_round()
            costs.append(first + LEGS * term.play_until_at_rest())
        result = f"{first:,} to its first rating, {costs[-1]:,} in all"
        yield Row(f"games for a new version, with {teams} teams", result)
    growth = costs[1] / costs[0]
    yield Row(f"{FIELDS[1]} teams against {FIELDS[0]}", f"{growth:.2f}×", f"{FLAT}×", growth < FLAT)
