"""Runs the real command, and measures it from outside."""

import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

import psutil

from arena.records.results_folder import FILE_NAME

ARENA = [sys.executable, "-m", "arena"]
MB = 1_000_000


class Row(NamedTuple):
    measure: str
    result: str
    target: str = ""
    is_met: bool | None = None


class Cost(NamedTuple):
    seconds: float
    peak_memory: int  # of all its processes together
    own_cpu_seconds: float = 0.0  # of the organiser and the workers, without the bots
    peak_of_bots: int = 0


class Run(NamedTuple):
    folder: Path
    cost: Cost
    games: int
    decisions: int

    @property
    def rate(self) -> float:
        return self.decisions / self.cost.seconds


def measure(command: Sequence[object], watch_memory: bool = False) -> Cost:
    """Times a command to its exit. Watching memory takes some CPU, so a run is timed or watched."""
    peak, peak_of_bots, own_cpu = 0, 0, dict[int, float]()
    with tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=errors)
        while watch_memory and process.poll() is None:
            own, bots = _look_at_tree(process.pid, own_cpu)
            peak, peak_of_bots = max(peak, own + bots), max(peak_of_bots, bots)
            time.sleep(0.1)
        status = process.wait()
        seconds = time.perf_counter() - began
        if status:
            errors.seek(0)
            raise SystemExit(f"{' '.join(map(str, command[:8]))} failed:\n{errors.read()}")
    return Cost(seconds, peak, sum(own_cpu.values()), peak_of_bots)


def printed(*arguments: object) -> str:
    """What an `arena` command prints."""
    done = subprocess.run([*ARENA, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"arena {arguments[0]} failed:\n{done.stderr}")
    return done.stdout


def _look_at_tree(pid: int, own_cpu: dict[int, float]) -> tuple[int, int]:
    """The resident size of the arena and of its bots. Shared pages count many times, so it errs high."""
    own = bots = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                if pid not in (process.pid, process.ppid()):
                    bots += process.memory_info().rss
                else:
                    own += process.memory_info().rss
                    own_cpu[process.pid] = sum(process.cpu_times()[:2])
    return own, bots


@dataclass
class Bench:
    """What the sections share: a scratch folder, and the options given."""

    scratch: Path
    dealer: Path | None = None
    release: Path | None = None  # a checkout of it

    def __post_init__(self) -> None:
        self._numbers = count(1)

    def new_path(self) -> Path:
        return self.scratch / str(next(self._numbers))

    def tournament(
        self,
        boards: int,
        *options: object,
        entrants: int = 4,
        watch_memory: bool = False,
        command: Sequence[str] = ARENA,
    ) -> Run:
        """The standard workload: copies of `random`, with every board played out."""
        folder = self.new_path()
        bots = [f"random-{number}=random" for number in range(entrants)]
        workload = ["--boards", boards, "--rule", "all_pass=last_trick", "--out", folder]
        cost = measure([*command, "run", *bots, *workload, *options], watch_memory)
        with closing(sqlite3.connect(folder / FILE_NAME)) as db:
            games, decisions = db.execute(
                "SELECT count(*), sum(length(call_log) + length(play_log)) FROM game"
            ).fetchone()
            (faults,) = db.execute("SELECT count(*) FROM fault").fetchone()
        if faults:
            raise SystemExit(f"the workload had {faults} faults, so its speed would mean nothing")
        return Run(folder, cost, games, decisions)
