"""`arena verify`."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.console import print_result
from arena.cli.options import GameSource
from arena.errors import CheckFailed
from arena.records.wording import counted, listed

if TYPE_CHECKING:
    from arena.records.store import Round, Store

_MOST_STRETCHES = 6


def verify(
    source: GameSource,
    secret: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Check the deals against this secret too.")
    ] = None,
    standings: Annotated[
        Path | None,
        typer.Option(metavar="FILE.json", help="Check that these standings follow from all the games."),
    ] = None,
) -> None:
    """Referee every recorded game again, and name the first thing that is wrong."""
    from arena.audit.published import read_published
    from arena.audit.rebuilding import rebuilt_store
    from arena.competition.storage.files import holding_files
    from arena.records.source import open_source
    from arena.records.store import Store
    from arena.records.store.database import is_store

    published = standings and read_published(standings)
    with ExitStack() as opened:
        if source.is_dir():
            opened.enter_context(holding_files(source))
        if is_store(source):
            store = opened.enter_context(Store.open(source))
        elif published:
            store = opened.enter_context(
                rebuilt_store(opened.enter_context(open_source(source)).path, published)
            )
        else:
            _verify_games_alone(source, secret or [])
            return
        games, boards = _audited_games(store, secret or [], source)
        bots = _audited_bots(store) if source.is_dir() else None
        erased = [store.names()[entrant] for entrant in sorted(store.erased_among(store.entrants()))]
        rounds, audit = store.rounds(), None
        if standings and published:
            from arena.audit.ratings import audit_standings

            audit = audit_standings(store, published, standings, is_rebuilt=not is_store(source))
    is_complete = len(boards) == sum(len(round_.boards) for round_ in rounds)
    sound = "legal, complete and rightly scored" if is_complete else "legal and rightly scored"
    rotated = "rotated as scheduled" if all(round_.entrants for round_ in rounds) else "rotated"
    print_result(f"OK: {counted(games, 'game')}, {sound}, with seats {rotated}.")
    _show_deals(rounds, boards)
    if bots is not None:
        print_result(f"The folder has the files of its {counted(bots, 'bot')}, unchanged.")
    elif is_store(source):
        print_result("Not checked: the bots' files. To check those, name the store's folder.", "yellow")
    if erased:
        print_result(f"Not checked: the files of {listed(erased)}, which have been erased.", "yellow")
    if audit:
        print_result(
            f"{standings} is {audit.table}. Its ratings, intervals and ranks follow from these games."
        )
        for what in audit.not_checked:
            print_result(f"Not checked: {what}.", "yellow")


def _audited_games(store: "Store", secrets: Sequence[str], source: Path) -> tuple[int, set[int]]:
    """How many games there were, and their boards."""
    from arena.audit.games import audit_store
    from arena.cli.display.progress import Meter
    from arena.records.store.summaries import count_games

    games, boards = 0, set[int]()
    with Meter("games") as meter:
        meter.restart(0, count_games(store))
        for record in audit_store(store, secrets, source if source.is_file() else None):
            games += 1
            boards.add(record.board or 0)
            if games % 500 == 0:
                meter.update(games)
    return games, boards


def _audited_bots(store: "Store") -> int:
    """How many different bots the folder needs."""
    from arena.results.kept_bots import loss_words, lost_bots, needed_bots

    lost = lost_bots(store)
    if lost:
        raise CheckFailed(
            f"the games are sound, but {loss_words(store.folder, lost)} Put them back from a backup, "
            f"which `arena backup` makes. To check the games alone, name {store.path}"
        )
    return len(needed_bots(store))


def _show_deals(rounds: Sequence["Round"], seen: Collection[int]) -> None:
    """The stages of a series share a secret, and so a line."""
    in_order = sorted(seen)
    for _, group in groupby(rounds, lambda r: (r.commitment, r.secret, r.deals_file)):
        stages = list(group)
        first, last = stages[0], stages[-1]
        boards = in_order[bisect_left(in_order, first.first_board) : bisect_right(in_order, last.last_board)]
        if first.deals_file and boards:
            come = _boards_that(boards, "comes", "come")
            print_result(f"{come} from {first.deals_file}, so there is no secret to check them against.")
        elif first.secret and not first.deals_file:
            _show_match(boards, first.commitment, first.is_revealed)


def _show_match(boards: Sequence[int], secret_hash: str, is_revealed: bool = True) -> None:
    state = "" if is_revealed else ", not yet revealed,"
    opening = _boards_that(boards, "matches", "match") if boards else "No board here was dealt from"
    print_result(f"{opening} the secret{state} whose SHA-256 is {secret_hash}")


def _boards_that(boards: Sequence[int], singular: str, plural: str) -> str:
    """Names boards that are in order, and adds the verb that fits: "Boards 1 to 4 and 7 match"."""
    if len(boards) == 1:
        return f"Board {boards[0]} {singular}"
    stretches: list[list[int]] = []
    for board in boards:
        if stretches and stretches[-1][-1] == board - 1:
            stretches[-1].append(board)
        else:
            stretches.append([board])
    if len(stretches) > _MOST_STRETCHES:
        return f"{len(boards):,} of the boards from {boards[0]} to {boards[-1]} {plural}"
    named = [f"{each[0]} to {each[-1]}" if len(each) > 1 else each[0] for each in stretches]
    return f"Boards {listed(named)} {plural}"


def _verify_games_alone(log: Path, secrets: Sequence[str]) -> None:
    from arena.audit.games import audit_log, was_dealt_by
    from arena.rules.dealing import commitment

    games, dealt = 0, {secret: set[int]() for secret in secrets}
    for record in audit_log(log, secrets):
        games += 1
        for secret, boards in dealt.items():
            if record.board is not None and record.board not in boards and was_dealt_by(secret, record):
                boards.add(record.board)
    print_result(f"OK: {counted(games, 'game')}, each legal and rightly scored.")
    for secret, boards in dealt.items():
        _show_match(sorted(boards), commitment(secret))
    print_result(
        f"Not checked: {'' if secrets else 'the deals, '}who sat where, whether games are missing or "
        "doubled, and the ratings. To check those, add: --standings standings.json",
        "yellow",
    )
