"""Verifies a whole tournament: each game, each deal against the secret, and the rotation of seats."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from arena.errors import CheckFailed
from arena.records.formats.jsonl import read_jsonl
from arena.records.record import LEGS, GameRecord, seat_of
from arena.records.store import Round, Store
from arena.records.store.games import stored_games
from arena.records.store.rows import BlockRows
from arena.records.store.summaries import count_games, count_sittings, damage_to, sittings_of
from arena.records.validate import validate
from arena.rules import deal_board
from arena.rules.dealing import commitment
from arena.tournament.kinds import run_of


def audit_log(path: Path, secrets: Sequence[str] = ()) -> Iterator[GameRecord]:
    """Yields each game once it has passed. Given secrets, one of them must have dealt it."""
    for line, record in read_jsonl(path):
        if secrets and not any(_was_dealt_by(secret, record) for secret in secrets):
            raise CheckFailed(
                f"{path}, line {line}: the secret does not give this deal to board {record.board}."
            )
        yield record


def audit_store(store: Store, secrets: Sequence[str] = ()) -> Iterator[GameRecord]:
    """Yields each game once it has passed. The first thing wrong raises `CheckFailed`."""
    try:
        if damage := damage_to(store):
            raise ValueError(f"the file is damaged ({damage})")
        games = 0
        for round_ in store.rounds():
            if secrets and round_.secret not in secrets:
                raise ValueError(f"round {round_.id} was not dealt from the secret that was given")
            for record in _RoundAudit(store, round_).games():
                games += 1
                yield record
        if (count_games(store), LEGS * count_sittings(store)) != (games, games):
            raise ValueError("it holds results that belong to no complete board")
    except ValueError as error:
        raise CheckFailed(f"{store.path}: {error}.") from None
    except (LookupError, TypeError):
        raise CheckFailed(f"{store.path}: a stored game has values that no game can have.") from None


def _was_dealt_by(secret: str, record: GameRecord) -> bool:
    game = record.game
    return record.board is not None and game.deal == deal_board(secret, record.board, game.rules.dealing)


class _RoundAudit:
    def __init__(self, store: Store, round_: Round) -> None:
        self._store = store
        self._round = round_
        self._run = run_of(store)
        self._seating = self._run.seating(round_)
        self._entrants = store.entrants()
        self._ids = {name: entrant for entrant, name in store.names().items()}

    def games(self) -> Iterator[GameRecord]:
        round_, boards = self._round, self._round.boards
        if commitment(round_.secret) != round_.commitment:
            raise ValueError(f"the secret of round {round_.id} does not have the hash that was published")
        found = 0
        records = stored_games(self._store, boards)
        for board, group in groupby(records, key=lambda record: record.board or 0):
            games = list(group)
            try:
                self._check_board(board, games)
            except ValueError as error:
                raise ValueError(f"board {board}: {error}") from None
            found += 1
            yield from games
        stored = self._store.boards_played(round_)
        if found != stored:
            raise ValueError(f"round {round_.id} has the games of {found} boards, but {stored} were played")
        if round_.is_revealed and found != len(boards) and not self._run.may_stop_early:
            raise ValueError(
                f"round {round_.id} is finished, but has only {found} of its {len(boards)} boards"
            )

    def _check_board(self, board: int, games: list[GameRecord]) -> None:
        arms = self._seating.arms(board)
        if [(game.arm, game.leg) for game in games] != [
            (a, leg) for a in range(len(arms)) for leg in range(LEGS)
        ]:
            raise ValueError(f"it has {len(games)} games, not one for each of the {LEGS} rotations")
        if self._round.deals_file is None and not _was_dealt_by(self._round.secret, games[0]):
            raise ValueError("its cards are not those that the secret deals")
        rows = BlockRows()
        for record in games:
            chairs = [self._ids[record.players[seat_of(chair, record.leg)]] for chair in range(4)]
            first = [self._ids[name] for name in games[record.arm * LEGS].players]
            try:
                validate(record)
                if chairs != first or not all(map(self._may_sit_for, chairs, arms[record.arm])):
                    raise ValueError("the players are not in the seats that the schedule gives them")
            except ValueError as error:
                raise ValueError(f"leg {record.leg}: {error}") from None
            rows.add_game(board, record.arm, record.leg, chairs, record)
        stored = sittings_of(self._store, board)
        if stored != rows.sitting_rows(stored[0].block):
            raise ValueError("the totals that the ratings use are not the sums of its games")

    def _may_sit_for(self, seated: int, scheduled: int) -> bool:
        replaced = self._entrants[seated].is_substitute and self._entrants[scheduled].disqualified
        return seated == scheduled or bool(replaced)
