"""The result of a comparison, from its store. NEW has chair 0 in arm 0, and OLD has it in arm 1."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from arena.analysis.ratings.fit import MIN_BOARDS
from arena.analysis.ratings.reasons import Reason, reasons_in
from arena.analysis.ratings.sequential import FIRST_LOOK, Estimate, judge
from arena.analysis.ratings.sittings import Floats, Sittings, load_sittings
from arena.records.record import LEGS
from arena.records.store import Store
from arena.records.store.games import stored_games

_BOARDS_LISTED = 5


@dataclass(frozen=True)
class Comparison:
    """The verdict on two bots, and the evidence for it."""

    new: str
    old: str
    margin: float
    estimate: Estimate
    faults: tuple[int, int]
    differed_most: list[tuple[int, float]]  # a board, and NEW's pence a game less OLD's
    find_reasons: Callable[[], list[Reason]]
    companion_faults: dict[str, int]  # of each companion that had any

    @cached_property
    def reasons(self) -> list[Reason]:
        """The first use reads every game, so the store must still be open."""
        return self.find_reasons()

    @property
    def games_differed(self) -> int:
        return sum(reason.games for reason in self.reasons)

    @property
    def how_many_differed(self) -> str:
        games = LEGS * self.estimate.boards
        if not self.reasons:
            return f"They played all {games:,} games in the same way."
        return f"They played {self.games_differed:,} of {games:,} games differently."

    @property
    def note_on_reasons(self) -> str:
        clear = sum(reason.clear for reason in self.reasons)
        if clear == 0:
            note = "Each reason by itself could be chance."
        elif clear == len(self.reasons):
            note = "Each reason is clear of zero."
        else:
            first = "reason is" if clear == 1 else f"{clear} reasons are"
            note = f"The first {first} clear of zero. The rest could be chance."
        if any(reason.too_few_boards for reason in self.reasons):
            note += f" An interval needs {MIN_BOARDS} boards on which the reason changed the pence."
        return note

    @property
    def sentence(self) -> str:
        meaning = {
            "better": f"{self.new} is stronger than {self.old}",
            "worse": f"{self.new} is weaker than {self.old}",
            "equal": f"{self.new} and {self.old} are within {self.margin:g} pence a game of each other",
            "undecided": f"more boards are needed to tell {self.new} from {self.old}",
        }
        return f"{self.estimate.verdict.title()}: {meaning[self.estimate.verdict]}."

    def as_json(self) -> dict[str, Any]:
        return asdict(self.estimate) | {
            "new": self.new,
            "old": self.old,
            "margin": self.margin,
            "faults": dict(zip(("new", "old"), self.faults, strict=True)),
            "companion_faults": self.companion_faults,
            "differed_most": [{"board": board, "difference": pence} for board, pence in self.differed_most],
            "games_differed": self.games_differed,
            "reasons": list(map(asdict, self.reasons)),
        }


def estimate_of(store: Store, margin: float) -> Estimate:
    return _judged(store, margin)[2]


def _judged(store: Store, margin: float) -> tuple[Sittings, Floats, Estimate]:
    sittings = load_sittings(store)
    # Only up to the first board that is still out, so that the order in which workers finish cannot matter.
    sittings = sittings[sittings.board == np.arange(len(sittings)) // 2 + 1]
    totals = (sittings.scores[:, 0] + sittings.penalties[:, 0]) / LEGS
    differences = totals[0::2] - totals[1::2]
    first_look = min(FIRST_LOOK, store.boards_planned())
    return sittings, differences, judge(differences, margin, store.rules.unit, first_look)


def comparison_of(store: Store, margin: float) -> Comparison:
    sittings, differences, estimate = _judged(store, margin)
    widest = np.argsort(-np.abs(differences[: estimate.boards]), kind="stable")[:_BOARDS_LISTED]
    faults = sittings.faults[: 2 * estimate.boards, 0]
    names = store.names()
    new, old, *_ = store.rounds()[0].entrants
    return Comparison(
        names[new],
        names[old],
        margin,
        estimate,
        (int(faults[0::2].sum()), int(faults[1::2].sum())),
        [(int(index) + 1, float(differences[index])) for index in widest if differences[index]],
        lambda: reasons_in(stored_games(store, range(1, estimate.boards + 1)), estimate.boards),
        _companion_faults(sittings[: 2 * estimate.boards], names),
    )


def _companion_faults(sittings: Sittings, names: Mapping[int, str]) -> dict[str, int]:
    companions, faults = sittings.entrants[:, 1:], sittings.faults[:, 1:]
    found = Counter[str]()
    for companion, count in zip(companions[faults > 0], faults[faults > 0], strict=True):
        found[names[int(companion)]] += int(count)
    return dict(found)
