"""What a real server costs, with the default settings: at rest, and for each new version of a quick bot."""

import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from arena.competition.health.problems import round_in_play
from arena.competition.look_alikes.prober import pending_probes
from arena.competition.play.line_up import line_up
from arena.competition.storage.usage import folder_size
from arena.records.store import Store
from arena.records.store.summaries import total_usage
from arena.records.store.teams import Teams
from benchmarks.measure import ARENA, MB, Bench, Row, printed
from benchmarks.web import ask, packed_bot

TEAMS = 4
RESTING_SECONDS = 30
_SAMPLE_SECONDS = 0.1


class Spent(NamedTuple):
    cpu_seconds: float
    peak_memory: int


def rows(bench: Bench) -> Iterator[Row]:
    folder = bench.new_path()
    enrolled = printed("competition", "enrol", folder, *(f"--team=team {number}" for number in range(TEAMS)))
    tokens = re.findall(r"solo\w{48}", enrolled)
    printed("competition", "set", folder, "--setting", "pause_minutes=0")
    with _serving(folder) as (server, port):
        for number, token in enumerate(tokens):
            ask(port, "/api/submissions", packed_bot(number), token)
        together = _spent_until(server, lambda: _is_at_rest(folder))
        boards_before, decisions_before = _played(folder)
        ask(port, "/api/submissions", packed_bot(TEAMS), tokens[0])
        alone = _spent_until(server, lambda: _is_at_rest(folder))
        boards, decisions = _played(folder)
        end = time.monotonic() + RESTING_SECONDS
        resting = _spent_until(server, lambda: time.monotonic() > end)
    yield Row(
        "at rest", f"{resting.cpu_seconds / RESTING_SECONDS:.1%} of a core, {resting.peak_memory / MB:.0f} MB"
    )
    for what, spent in ((f"{TEAMS} versions that come together", together), ("one that comes alone", alone)):
        yield Row(f"{what}, until rest", f"{spent.cpu_seconds:.0f} s of CPU, {spent.peak_memory / MB:.0f} MB")
    yield Row(
        "played for that one",
        f"{boards - boards_before:,} boards, {decisions - decisions_before:,} decisions",
    )
    yield Row("the folder, for each board", f"{folder_size(folder) / boards:,.0f} bytes")


@contextmanager
def _serving(folder: Path) -> Iterator[tuple[psutil.Process, int]]:
    command = [*ARENA, "serve", str(folder), "--port", "0", "--workers", "2", "--sandbox", "on"]
    with tempfile.NamedTemporaryFile() as log, subprocess.Popen(command, stderr=log) as server:
        try:
            while server.poll() is None and "http://" not in Path(log.name).read_text():
                time.sleep(_SAMPLE_SECONDS)
            address = re.search(r"http://\S+:(\d+)/", Path(log.name).read_text())
            if address is None:
                raise SystemExit(f"the server did not start:\n{Path(log.name).read_text()}")
            yield psutil.Process(server.pid), int(address[1])
        finally:
            server.terminate()


def _is_at_rest(folder: Path) -> bool:
    with Store.open(folder) as store:
        if round_in_play(store) or Teams(store).waiting():
            return False
        return not line_up(store).in_need and not any(pending_probes(store))


def _played(folder: Path) -> tuple[int, int]:
    """The boards, and the decisions."""
    with Store.open(folder) as store:
        return store.boards_played(), total_usage(store).decisions


def _spent_until(server: psutil.Process, is_over: Callable[[], bool]) -> Spent:
    """By the server and all that it starts. Shared pages count many times, so the memory errs high."""
    before, latest, peak = _sample(server), dict[int, Spent](), 0
    while not is_over():
        time.sleep(_SAMPLE_SECONDS)
        sample = _sample(server)
        latest |= sample
        peak = max(peak, sum(spent.peak_memory for spent in sample.values()))
    earlier = sum(spent.cpu_seconds for pid, spent in before.items() if pid in latest)
    return Spent(sum(spent.cpu_seconds for spent in latest.values()) - earlier, peak)


def _sample(server: psutil.Process) -> dict[int, Spent]:
    sample = {}
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.Error):
            times = process.cpu_times()
            sample[process.pid] = Spent(times.user + times.system, process.memory_info().rss)
    return sample
