"""Streams games and deals out of a store, a page at a time, so that the file is not locked between pages."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache

from arena.records.record import EntrantRole, Fault, GameRecord, Metric, Note
from arena.records.store.game_tables import DEALS, FAULTS, GAMES, METRICS, NOTES, GameRow, by_game
from arena.records.store.reviews import stored_reviews
from arena.records.store.store import Store
from arena.rules import SEATS, SUITS, Deal, FinishedGame, HouseRules, seat_seeds
from arena.rules.calls import CONTRACTS
from arena.rules.masks import seats_in

ALL_BOARDS = range(1, 2**62)
_BOARDS_IN_A_PAGE = 200


def stored_games(
    store: Store, boards: range = ALL_BOARDS, entrants: Collection[int] | None = None
) -> Iterator[GameRecord]:
    """The games that are stored now, in the order of board, arm and leg: all, or those of some entrants."""
    with store.transaction(write=False):
        names, rounds, last_block = store.names(), store.rounds(), _last_block(store)
        entrants_by_id = store.entrants()

    def seeds_of(board: int) -> tuple[int, ...]:
        round_ = rounds[bisect_left(rounds, board, key=lambda round_: round_.last_board)]
        return seat_seeds(round_.secret, board)

    @cache
    def role_of(entrant: int) -> EntrantRole:
        return EntrantRole(entrants_by_id[entrant].role)

    for page in _pages(store, boards, last_block, entrants):
        with store.transaction(write=False):
            records = _read_page(store, page, names, role_of, seeds_of)
        yield from records


def stored_deals(store: Store) -> Iterator[tuple[int, Deal]]:
    """The boards that have been played, and their cards."""
    for page in _pages(store, ALL_BOARDS, _last_block(store)):
        yield from [(row.board, row.deal) for row in DEALS.select(store.db, page)]


def _last_block(store: Store) -> int:
    return int(store.db.execute("SELECT coalesce(max(id), 0) FROM block").fetchone()[0])


def _pages(
    store: Store, boards: range, last_block: int, entrants: Collection[int] | None = None
) -> Iterator[str]:
    """For each page, the SQL condition that picks its rows from any table of boards."""
    seated = "1"
    if entrants is not None:
        seated = " OR ".join(f"entrant_{chair} IN ({', '.join(map(str, entrants))})" for chair in range(4))
    query = (
        f"SELECT DISTINCT board FROM sitting WHERE board >= ? AND board < ? AND block <= ? AND ({seated})"
        f" ORDER BY board LIMIT {_BOARDS_IN_A_PAGE}"
    )
    first, stop = max(boards.start, ALL_BOARDS.start), min(boards.stop, ALL_BOARDS.stop)
    while first < stop and (page := [b for (b,) in store.db.execute(query, (first, stop, last_block))]):
        yield f"board IN ({', '.join(map(str, page))})"
        first = page[-1] + 1


def _read_page(
    store: Store,
    page: str,
    names: Mapping[int, str],
    role_of: Callable[[int], EntrantRole],
    seeds_of: Callable[[int], tuple[int, ...]],
) -> list[GameRecord]:
    db = store.db
    deals = {row.board: (row.deal, seeds_of(row.board)) for row in DEALS.select(db, page)}
    faults, notes = by_game(FAULTS.select(db, page)), by_game(NOTES.select(db, page))
    metrics = by_game(METRICS.select(db, page))
    reviews, records = stored_reviews(store, page), []
    for row in GAMES.select(db, page):
        key, (deal, seeds) = (row.board, row.arm, row.leg), deals[row.board]
        players = tuple([names[entrant] for entrant in row.entrants])
        seat_roles = tuple([role_of(entrant) for entrant in row.entrants])
        game = _finished(row, deal, store.rules)
        record = GameRecord(game, row.board, row.leg, row.arm, players, seeds, roles=seat_roles)
        if key in faults or key in notes or key in metrics or key in reviews:
            penalties = {fault.seat: fault.penalty for fault in faults[key]}
            record = record._replace(
                penalties=tuple(penalties.get(seat, 0) for seat in SEATS),
                faults=tuple(Fault(SEATS[f.seat], f.kind, f.move, f.detail) for f in faults[key]),
                notes=tuple(Note(SEATS[note.seat], note.move, note.text) for note in notes[key]),
                metrics=tuple(Metric(SEATS[m.seat], m.move, m.name, m.value) for m in metrics[key]),
                review=reviews.get(key),
            )
        records.append(record)
    return records


def _finished(row: GameRow, deal: Deal, rules: HouseRules) -> FinishedGame:
    contract = (
        CONTRACTS[row.contract],
        seats_in(row.declarers),
        None if row.trumps is None else SUITS[row.trumps],
    )
    return FinishedGame(rules, deal, row.call_log, *contract, row.play_log, row.tricks, row.scores)
