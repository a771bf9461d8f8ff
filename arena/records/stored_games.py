"""Streams games out of a store, in the order of board, arm and leg."""

from collections.abc import Iterator, Sequence

from arena.records.record import Fault, GameRecord, Note
from arena.records.store import Store
from arena.records.stored_reviews import stored_review
from arena.rules import CARDS, SEATS, SUITS, Deal, FinishedGame, seat_seeds
from arena.rules.calls import CONTRACTS
from arena.rules.masks import seats_in

_THIS_GAME = "(board, arm, leg) = (game.board, game.arm, game.leg)"
_BY_KEY = "WHERE board = ? AND arm = ? AND leg = ?"


def stored_games(store: Store, where: str = "1", parameters: Sequence[object] = ()) -> Iterator[GameRecord]:
    """The games that meet an SQL condition on the `game` table."""
    names = store.names()
    rounds = store.rounds()
    rows = store.db.execute(
        f"SELECT game.*, dealer, turn_up, hand_n, hand_e, hand_s, hand_w,"
        f" EXISTS (SELECT 1 FROM fault WHERE {_THIS_GAME}), EXISTS (SELECT 1 FROM note WHERE {_THIS_GAME}),"
        f" EXISTS (SELECT 1 FROM review WHERE {_THIS_GAME})"
        f" FROM game JOIN deal USING (board) WHERE {where} ORDER BY board, arm, leg",
        parameters,
    )
    last_board = None
    for row in rows:
        board, arm, leg = key = row[:3]
        if board != last_board:
            last_board = board
            deal = Deal(SEATS[row[20]], CARDS[row[21]], row[22:26])
            while board not in rounds[0].boards:
                del rounds[0]
            seeds = seat_seeds(rounds[0].secret, board)
        contract, declarers, trumps = row[7:10]
        game = FinishedGame(
            store.rules,
            deal,
            row[18],
            CONTRACTS[contract],
            seats_in(declarers),
            None if trumps is None else SUITS[trumps],
            row[19],
            row[10:14],
            row[14:18],
        )
        record = GameRecord(game, board, leg, arm, tuple([names[entrant] for entrant in row[3:7]]), seeds)
        if row[26]:
            record = _with_faults(store, record, key)
        if row[27]:
            notes = store.db.execute(f"SELECT seat, move, text FROM note {_BY_KEY}", key)
            record = record._replace(notes=tuple(Note(SEATS[seat], move, text) for seat, move, text in notes))
        if row[28]:
            record = record._replace(review=stored_review(store, key))
        yield record


def _with_faults(store: Store, record: GameRecord, key: Sequence[int]) -> GameRecord:
    penalties, faults = [0, 0, 0, 0], []
    for seat, penalty, *rest in store.db.execute(
        f"SELECT seat, penalty, kind, move, detail FROM fault {_BY_KEY}", key
    ):
        penalties[seat] = penalty
        faults.append(Fault(SEATS[seat], *rest))
    return record._replace(penalties=tuple(penalties), faults=tuple(faults))
