"""Reviews, into a store and out of it."""

from collections.abc import Iterable

from arena.records.record import GameRecord
from arena.records.review import MissedContract, Mistake, Review
from arena.records.store.game_tables import (
    MISSED_CONTRACTS,
    MISTAKES,
    REVIEWS,
    GameKey,
    MissedContractRow,
    MistakeRow,
    ReviewRow,
    by_game,
)
from arena.records.store.store import Store
from arena.rules import CARDS, SEATS, SUITS, parse_cards
from arena.rules.calls import CONTRACTS


def keep_reviews(store: Store, records: Iterable[GameRecord]) -> None:
    """Stores reviews in one transaction. A game that another review has reached first is left as it is."""
    db = store.db
    with store.transaction():
        for record in records:
            key, review = (record.board or 0, record.arm, record.leg), record.review
            assert review is not None
            if REVIEWS.insert(db, [ReviewRow(*key, review.makes, bytes(review.only_ways))], "IGNORE"):
                MISTAKES.insert(db, [_mistake_row(key, mistake) for mistake in review.mistakes])
                MISSED_CONTRACTS.insert(db, [MissedContractRow(*key, **m._asdict()) for m in review.missed])


def stored_reviews(store: Store, where: str) -> dict[GameKey, Review]:
    db, reviews = store.db, {}
    mistakes, missed = by_game(MISTAKES.select(db, where)), by_game(MISSED_CONTRACTS.select(db, where))
    for row in REVIEWS.select(db, where):
        key = row.board, row.arm, row.leg
        reviews[key] = Review(
            None if row.makes is None else bool(row.makes),
            tuple(map(_mistake, mistakes[key])),
            tuple(map(_missed_contract, sorted(missed[key], key=lambda found: found.move))),
            tuple(row.only_ways),
        )
    return reviews


def _mistake_row(key: GameKey, mistake: Mistake) -> MistakeRow:
    better = " ".join(map(str, mistake.better))
    return MistakeRow(*key, mistake.seat, mistake.move, mistake.card, better, mistake.best, mistake.price)


def _mistake(row: MistakeRow) -> Mistake:
    return Mistake(
        SEATS[row.seat], row.move, CARDS[row.card], tuple(parse_cards(row.better)), row.best, row.price
    )


def _missed_contract(row: MissedContractRow) -> MissedContract:
    trumps = None if row.trumps is None else SUITS[row.trumps]
    return MissedContract(SEATS[row.seat], row.move, CONTRACTS[row.contract], trumps, row.best, row.price)
