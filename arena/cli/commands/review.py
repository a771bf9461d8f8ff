"""The command that shows authors their mistakes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.commands.games import show_game
from arena.cli.commands.solve import load_solver
from arena.cli.console import print_json, print_result, warn
from arena.cli.display.progress import Meter
from arena.cli.options import Arm, Board, GameSource, Json, Leg, Workers
from arena.errors import ArenaError
from arena.records.record import GameRecord
from arena.records.wording import HINDSIGHT

if TYPE_CHECKING:
    from arena.records.source import Source

_USUAL_LIMIT = 10


def review(
    source: GameSource,
    board: Board = None,
    leg: Leg = None,
    arm: Arm = None,
    bot: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this bot's games and choices.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="The most cards and contracts to list: 10, or all in JSON."),
    ] = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Find the cards that changed a result and the contracts that went uncalled, with all cards seen."""
    from arena.analysis.game_filter import Wanted
    from arena.bots.running.threads import cores
    from arena.cli.display.review_tables import show_totals
    from arena.records.source import open_source
    from arena.review.totals import ReviewTotals
    from arena.tournament.plan import check_count

    check_count("workers", workers)
    with open_source(source, write=True) as opened:
        wanted = Wanted(None if bot is None else opened.bot_named(bot), leg=leg, arm=arm)
        one_board = None if board is None else opened.board(board, leg, arm)

        def read_games() -> Iterator[GameRecord]:
            return filter(wanted.seats, opened.games() if one_board is None else one_board)

        totals = ReviewTotals(wanted.bot, limit or (None if as_json else _USUAL_LIMIT))
        games: list[GameRecord] = []
        for record in _reviewed(opened, read_games, workers or cores()):
            totals.add(record)
            if board is None:
                games.clear()  # a whole run may not fit in memory
            games.append(record)
    if as_json:
        print_json({"hindsight": HINDSIGHT} | totals.as_json())
    elif not games:
        print_result("No game fits.")
    elif board is not None or totals.games == 1:
        for record in sorted(games, key=lambda record: (record.arm, record.leg, record.game.deal)):
            show_game(record)
    else:
        show_totals(totals, source, wanted.bot)


def _reviewed(
    source: "Source", games: Callable[[], Iterable[GameRecord]], workers: int
) -> Iterator[GameRecord]:
    """Every game with its review, old or new, in no particular order."""
    from arena.analysis.game_filter import boards_in
    from arena.review.pool import ReviewPool

    waiting = sum(record.review is None for record in games())
    if waiting:
        load_solver()  # here, so that the workers do not each compile it
    done = 0
    with ReviewPool(workers) as pool, Meter("games reviewed") as meter:
        meter.restart(0, waiting)
        for is_new, board in pool.reviewed(boards_in(games())):
            if is_new:
                _keep(source, board, is_first=not done)
                done += len(board)
                meter.update(done)
            yield from board


def _keep(source: "Source", games: list[GameRecord], is_first: bool) -> None:
    from arena.records.store.database import plain_errors
    from arena.records.store.reviews import keep_reviews

    was_refused = source.refusal is not None
    if source.store is not None and not was_refused:
        try:
            with plain_errors(source.store.path):
                keep_reviews(source.store, games)
        except ArenaError as error:
            source.refusal = str(error)
    if source.refusal and (is_first or not was_refused):
        warn(f"The review goes on, but is not being kept: {source.refusal}")
