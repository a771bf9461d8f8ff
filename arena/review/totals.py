"""Reviews added up: where each bot's pence went, and its costliest choices."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias

from arena.records.record import GameRecord
from arena.records.review import MissedContract, Mistake
from arena.rules import SEATS, Contract, Role, Seat

_Part: TypeAlias = tuple[str, Role, Contract]


class Finding(NamedTuple):
    record: GameRecord
    found: Mistake | MissedContract

    @property
    def bot(self) -> str:
        return _name(self.record, self.found.seat)

    @property
    def trick(self) -> int:
        """That of a mistake, from 1."""
        game = self.record.game
        first_card = len(game.call_log) + (1 if game.names_trumps else 0)
        return (self.found.move - first_card) // 4 + 1

    def worst_first(self) -> tuple[object, ...]:
        record = self.record
        return -self.found.price, record.board, record.arm, record.leg, self.found.move, record.game.deal

    def as_json(self) -> dict[str, Any]:
        record, found = self
        fields: dict[str, Any] = {"board": record.board, "arm": record.arm, "leg": record.leg}
        fields |= {"seat": str(found.seat), "bot": self.bot, "move": found.move}
        if isinstance(found, Mistake):
            fields |= {"role": str(record.game.role(found.seat)), "contract": str(record.game.contract)}
            fields |= {"trick": self.trick, "card": str(found.card), "better": list(map(str, found.better))}
        else:
            fields |= {"contract": str(found.contract), "trumps": found.trumps and str(found.trumps)}
        return fields | {"best": found.best, "price": found.price}


class PlayTotal(NamedTuple):
    bot: str
    role: Role
    contract: Contract
    games: int
    mistakes: int
    price: int
    # The field is the other players of the games that were added up.
    field_games: int
    field_mistakes: int
    field_price: int


class CallTotal(NamedTuple):
    bot: str
    contract: Contract
    missed: int
    price: int
    hands: int
    field_hands: int
    field_missed: int
    field_price: int


class ReviewTotals:
    """Adds up one bot's reviews, or everybody's. With a limit, it keeps only the costliest findings."""

    def __init__(self, bot: str | None, limit: int | None) -> None:
        self._bot = bot
        self._limit = limit
        self.games = 0
        self._hands: Counter[str] = Counter()
        self._seats: Counter[_Part] = Counter()
        self._cards: Counter[_Part] = Counter()
        self._card_prices: Counter[_Part] = Counter()
        self._calls: Counter[tuple[str, Contract]] = Counter()
        self._call_prices: Counter[tuple[str, Contract]] = Counter()
        self._mistakes: list[Finding] = []
        self._missed: list[Finding] = []

    def add(self, record: GameRecord) -> None:
        game, review = record.game, record.review
        assert review is not None
        self.games += 1
        names = {seat: _name(record, seat) for seat in SEATS}
        self._hands.update(names.values())
        parts = {seat: (name, game.role(seat), game.contract) for seat, name in names.items()}
        if game.declarers:
            self._seats.update(parts.values())
        for mistake in review.mistakes:
            if not record.is_stand_in(mistake.seat, mistake.move):
                self._cards[parts[mistake.seat]] += 1
                self._card_prices[parts[mistake.seat]] += mistake.price
                self._remember(self._mistakes, Finding(record, mistake))
        for missed in review.missed:
            self._calls[names[missed.seat], missed.contract] += 1
            self._call_prices[names[missed.seat], missed.contract] += missed.price
            self._remember(self._missed, Finding(record, missed))

    def mistakes(self) -> list[Finding]:
        return self._worst(self._mistakes)

    def missed_contracts(self) -> list[Finding]:
        return self._worst(self._missed)

    def play_totals(self) -> list[PlayTotal]:
        rows = (
            PlayTotal(*part, *own, *others)
            for part, own, others in self._beside_the_field(self._seats, self._cards, self._card_prices)
        )
        return sorted(rows, key=lambda row: (-row.price, row))

    def call_totals(self) -> list[CallTotal]:
        rows = []
        for (bot, contract), own, others in self._beside_the_field(self._calls, self._call_prices):
            missed, price = own
            field_missed, field_price = others
            hands = self._hands[bot]
            field_hands = self._hands.total() - hands
            rows.append(
                CallTotal(bot, contract, missed, price, hands, field_hands, field_missed, field_price)
            )
        return sorted(rows, key=lambda row: (-row.price, row))

    def as_json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "play_totals": [
                row._asdict() | {"role": str(row.role), "contract": str(row.contract)}
                for row in self.play_totals()
            ],
            "call_totals": [row._asdict() | {"contract": str(row.contract)} for row in self.call_totals()],
            "mistakes": [finding.as_json() for finding in self.mistakes()],
            "missed_contracts": [finding.as_json() for finding in self.missed_contracts()],
        }

    def _beside_the_field(self, *sums: Counter[Any]) -> Iterator[tuple[Any, Any, Any]]:
        """Each key of the bot's, its own sums, and those of the other players. A key begins with a name."""
        everyone = [Counter[Any]() for _ in sums]
        for total, counts in zip(everyone, sums, strict=True):
            for key, count in counts.items():
                total[key[1:]] += count
        for key in sums[0]:
            if self._bot in (None, key[0]):
                own = [counts[key] for counts in sums]
                yield key, own, [total[key[1:]] - mine for total, mine in zip(everyone, own, strict=True)]

    def _remember(self, findings: list[Finding], finding: Finding) -> None:
        if self._bot in (None, finding.bot):
            findings.append(finding)
        if self._limit and len(findings) > 2 * self._limit:
            findings[:] = self._worst(findings)

    def _worst(self, findings: Iterable[Finding]) -> list[Finding]:
        return sorted(findings, key=Finding.worst_first)[: self._limit]


def _name(record: GameRecord, seat: Seat) -> str:
    """A game from a book has no players, so its seats stand for them."""
    return record.players[seat] if record.players and record.players[seat] else seat.name.title()
