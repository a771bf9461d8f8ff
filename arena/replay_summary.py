"""Puts the recorded choices of a whole run to another bot, and sums up where it would choose otherwise."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from arena.analysis.first_difference import difference_words
from arena.bots.packaging.package import Package
from arena.records.record import GameRecord
from arena.referee.conditions import PlayConditions
from arena.referee.interview import is_legal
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

    def place(self) -> tuple[int, int, int, str]:
        return self.board, self.leg, self.arm, self.seat


class ReplaySummary:
    """Only real choices count: not a forced move, and not one of the stand-in's."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.games = 0
        self.asked = Counter[str]()  # by "calls" and "cards"
        self.differed = Counter[str]()
        self.unanswered = 0
        self.problem = ""  # with the first choice that went unanswered
        self._found: dict[tuple[str, str], Difference] = {}

    def gather(
        self, seats: Iterable[Seated], conditions: PlayConditions, pool: Pool, progress: Callable[[int], None]
    ) -> None:
        in_hand: dict[Interview, tuple[int, list[Asked]]] = {}

        def jobs() -> Iterator[Interview]:
            for share in _shares(seats):
                asked = _choices(share)
                views = [choice.view for choice in asked]
                games = [choice.game for choice in asked]
                job = Interview(self.package, conditions, views, games)
                in_hand[job] = len(share), asked
                yield job

        for job, answered in run_jobs(pool, jobs(), lambda: progress(self.games)):
            assert isinstance(answered, Answered)
            games, asked = in_hand.pop(job)
            self.games += games
            self.problem = self.problem or answered.problem
            for choice, move in zip(asked, answered.moves, strict=True):
                self._count(choice, move)

    def differences(self) -> list[Difference]:
        return sorted(self._found.values(), key=lambda found: (-found.times, found))

    def as_json(self) -> dict[str, Any]:
        return {
            "bot": self.package.name,
            "games": self.games,
            "calls": {"asked": self.asked["calls"], "differed": self.differed["calls"]},
            "cards": {"asked": self.asked["cards"], "differed": self.differed["cards"]},
            "unanswered": self.unanswered,
            "differences": [found._asdict() for found in self.differences()],
        }

    def _count(self, choice: Asked, move: Move | None) -> None:
        _, record, view, recorded = choice
        if move is None or not is_legal(move, view):
            self.unanswered += 1
            self.problem = self.problem or f"{move} is illegal on board {record.board}"
            return
        kind = "cards" if view.phase is Phase.PLAY else "calls"
        self.asked[kind] += 1
        if move is not recorded:
            self.differed[kind] += 1
            self._keep_difference(choice, move)

    def _keep_difference(self, choice: Asked, move: Move) -> None:
        _, record, view, recorded = choice
        player = record.players[view.seat] if record.players else view.seat.name.title()
        name = self.package.name
        if name == player:
            name += " (now)"
        what = difference_words(view, recorded, move, name)
        found = Difference(
            player,
            what,
            times=1,
            board=record.board or 0,
            leg=record.leg,
            arm=record.arm,
            seat=str(view.seat),
        )
        before = self._found.get((player, what))
        if before is not None:
            earliest = min(before, found, key=Difference.place)
            found = earliest._replace(times=before.times + 1)
        self._found[player, what] = found


def _shares(seats: Iterable[Seated]) -> Iterator[list[Seated]]:
    """The seats for each process. None has two of one deal, or it would know hidden cards."""
    times_met = Counter[int]()  # by deal
    filling = defaultdict[int, list[Seated]](list)  # by how often their deals had been met before
    for record, seat in seats:
        deal = hash(record.game.deal.masks)
        share = times_met[deal]
        times_met[deal] += 1
        filling[share].append((record, seat))
        if len(filling[share]) == _GAMES_FOR_A_PROCESS:
            yield filling.pop(share)
    yield from filling.values()


def _choices(share: list[Seated]) -> list[Asked]:
    """The first choice of every game, then the second, and so on."""
    by_turn = defaultdict[int, list[Asked]](list)
    for game, (record, seat) in enumerate(share):
        for turn, (view, move) in enumerate(_real_choices(record, seat)):
            by_turn[turn].append(Asked(game, record, view, move))
    choices: list[Asked] = []
    for turn in sorted(by_turn):
        choices += by_turn[turn]
    return choices


def _real_choices(record: GameRecord, seat: Seat) -> Iterator[tuple[View, Move]]:
    for number, (view, move) in enumerate(record.decisions()):
        if view.seat is seat and view.legal_mask.bit_count() > 1 and not record.is_stand_in(seat, number):
            yield view, move
