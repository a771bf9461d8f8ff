"""Verifies a whole tournament: each game, each deal against the secret, and the rotation of seats."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from pathlib import Path

from arena.errors import CheckFailed
from arena.records.formats.jsonl import read_jsonl
from arena.records.record import LEGS, EntrantRole, GameRecord, seat_of
from arena.records.store import Entrant, Round, Store
from arena.records.store.games import stored_games
from arena.records.store.rows import BlockRows
from arena.records.store.summaries import count_games, count_sittings, damage_to, sittings_of
from arena.records.validate import validate
from arena.results import run_of
from arena.rules import deal_board
from arena.rules.dealing import commitment
from arena.tournament.kinds import Run
from arena.tournament.seating import Seating
from arena.tournament.stages import Series, Stage, all_series, anchors_of, house_chairs


def audit_log(path: Path, secrets: Sequence[str] = ()) -> Iterator[GameRecord]:
    """Yields each game once it has passed. Given secrets, one of them must have dealt it."""
    for line, record in read_jsonl(path):
        if secrets and not any(was_dealt_by(secret, record) for secret in secrets):
            raise CheckFailed(
                f"{path}, line {line}: the secret does not give this deal to board {record.board}."
            )
        yield record


def audit_store(store: Store, secrets: Sequence[str] = (), label: Path | None = None) -> Iterator[GameRecord]:
    """Yields each game once it has passed. The first thing wrong raises `CheckFailed`, under the label."""
    try:
        damage = damage_to(store)
        if damage:
            raise ValueError(f"the file is damaged ({damage})")
        games, run, entrants = 0, run_of(store), store.entrants()
        ids = {name: entrant for entrant, name in store.names().items()}
        for round_ in store.rounds():
            if secrets and round_.secret not in secrets:
                raise ValueError(f"round {round_.id} was not dealt from the secret that was given")
            for record in _RoundAudit(run, round_, entrants, ids).games():
                games += 1
                yield record
        for series in all_series(store.rounds()):
            _check_stages(run, series)
        if (count_games(store), LEGS * count_sittings(store)) != (games, games):
            raise ValueError("it holds results that belong to no complete board")
    except ValueError as error:
        raise CheckFailed(f"{label or store.path}: {error}.") from None
    except (LookupError, TypeError):
        raise CheckFailed(f"{label or store.path}: a stored game has values that no game can have.") from None


def _check_stages(run: Run, series: Series) -> None:
    for count, (stage, following) in enumerate(zip_longest(series.stages, series.stages[1:]), start=1):
        if following is None and (stage.abandoned or not stage.is_revealed):
            return
        if not _was_played_out(run, stage):
            raise ValueError(
                f"round {stage.id} is a stage that has ended, but some of its boards are missing"
            )
        due = run.next_stage(series.up_to(count), (following or stage).budget_end)
        if not _is_as_planned(run.store, stage, following, due):
            raise ValueError(
                f"what follows round {stage.id} is not the stage that the results so far call for"
            )


def _was_played_out(run: Run, stage: Round) -> bool:
    """An entrant that was added later may still be playing it."""
    first_late_arm = len(stage.entrants) - stage.added
    return all(
        stage.added and group.start >= first_late_arm for group in run.seating(stage).boards_left(run.store)
    )


def _is_as_planned(store: Store, stage: Round, following: Round | None, due: Stage | None) -> bool:
    if following is None or due is None:
        return following is None and due is None
    if (following.companions, following.run_off) != (stage.companions, stage.run_off):
        return False
    if following.companions:
        found = [entrant for entrant in following.entrants if entrant not in following.latecomers]
        return due == Stage(found, len(following.boards))
    house = {*anchors_of(store), *store.with_role(EntrantRole.SUBSTITUTE)}
    found = [entrant for entrant in following.entrants if entrant not in house]
    has_its_house_bots = len(following.entrants) - len(found) == house_chairs(len(found), stage.run_off)
    return due == Stage(found, len(following.boards)) and has_its_house_bots


def was_dealt_by(secret: str, record: GameRecord) -> bool:
    game = record.game
    return record.board is not None and game.deal == deal_board(secret, record.board, game.rules.dealing)


class _RoundAudit:
    def __init__(
        self, run: Run, round_: Round, entrants: Mapping[int, Entrant], ids: Mapping[str, int]
    ) -> None:
        self._store = store = run.store
        self._round = round_
        self._run = run
        # A store that was made from a site may lack these: a secret is sealed, or the site is an old one.
        self._has_secret = bool(round_.secret or round_.is_revealed)
        self._seating = self._run.seating(round_) if round_.entrants else None
        self._entrants = entrants
        self._absent = store.replaced_in(round_)
        self._ids = ids

    def games(self) -> Iterator[GameRecord]:
        round_, boards = self._round, self._round.boards
        if self._has_secret and commitment(round_.secret) != round_.commitment:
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
        is_whole = round_.is_revealed and not (round_.abandoned or self._run.may_stop_early)
        if is_whole and self._seating and round_.companions:
            self._check_arms_are_whole(self._seating)
        elif is_whole and found != len(boards):
            raise ValueError(
                f"round {round_.id} is finished, but has only {found} of its {len(boards)} boards. "
                f"The first that is missing is board {next(self._store.unplayed(boards))}"
            )

    def _check_arms_are_whole(self, seating: Seating) -> None:
        for group in seating.boards_left(self._store):
            name = self._store.names()[self._round.entrants[group.start]]
            board = next(self._store.unplayed(self._round.boards, group.start))
            raise ValueError(f"round {self._round.id} is finished, but '{name}' has not played board {board}")

    def _scheduled(self, board: int, as_played: dict[int, tuple[int, ...]]) -> dict[int, tuple[int, ...]]:
        """The chairs of each arm that must be there, since another of its group is."""
        if self._seating is None:
            return dict(enumerate(as_played.values()))
        groups = [group for group in self._seating.arm_groups if any(arm in as_played for arm in group)]
        return {arm: self._seating.chairs(board, arm) for group in groups for arm in group}

    def _check_board(self, board: int, games: list[GameRecord]) -> None:
        as_played = {game.arm: tuple(self._ids[name] for name in game.players) for game in games[::LEGS]}
        arms = self._scheduled(board, as_played)
        if [(game.arm, game.leg) for game in games] != [(arm, leg) for arm in arms for leg in range(LEGS)]:
            raise ValueError(f"it has {len(games)} games, not one for each of the {LEGS} rotations")
        if (
            self._has_secret
            and self._round.deals_file is None
            and not was_dealt_by(self._round.secret, games[0])
        ):
            raise ValueError("its cards are not those that the secret deals")
        rows = BlockRows()
        for record in games:
            chairs = [self._ids[record.players[seat_of(chair, record.leg)]] for chair in range(4)]
            first = list(as_played[record.arm])
            try:
                validate(record)
                if chairs != first or not all(map(self._may_sit_for, chairs, arms[record.arm])):
                    raise ValueError("the players are not in the seats that the schedule gives them")
            except ValueError as error:
                raise ValueError(f"leg {record.leg}: {error}") from None
            rows.add_game(board, record.arm, record.leg, chairs, record)
        stored = [sitting._replace(block=0) for sitting in sittings_of(self._store, board)]
        if stored != rows.sitting_rows(block=0):
            raise ValueError("the totals that the ratings use are not the sums of its games")

    def _may_sit_for(self, seated: int, scheduled: int) -> bool:
        if self._round.companions:
            return seated == scheduled
        is_out = bool(self._entrants[scheduled].disqualified) or scheduled in self._absent
        return seated == scheduled or (is_out and bool(self._entrants[seated].is_substitute))
