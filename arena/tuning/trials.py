"""Plays one set of values after another on the same deals. Each result is kept, and is never played twice."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena.analysis.ratings.sittings import Floats
from arena.bots.packaging.package import Param
from arena.bots.packaging.parameters import changed
from arena.errors import ArenaError
from arena.records.formats.export import replacing
from arena.records.record import LEGS
from arena.tournament.schedule import companions
from arena.tuning.study import Study
from arena.workers.jobs import Block, Pool, Scored
from arena.workers.run_jobs import run_jobs

Values = Mapping[str, Param]
# A job starts several processes, so it should be long. But a stop loses the jobs in hand.
_GAMES_IN_A_TRIAL, _GAMES_IN_A_JOB, _TRIALS_IN_A_JOB = 5_000, 12_000, 8
_KEPT = "trials"


class Result(NamedTuple):
    pence: Floats  # a game, on each board
    faults: list[str]


@dataclass
class CompanionFaults:
    """What went wrong for the companions, by name, in all the trials so far."""

    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, str] = field(default_factory=dict)
    unrecorded_games: int = 0  # in trials kept by an arena that did not watch the companions


class _Deals(NamedTuple):
    secret: str
    boards: range
    leg: int


class Trials:
    """`progress` hears how many boards' worth of the budget is spent."""

    def __init__(self, study: Study, folder: Path, pool: Pool, progress: Callable[[float], None]) -> None:
        self._study = study
        self._folder = folder / _KEPT
        self._bot, *self._field = study.packages(folder)
        self._pool = pool
        self._progress = progress
        self._spent = 0.0
        self.companion_faults = CompanionFaults()

    def play(self, tried: Sequence[Values], purpose: str, boards: int, legs: int) -> list[Result]:
        """Each purpose has deals of its own. The tuned bot takes the first `legs` seats of every board."""
        numbers = range(1, boards + 1)
        parts = [
            _Deals(f"{self._study.secret}:{purpose}", numbers[start : start + _GAMES_IN_A_TRIAL], leg)
            for leg in range(legs)
            for start in range(0, boards, _GAMES_IN_A_TRIAL)
        ]
        jobs = {
            self._job(group, deals): (group, deals)
            for deals in parts
            for group in self._groups(tried, deals, len(parts))
        }
        self._spent += (len(tried) * boards * legs - sum(len(job.boards) for job in jobs)) / LEGS
        for job, scored in run_jobs(self._pool, jobs, self._report):
            assert isinstance(scored, Scored)
            self._keep(*jobs[job], scored)
            self._spent += len(job.boards) / LEGS
        for file in dict.fromkeys(self._file(values, deals) for values in tried for deals in parts):
            self._count_companion_faults(self._read(file))
        return [self._result(values, parts, legs) for values in tried]

    def _report(self) -> None:
        self._progress(self._spent + sum(self._pool.running.values()))

    def _groups(self, tried: Sequence[Values], deals: _Deals, parts: int) -> list[list[Values]]:
        """The trials that are still to be played, with those together that share their companions' processes.

        A process that met a deal twice could know its cards. The sample bots keep nothing between games.
        """
        by_file = {self._file(values, deals): values for values in tried}
        unplayed = [values for file, values in by_file.items() if not file.exists()]
        can_share = all(bot.is_sample for bot in self._study.bots[1:])
        most = min(_TRIALS_IN_A_JOB, _GAMES_IN_A_JOB // len(deals.boards)) if can_share else 1
        workers = ceil(self._pool.size / parts)
        count = min(len(unplayed), workers * ceil(len(unplayed) / most / workers))
        return [unplayed[start::count] for start in range(count)]

    def _job(self, group: list[Values], deals: _Deals) -> Block:
        # The companions change places every four boards, so that each order meets each dealer.
        orders, first = companions(len(self._field)), len(self._field)
        tables = [[[(first + number, *order)] for order in orders] for number in range(len(group))]
        arms = [own[(board - 1) // 4 % len(orders)] for own in tables for board in deals.boards]
        packages = dict(enumerate([*self._field, *(changed(self._bot, values) for values in group)]))
        boards = [*deals.boards] * len(group)
        return Block(boards, arms, packages, self._study.conditions, deals.secret, only_leg=deals.leg)

    def _file(self, values: Values, deals: _Deals) -> Path:
        what = json.dumps(
            [values, deals.secret, deals.boards[0], deals.boards[-1], deals.leg], sort_keys=True
        )
        return self._folder / f"{sha256(what.encode()).hexdigest()[:32]}.json"

    def _keep(self, group: list[Values], deals: _Deals, scored: Scored) -> None:
        size = len(deals.boards)
        for number, values in enumerate(group):
            faults = [detail for game, detail in sorted(scored.faults.items()) if game // size == number]
            pence = scored.pence[number * size : (number + 1) * size]
            of_companions: dict[str, dict[str, Any]] = {}
            for fault in sorted(scored.companion_faults):
                if fault.game // size == number:
                    name = self._field[fault.entrant].name
                    of_companions.setdefault(name, {"count": 0, "first": fault.detail})["count"] += 1
            trial = {"params": values, "pence": pence, "faults": faults, "companion_faults": of_companions}
            with replacing(self._file(values, deals)) as draft:
                draft.write_text(json.dumps(trial), "utf-8")

    def _count_companion_faults(self, trial: dict[str, Any]) -> None:
        if "companion_faults" not in trial:
            self.companion_faults.unrecorded_games += len(trial["pence"])
            return
        for name, faults in trial["companion_faults"].items():
            self.companion_faults.counts[name] += faults["count"]
            self.companion_faults.first.setdefault(name, faults["first"])

    def _result(self, values: Values, parts: list[_Deals], legs: int) -> Result:
        kept = [self._read(self._file(values, deals)) for deals in parts]
        pence = np.concatenate([part["pence"] for part in kept]).reshape(legs, -1).mean(axis=0)
        return Result(pence, [detail for part in kept for detail in part["faults"]])

    def _read(self, file: Path) -> Any:
        try:
            return json.loads(file.read_bytes())
        except ValueError:
            raise ArenaError(f"{file} is damaged. Delete it, and its games will be played again.") from None
