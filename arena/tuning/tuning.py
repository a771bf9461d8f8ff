"""A whole tuning: the search, and then a test of its choice on deals that the search never saw."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from arena.analysis.ratings.fit import MIN_BOARDS, tidy
from arena.analysis.ratings.sittings import Floats
from arena.bots.packaging.locate import locate
from arena.bots.packaging.package import Param
from arena.bots.packaging.parameters import with_params
from arena.errors import ArenaError
from arena.intervals import half_width_of_mean
from arena.records.record import LEGS
from arena.records.run_lock import run_lock
from arena.referee.conditions import SandboxMode
from arena.tournament.folder import claim_new
from arena.tournament.kinds.comparison import DEFAULT_FIELD
from arena.tournament.lifecycle import new_secret
from arena.tournament.plan import RunOptions
from arena.tournament.schedule import MAX_POD
from arena.tuning.ranges import read_ranges
from arena.tuning.search import search
from arena.tuning.study import Study
from arena.tuning.trials import CompanionFaults, Trials, Values
from arena.workers.jobs import Pool
from arena.workers.pools import Machines, open_pool
from arena.workers.startup_check import require_ready

FEWEST_BOARDS = 400
# The shares of the budget for the test, and for putting each parameter back in turn.
_TEST_SHARE, _WORTH_SHARE = 0.16, 0.12


class TuningObserver:
    """Hears how a tuning is going. This one says nothing."""

    def begin(self, study: Study) -> None:
        """The study is stored, and can be resumed."""

    def progress(self, boards: float, doing: str) -> None:
        """So much of the budget is spent."""

    def notice(self, text: str) -> None:
        """Something that the author should know has happened."""


@dataclass(frozen=True)
class Gain:
    """Pence a game, with a 95% interval."""

    difference: float
    low: float
    high: float
    boards: int
    boards_differed: int  # on which the pence were not the same
    too_few_boards: bool  # differed, so the interval means little

    @classmethod
    def of_no_change(cls, boards: int) -> "Gain":
        """What a value is worth against itself."""
        return cls(0.0, 0.0, 0.0, boards, boards_differed=0, too_few_boards=False)


@dataclass(frozen=True)
class Tuned:
    name: str
    start: dict[str, Param]
    params: dict[str, Param]  # all of the bot's, with the search's choice
    gain: Gain
    worths: dict[str, Gain]  # what is lost when one tuned parameter alone is put back
    faults: int  # of the choice, in the test
    companion_faults: CompanionFaults

    @property
    def has_gained(self) -> bool:
        return self.gain.low > 0 and not self.gain.too_few_boards

    def as_json(self) -> dict[str, Any]:
        worths = {key: asdict(worth) for key, worth in self.worths.items()}
        return {
            "params": self.params,
            **asdict(self.gain),
            "gained": self.has_gained,
            "start": self.start,
            "worths": worths,
            "faults": self.faults,
            "companion_faults": dict(self.companion_faults.counts),
            "unrecorded_games": self.companion_faults.unrecorded_games,
        }


def usual_budget(ranges: int) -> int:
    return min(20_000 + 10_000 * ranges, 70_000)


def start_tuning(options: RunOptions, ranges: Sequence[str], folder: Path, observer: TuningObserver) -> Tuned:
    """The bots in the options are the one to be tuned, and any companions."""
    conditions, (own, *field) = options.conditions(), options.bots
    if len(field) > MAX_POD:
        raise ArenaError(f"a bot can be tuned with up to {MAX_POD} companions, not {len(field)}.")
    if options.boards is not None and options.boards < FEWEST_BOARDS:
        raise ArenaError(f"tuning needs at least {FEWEST_BOARDS} boards, not {options.boards}.")
    packages = [locate(text) for text in (own, *(field or DEFAULT_FIELD))]
    # A companion with the tuned bot's name is a yardstick, and stays as it is.
    packages[1:] = [
        replace(p, name=f"{p.name} (field)") if p.name == packages[0].name else p for p in packages[1:]
    ]
    packages = with_params(packages, options.params)
    found, machines = read_ranges(ranges, packages[0]), options.machines()
    conditions = conditions.hiding([folder, *(package.origin for package in packages)])
    with claim_new(folder), open_pool(machines, observer.notice) as pool:
        conditions = machines.settle(conditions, observer.notice)
        require_ready(packages, conditions, pool)
        secret = new_secret() if options.seed is None else str(options.seed)
        study = Study.create(
            folder, packages, found, options.boards or usual_budget(len(found)), secret, conditions
        )
        return _Tuning(study, folder, pool, observer).run()


def resume_tuning(
    folder: Path, machines: Machines, observer: TuningObserver, sandbox: SandboxMode | None
) -> Tuned:
    study = Study.open(folder)
    with run_lock(folder), open_pool(machines, observer.notice) as pool:
        asked = replace(study.conditions, sandbox=sandbox or study.conditions.sandbox).hiding([folder])
        study.conditions = machines.settle(asked, observer.notice)
        require_ready(study.packages(folder), study.conditions, pool)
        return _Tuning(study, folder, pool, observer).run()


class _Tuning:
    def __init__(self, study: Study, folder: Path, pool: Pool, observer: TuningObserver) -> None:
        self._study, self._observer = study, observer
        self._doing, self._has_told_of_faults = "searching", False
        self._companions_told_of: set[str] = set()
        self._trials = Trials(study, folder, pool, lambda spent: observer.progress(spent, self._doing))

    def run(self) -> Tuned:
        study, start = self._study, self._study.start
        self._observer.begin(study)
        share = 1 - _TEST_SHARE - _WORTH_SHARE * (len(start) > 1)
        choice = search(
            study.ranges, start, round(LEGS * share * study.boards), study.secret, self._generation
        )
        worths = self._worths(choice, start) if len(start) > 1 else {}
        for key, worth in worths.items():
            if choice[key] == start[key] or worth.high < 0:  # if it is worse, the search only strayed there
                choice[key] = start[key]
                worths[key] = Gain.of_no_change(worth.boards)
            elif worth.boards_differed == 0:  # nothing steered the search, so its value is an accident
                choice[key] = start[key]
        self._doing = "testing its choice on fresh deals"
        chosen, before = self._trials.play(
            [choice, start], "test", round(_TEST_SHARE * study.boards / 2), LEGS
        )
        gain = Gain.of_no_change(len(chosen.pence)) if choice == start else _gain(chosen.pence - before.pence)
        if len(start) == 1 and gain.boards_differed == 0:  # the test is a lone parameter's worth
            choice = start
        bot = study.bots[0]
        return Tuned(
            name=bot.name,
            start=start,
            params=bot.params | choice,
            gain=gain,
            worths=worths or dict.fromkeys(start, gain),
            faults=len(chosen.faults),
            companion_faults=self._trials.companion_faults,
        )

    def _worths(self, choice: Values, start: Values) -> dict[str, Gain]:
        self._doing = "finding which parameters matter"
        # One leg each, since starting processes for four would cost more than the games.
        boards = max(2, round(LEGS * _WORTH_SHARE * self._study.boards / (len(start) + 1)))
        tried = [choice, *({**choice, key: value} for key, value in start.items())]
        whole, *without = self._trials.play(tried, "worth", boards, 1)
        return {key: _gain(whole.pence - one.pence) for key, one in zip(start, without, strict=True)}

    def _generation(self, tried: Sequence[Values], number: int, games: int) -> list[float]:
        results = self._trials.play(tried, f"search {number}", games, 1)
        for values, result in zip(tried, results, strict=True):
            if result.faults and not self._has_told_of_faults:
                self._has_told_of_faults = True
                setting = ", ".join(f"{key} = {value}" for key, value in values.items())
                self._observer.notice(
                    f"It faults with {setting}: {result.faults[0]}. Faults count against such values, "
                    "and the search goes on."
                )
        self._tell_of_companions()
        return [float(result.pence.mean()) for result in results]

    def _tell_of_companions(self) -> None:
        """At once, so that the author can stop a tuning that would be wasted."""
        for name, detail in self._trials.companion_faults.first.items():
            if name not in self._companions_told_of:
                self._companions_told_of.add(name)
                self._observer.notice(
                    f"The companion {name} faults: {detail}. The stand-in finishes those games, "
                    "and the search goes on."
                )


def _gain(differences: Floats) -> Gain:
    boards, mean = len(differences), differences.mean()
    differed = int(np.count_nonzero(differences))
    half_width = half_width_of_mean(differences.tolist(), informative=differed)
    low, high = tidy(mean - half_width), tidy(mean + half_width)
    return Gain(tidy(mean), low, high, boards, differed, too_few_boards=differed < MIN_BOARDS)
