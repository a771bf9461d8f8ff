"""Makes a store again from a published log and its standings, so that it can be audited as any store is."""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from arena.audit.published import Published
from arena.errors import CheckFailed
from arena.records.formats.jsonl import read_jsonl
from arena.records.formats.log_roles import LogRoles, are_rated_alike, guess_role
from arena.records.formats.log_sittings import LogSittings, Sitting
from arena.records.record import LEGS, EntrantRole
from arena.records.store import Round, RunKind, Store
from arena.records.store.scratch import ScratchStore, scratch_store
from arena.records.store.tables import Absence
from arena.results import run_of
from arena.rules import seat_seeds
from arena.tournament.kinds import Run

# Enters a bot by its name, if it is new, and gives its id.
Enter = Callable[[str], int]


@contextmanager
def rebuilt_store(path: Path, published: Published) -> Iterator[Store]:
    log = LogSittings(path)
    with scratch_store(published.name, published.kind or _likely_kind(path, published), log.rules) as scratch:
        run = run_of(scratch.store)
        enter = partial(_enter, scratch, published, run.has_teams)
        try:
            rounds = _add_rounds(scratch, run, published, enter)
            _add_games(scratch, run, rounds, log, enter)
            _check_roles(run, log.roles)
        except ValueError as error:
            raise CheckFailed(f"{path}: {error}.") from None
        for name in {*published.disqualified, *(row.name for row in published.standings if row.disqualified)}:
            scratch.store.disqualify(scratch.entrant(name), "as published")
        yield scratch.store


def _likely_kind(path: Path, published: Published) -> RunKind:
    """The standings of the first release do not say."""
    if any(record.arm for _, record in islice(read_jsonl(path), 2 * LEGS)):
        return RunKind.COMPARISON
    has_anchors = sum(guess_role(row.name) is EntrantRole.HOUSE for row in published.standings) >= 3
    return RunKind.COMPETITION if has_anchors else RunKind.TOURNAMENT


def _enter(scratch: ScratchStore, published: Published, has_teams: bool, name: str) -> int:
    """Gives a bot the role that the standings claim. Those of the first release leave it to the name."""
    if published.substitutes is None:
        has_row = any(row.name == name for row in published.standings)
        is_substitute = guess_role(name) is EntrantRole.SUBSTITUTE and not has_row
    else:
        is_substitute = name in published.substitutes
    if published.anchors is None:
        is_house = guess_role(name) is EntrantRole.HOUSE and has_teams
    else:
        is_house = name in published.anchors
    if is_substitute:
        return scratch.entrant(name, EntrantRole.SUBSTITUTE)
    if is_house:
        return scratch.entrant(name, EntrantRole.HOUSE)
    keeps_company = any(name in round_.companions for round_ in published.rounds)
    takes_the_chair = any(name in round_.field for round_ in published.rounds)
    return scratch.entrant(
        name, EntrantRole.COMPANION if keeps_company and not takes_the_chair else EntrantRole.RANKED
    )


def _check_roles(run: Run, in_log: LogRoles) -> None:
    """A log that states no roles may have an entrant that only sounds like one of the arena's own."""
    for entrant in run.store.entrants().values():
        claimed, found = EntrantRole(entrant.role), in_log.of(entrant.name)
        is_sure = entrant.name in in_log.stated or run.has_teams
        if (is_sure or claimed is not EntrantRole.RANKED) and not are_rated_alike(claimed, found):
            raise ValueError(
                f"'{entrant.name}' has the role '{found}', and the standings give it '{claimed}'"
            )


def _add_rounds(scratch: ScratchStore, run: Run, published: Published, enter: Enter) -> list[Round]:
    for name in [*(published.substitutes or ()), *(row.name for row in published.standings)]:
        enter(name)
    for number, given in enumerate(published.rounds, start=1 + published.rounds_left_out):
        first = scratch.store.boards_planned() + 1
        if run.may_skip_boards or (published.rounds_left_out and given is published.rounds[0]):
            first = max(first, given.first_board)
        if (
            (given.round, given.first_board) != (number, first)
            or given.last_board < first
            or (len(given.field) == 1 and not given.companions)
        ):
            raise ValueError(f"the standings leave out round {number}, or give it the wrong boards")
        if given.companions and (len(set(given.field)) < len(given.field) or len(given.field) <= given.added):
            raise ValueError(f"the field of round {number} is not one that a gauntlet can have")
        if not set(given.played_for or ()) <= set(given.field):
            raise ValueError(f"round {number} is said to be played for a bot that is not in its field")
        field = json.dumps([enter(name) for name in given.field])
        scratch.store.copy_round(
            Round(
                id=number,
                first_board=first,
                last_board=given.last_board,
                field=field,
                commitment=given.secret_hash,
                secret=given.secret or "",
                is_revealed=given.secret is not None,
                company=json.dumps([enter(name) for name in given.companions]),
                for_whom=json.dumps(list(map(enter, given.played_for))) if given.played_for else None,
                began=0.0,
                abandoned=1.0 if given.abandoned else None,
                **given.model_dump(
                    include={"deals_file", "stage", "places", "budget_end", "run_off", "voided", "added"}
                ),
            )
        )
        for name in given.replaced:
            scratch.store.record_absence(Absence(number, scratch.entrant(name), "", is_replaced=True))
    return scratch.store.rounds()


def _add_games(scratch: ScratchStore, run: Run, rounds: list[Round], log: LogSittings, enter: Enter) -> None:
    starts = [round_.first_board for round_ in rounds]
    arm_counts = [len(round_.entrants) if round_.companions else run.arms_in_a_block for round_ in rounds]
    deals: dict[int, int] = {}
    boards_by_deal: dict[int, int] = {}
    seated: set[tuple[int, int]] = set()
    for sitting in log:
        board, arm, deal = sitting.games[0].board or 0, sitting.games[0].arm, hash(sitting.games[0].game.deal)
        where = f"line {sitting.line}: board {board}"
        place = bisect_right(starts, board) - 1
        if place < 0 or board not in rounds[place].boards or not 0 <= arm < arm_counts[place]:
            raise ValueError(f"{where} is in no round of the standings")
        round_ = rounds[place]
        if (board, arm) in seated or deals.setdefault(board, deal) != deal:
            raise ValueError(f"{where} is in the log twice")
        if round_.deals_file and boards_by_deal.setdefault(deal, board) != board:
            raise ValueError(f"{where} has the same cards as board {boards_by_deal[deal]}")
        if round_.secret and not _has_seeds_of(sitting, round_.secret):
            raise ValueError(f"{where} has seeds that the secret does not give")
        seated.add((board, arm))
        for name in sitting.chairs:
            if name not in scratch.ids:
                enter(name)
        scratch.add(round_, board, arm, sitting)
    for line, _, games in log.broken:
        raise ValueError(
            f"line {line}: board {games[0].board} has {len(games)} of the {LEGS} games in which these "
            "players rotate round these cards"
        )
    together = range(1, run.arms_in_a_block)
    halves = [board for board in deals for arm in together if not {(board, 0), (board, arm)} <= seated]
    if halves:
        raise ValueError(f"board {halves[0]} has the games of only one of the two bots that were compared")
    scratch.flush()


def _has_seeds_of(sitting: Sitting, secret: str) -> bool:
    seeds = seat_seeds(secret, sitting.games[0].board or 0)
    return all(game.seeds == seeds for game in sitting.games)
