"""Reviews, into a store and out of it."""

from collections.abc import Iterable, Sequence

from arena.records.record import GameRecord
from arena.records.review import MissedContract, Mistake, Review
from arena.records.store import Store
from arena.rules import CARDS, SEATS, SUITS, parse_cards
from arena.rules.calls import CONTRACTS

_BY_KEY = "WHERE board = ? AND arm = ? AND leg = ?"


def keep_reviews(store: Store, records: Iterable[GameRecord]) -> None:
    """One transaction. A game that another review has reached first is left as it is."""
    db = store.db
    with store.transaction():
        for record in records:
            key, review = (record.board, record.arm, record.leg), record.review
            assert review is not None
            row = (*key, review.makes, bytes(review.only_ways))
            if db.execute("INSERT OR IGNORE INTO review VALUES (?, ?, ?, ?, ?)", row).rowcount:
                mistakes = [
                    (*key, seat, move, card, " ".join(map(str, better)), *pence)
                    for seat, move, card, better, *pence in review.mistakes
                ]
                db.executemany("INSERT INTO mistake VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", mistakes)
                missed = [(*key, *contract) for contract in review.missed]
                db.executemany("INSERT INTO missed_contract VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", missed)


def stored_review(store: Store, key: Sequence[int]) -> Review:
    """That of a game which has one, by its board, arm and leg."""
    db = store.db
    makes, only_ways = db.execute(f"SELECT makes, only_ways FROM review {_BY_KEY}", key).fetchone()
    mistakes = db.execute(
        f"SELECT seat, move, card, better, best, price FROM mistake {_BY_KEY} ORDER BY 2", key
    )
    missed = db.execute(
        f"SELECT seat, move, contract, trumps, best, price FROM missed_contract {_BY_KEY} ORDER BY 2", key
    )
    return Review(
        None if makes is None else bool(makes),
        tuple(
            Mistake(SEATS[seat], move, CARDS[card], tuple(parse_cards(better)), *pence)
            for seat, move, card, better, *pence in mistakes
        ),
        tuple(
            MissedContract(
                SEATS[seat], move, CONTRACTS[contract], None if suit is None else SUITS[suit], *pence
            )
            for seat, move, contract, suit, *pence in missed
        ),
        tuple(only_ways),
    )
