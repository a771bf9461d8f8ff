"""Puts the recorded choices of a whole run to another bot, and sums up where it would choose otherwise."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from arena.analysis.first_difference import difference_words
from arena.bots.packaging.package import Package
from arena.records.record import GameRecord
from arena.referee.conditions import PlayConditions
from arena.rules import Move, Phase, Seat, View
from arena.workers.jobs import Answered, Interview, Pool
from arena.workers.run_jobs import run_jobs

_GAMES_FOR_A_PROCESS = 250

Seated = tuple[GameRecord, Seat]


class Asked(NamedTuple):
    game: int  # its number for the process that is asked
    record: GameRecord
    view: View
    recorded: Move


class Difference(NamedTuple):
    """One way in which a recorded player chose otherwise, and the first game in which he did."""

    player: str
    what: str
    times: int
    board: int
    leg: int
    arm: int
    seat: str


class SecondOpinion:
    """Only real choices count: not a forced move, and not one of the stand-in's."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.games = 0
        self.asked, self.differed = Counter[str](), Counter[str]()  # by "calls" and "cards"
        self.unanswered, self.problem = 0, ""
        self._found: dict[tuple[str, str], Difference] = {}

    def gather(
        self, seats: Iterable[Seated], conditions: PlayConditions, pool: Pool, progress: Callable[[int], None]
    ) -> None:
        in_hand: dict[Interview, tuple[int, list[Asked]]] = {}

        def jobs() -> Iterator[Interview]:
            for share in _shares(seats):
                asked = _choices(share)
                job = Interview(self.package, conditions, [a.view for a in asked], [a.game for a in asked])
                in_hand[job] = len(share), asked
                yield job

        for job, answered in run_jobs(pool, jobs(), lambda: progress(self.games)):
            assert isinstance(answered, Answered)
            games, asked = in_hand.pop(job)
            self.games, self.problem = self.games + games, self.problem or answered.problem
            for choice, move in zip(asked, answered.moves, strict=True):
                self._count(choice, move)

    def differences(self) -> list[Difference]:
        return sorted(self._found.values(), key=lambda found: (-found.times, found))

    def as_json(self) -> dict[str, Any]:
        counts = {
            kind: {"asked": self.asked[kind], "differed": self.differed[kind]} for kind in ("calls", "cards")
        }
        differences = [found._asdict() for found in self.differences()]
        return {"bot": self.package.name, "games": self.games, **counts} | {
            "unanswered": self.unanswered,
            "differences": differences,
        }

    def _count(self, choice: Asked, move: Move | None) -> None:
        _, record, view, recorded = choice
        if move is None or not any(move is legal for legal in view.legal):
            self.unanswered += 1
            self.problem = self.problem or f"{move} is illegal on board {record.board}"
            return
        kind = "cards" if view.phase is Phase.PLAY else "calls"
        self.asked[kind] += 1
        if move is not recorded:
            self.differed[kind] += 1
            player = record.players[view.seat] if record.players else view.seat.name.title()
            name = self.package.name
            what = difference_words(view, recorded, move, f"{name} (now)" if name == player else name)
            here = Difference(player, what, 0, record.board or 0, record.leg, record.arm, str(view.seat))
            before = self._found.get((player, what), here)
            first = min(before, here._replace(times=before.times))
            self._found[player, what] = first._replace(times=before.times + 1)


def _shares(seats: Iterable[Seated]) -> Iterator[list[Seated]]:
    """The seats for each process. None has two of one deal, or it would know hidden cards."""
    filling, met = defaultdict[int, list[Seated]](list), Counter[int]()
    for record, seat in seats:
        turn = met[deal := hash(record.game.deal.masks)]
        met[deal] += 1
        filling[turn].append((record, seat))
        if len(filling[turn]) == _GAMES_FOR_A_PROCESS:
            yield filling.pop(turn)
    yield from filling.values()


def _choices(share: list[Seated]) -> list[Asked]:
    """The first choice of every game, then the second, and so on."""
    turns: list[tuple[int, Asked]] = []
    for game, (record, seat) in enumerate(share):
        turns += enumerate(
            Asked(game, record, view, move)
            for number, (view, move) in enumerate(record.decisions())
            if view.seat is seat and view.legal_mask.bit_count() > 1 and not record.is_stand_in(seat, number)
        )
    return [asked for _, asked in sorted(turns, key=lambda turn: turn[0])]
