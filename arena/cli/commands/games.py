"""`arena show`."""

from collections.abc import Iterable
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.text import Text

from arena.cli.console import print_result, print_table
from arena.cli.display.board_text import board_lines
from arena.cli.display.game_text import (
    brief_contract,
    brief_result,
    fault_mark,
    game_lines,
    game_title,
    leg_cell,
)
from arena.cli.options import Arm, Board, GameSource, Leg
from arena.errors import ArenaError, suggest
from arena.records.record import GameRecord
from arena.records.wording import pence
from arena.rules import Contract

if TYPE_CHECKING:
    from arena.analysis.game_filter import Pick


def show_games(
    source: GameSource,
    board: Board = None,
    leg: Leg = None,
    arm: Arm = None,
    bot: Annotated[
        str | None, typer.Option(metavar="NAME", help="Games of this bot. Other choices then mean its seat.")
    ] = None,
    contract: Annotated[str | None, typer.Option(metavar="NAME", help="Such as solo or misere.")] = None,
    role: Annotated[Literal["caller", "partner", "defender"] | None, typer.Option(help="With --bot.")] = None,
    result: Annotated[
        Literal["made", "failed", "won", "lost"] | None,
        typer.Option(help="The contract was made or failed; the bot won or lost pence."),
    ] = None,
    fault: Annotated[bool, typer.Option("--fault", help="Games with a fault.")] = False,
    swing: Annotated[
        float | None,
        typer.Option(
            metavar="PENCE",
            min=0,
            help="At least this far from the same hand's other results; largest first.",
        ),
    ] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, help="The most games to list.")] = 20,
    full: Annotated[bool, typer.Option("--full", help="Print each game that is found, not a list.")] = False,
) -> None:
    """Show a game, a board's games side by side, or a list of games to choose from."""
    from arena.analysis.game_filter import Wanted, boards_in, pick_games, qualifying
    from arena.records.source import open_source

    if bot is None and result in ("won", "lost"):
        result = "made" if result == "won" else "failed"
    with open_source(source) as opened:
        name = None if bot is None else opened.bot_named(bot)
        wanted = Wanted(name, _contract_named(contract), role, result, fault, swing, leg, arm)
        if board is None:
            picks = pick_games(opened.games(), wanted, limit + 1)
        else:
            opened.board(board, leg, arm)  # names whichever of the three is not there
            picks = list(qualifying(opened.games(board), wanted))
    has_more = board is None and len(picks) > limit
    picks = picks[:limit] if has_more else picks
    games = [pick.record for pick in picks]
    if not games:
        print_result("No game fits.")
    elif full or (board is not None and len(games) == 1):
        for record in games:
            show_game(record)
    elif board is not None:
        for same_cards in boards_in(games):  # logs that were joined can use a number twice
            print_result(f"Board {board}\n", "bold")
            _show_lines(board_lines(same_cards))
        notable = max(games, key=lambda record: (bool(record.faults), bool(record.notes or record.metrics)))
        print_result(f"See one in full: {game_command('show', source, notable)}", "dim")
    else:
        _list_games(picks)
        print_result(f"\nSee one: {game_command('show', source, games[0])}", "dim")
    if has_more:
        print_result(f"More games fit. For them, add: --limit {limit * 5}", "dim")


def show_game(record: GameRecord) -> None:
    print_result(f"{game_title(record)}\n", "bold")
    _show_lines(game_lines(record))
    print_result()


def _show_lines(lines: Iterable[Text]) -> None:
    for line in lines:
        line.rstrip()
        print_result(line)


def game_command(command: str, source: Path, record: GameRecord) -> str:
    arm = f" --arm {record.arm}" if record.arm else ""
    return f"arena {command} {quote(str(source))} --board {record.board} --leg {record.leg}{arm}"


def _contract_named(text: str | None) -> Contract | None:
    if text is None:
        return None
    try:
        return Contract.parse(text.lower().replace("è", "e").replace(" ", "_").replace("-", "_"))
    except ValueError:
        raise ArenaError(f"there is no contract '{text}'. {suggest(text, map(str, Contract))}") from None


def _list_games(picks: "list[Pick]") -> None:
    print_table(
        [">Board", ">Leg", "Contract", "Result", "Seat", ">Pence", ">Swing"],
        [
            [
                str(record.board),
                leg_cell(record),
                brief_contract(record.game),
                brief_result(record.game),
                " ".join([str(seat), *record.players[seat : seat + 1]]),
                fault_mark(record, seat) + pence(record.total(seat), 0),
                pence(swing, 0),
            ]
            for record, seat, swing in picks
        ],
    )
