"""The result of a comparison, from its store. NEW has chair 0 in arm 0, and OLD has it in arm 1."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from arena.analysis.ratings.fit import MIN_BOARDS
from arena.analysis.ratings.reasons import Reason, reasons_in
from arena.analysis.ratings.sequential import Estimate, judge
from arena.analysis.ratings.sittings import Floats, Sittings, load_sittings
from arena.records.record import LEGS, seat_of
from arena.records.store import Store
from arena.records.store.games import stored_games

_BOARDS_LISTED = 5


class WideBoard(NamedTuple):
    board: int
    difference: float  # NEW's pence a game less OLD's
    leg: int  # the one that did most to make it so


@dataclass(frozen=True)
class Comparison:
    """The verdict on two bots, and the evidence for it."""

    new: str
    old: str
    companions: list[str]
    margin: float
    estimate: Estimate
    faults: tuple[int, int]
    differed_most: list[WideBoard]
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
            "companions": self.companions,
            "margin": self.margin,
            "faults": dict(zip(("new", "old"), self.faults, strict=True)),
            "companion_faults": self.companion_faults,
            "differed_most": [wide._asdict() for wide in self.differed_most],
            "games_differed": self.games_differed,
            "reasons": list(map(asdict, self.reasons)),
        }


def estimate_of(store: Store, margin: float, first_look: int) -> Estimate:
    return judge(_differences(_pairs_in_order(store)), margin, store.rules.unit, first_look)


def _pairs_in_order(store: Store) -> Sittings:
    """Up to the first board that is still out, so that the order in which workers finish cannot matter."""
    sittings = load_sittings(store)
    planned = chain.from_iterable(round_.boards for round_ in store.rounds())
    due = np.fromiter(islice(planned, len(sittings) // 2), np.int64)
    return sittings[sittings.board == due.repeat(2)]


def _differences(pairs: Sittings) -> Floats:
    totals = (pairs.scores[:, 0] + pairs.penalties[:, 0]) / LEGS
    return totals[0::2] - totals[1::2]


def comparison_of(store: Store, margin: float, first_look: int) -> Comparison:
    pairs = _pairs_in_order(store)
    estimate = judge(_differences(pairs), margin, store.rules.unit, first_look)
    pairs = pairs[: 2 * estimate.boards]
    boards, differences = pairs.board[0::2], _differences(pairs)
    widest = np.argsort(-np.abs(differences), kind="stable")[:_BOARDS_LISTED]
    counted_boards = range(1, int(boards.max(initial=0)) + 1)
    names = store.names()
    new, old, *companions = store.rounds()[0].entrants
    return Comparison(
        new=names[new],
        old=names[old],
        companions=[names[companion] for companion in companions],
        margin=margin,
        estimate=estimate,
        faults=(int(pairs.faults[0::2, 0].sum()), int(pairs.faults[1::2, 0].sum())),
        differed_most=[
            _wide_board(store, int(boards[n]), float(differences[n])) for n in widest if differences[n]
        ],
        find_reasons=lambda: reasons_in(stored_games(store, counted_boards), estimate.boards),
        companion_faults=_companion_faults(pairs, names),
    )


def _wide_board(store: Store, board: int, difference: float) -> WideBoard:
    gaps = [0] * LEGS
    for record in stored_games(store, range(board, board + 1)):
        pence = record.total(seat_of(0, record.leg))
        gaps[record.leg] += -pence if record.arm else pence
    widest = max(gaps) if difference > 0 else min(gaps)
    return WideBoard(board, difference, leg=gaps.index(widest))


def _companion_faults(sittings: Sittings, names: Mapping[int, str]) -> dict[str, int]:
    companions, faults = sittings.entrants[:, 1:], sittings.faults[:, 1:]
    found = Counter[str]()
    for companion, count in zip(companions[faults > 0], faults[faults > 0], strict=True):
        found[names[int(companion)]] += int(count)
    return dict(found)
