"""Commands that look at single games."""

from shlex import quote
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena.cli.board_text import board_lines
from arena.cli.console import pence, show, show_table, warn
from arena.cli.game_text import game_lines, seat_text
from arena.cli.options import Arm, Attach, Board, GameSource, Leg, Port, SandboxChoice
from arena.errors import ArenaError, suggest
from arena.records.record import GameRecord
from arena.records.wording import contract_words, counted, move_words, position_lines, result_words
from arena.rules import SEATS, Contract, Seat

if TYPE_CHECKING:
    from arena.analysis.picking import Pick
    from arena.tournament.replay import Replayed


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
            metavar="PENCE", help="At least this far from the same hand's other results; largest first."
        ),
    ] = None,
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="The most games to list.")] = 20,
    full: Annotated[bool, typer.Option("--full", help="Print each game that is found, not a list.")] = False,
) -> None:
    """Show a game, a board's games side by side, or a list of games to choose from."""
    from arena.analysis.picking import Wanted, pick_games
    from arena.records.source import open_source

    if bot is None and result in ("won", "lost"):
        result = "made" if result == "won" else "failed"
    with open_source(source) as opened:
        wanted = Wanted(
            bot and opened.bot_named(bot), _contract_named(contract), role, result, fault, swing, leg, arm
        )
        if board is None:
            picks = pick_games(opened.games(), wanted, limit)
            games = [pick.record for pick in picks]
        else:
            games = [game for game in opened.board(board, leg, arm) if wanted.seats(game)]
    if not games:
        show("No game fits.")
    elif full or (board is not None and len(games) == 1):
        for record in games:
            show(f"{game_title(record)}\n", "bold")
            for line in game_lines(record):
                line.rstrip()
                show(line)
            show()
    elif board is not None:
        show(f"Board {board}\n", "bold")
        for line in board_lines(games):
            show(line)
    else:
        _list_games(picks)
        first = games[0]
        show(f"\nSee one: arena show {quote(str(source))} --board {first.board} --leg {first.leg}", "dim")


def game_title(record: GameRecord) -> str:
    return f"Board {record.board}, leg {record.leg}" + (f", arm {record.arm}" if record.arm else "")


def _contract_named(text: str | None) -> Contract | None:
    if text is None:
        return None
    try:
        return Contract.parse(text.lower().replace("è", "e").replace(" ", "_").replace("-", "_"))
    except ValueError:
        raise ArenaError(f"there is no contract '{text}'. {suggest(text, map(str, Contract))}") from None


def _list_games(picks: "list[Pick]") -> None:
    show_table(
        [">Board", ">Leg", "Contract", "Result", "Seat", ">Pence", ">Swing"],
        [
            [
                str(record.board),
                f"{record.leg}" + (f" (arm {record.arm})" if record.arm else ""),
                contract_words(record.game),
                result_words(record.game),
                seat_text(record, seat) + " !" * bool(record.penalties[seat]),
                pence(record.total(seat), 0),
                pence(swing, 0),
            ]
            for record, seat, swing in picks
        ],
    )


def replay(
    source: GameSource,
    bot: Annotated[str | None, typer.Argument(metavar="BOT", help="The bot to ask.")] = None,
    board: Board = None,
    leg: Leg = None,
    arm: Arm = None,
    seat: Annotated[
        Literal["N", "E", "S", "W"] | None,
        typer.Option(case_sensitive=False, help="By default, wherever a bot of the same name sat."),
    ] = None,
    player: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="Take this recorded player's seats.")
    ] = None,
    attach: Attach = False,
    port: Port = None,
    sandbox: SandboxChoice = None,
) -> None:
    """Feed a recorded seat to a bot, with clocks off, and show where it now chooses differently."""
    from itertools import islice

    import trio

    from arena.bots.locate import locate
    from arena.cli.casual import attached_player
    from arena.records.source import open_source
    from arena.tournament.conditions import Conditions
    from arena.tournament.replay import replay_seat
    from arena.tournament.work import ready_player

    if (bot is None) != attach:
        raise ArenaError("name the bot to ask, or else use --attach.")
    package = None if bot is None else locate(bot)
    with open_source(source) as opened:
        games = list(islice(opened.games(), 2)) if board is None else opened.board(board, leg, arm)
        if board is None and len(games) != 1:
            raise ArenaError(f"choose a game with --board. To find one: arena show {quote(str(source))}")
        name = opened.bot_named(player) if player else None
    name = name or (package.name if package and not seat else None)
    chosen = [
        (record, place)
        for record in games
        for place in SEATS
        if seat in (None, str(place)) and (name in record.players[place : place + 1] if name else seat)
    ]
    if not chosen:
        absent = f"'{name}' did not sit there. " if name else ""
        raise ArenaError(f"{absent}Choose a seat with --seat, or a recorded player with --as.")
    conditions = Conditions(games[0].game.rules, sandbox=sandbox or "auto").hiding([source]).settled(warn)

    async def ask_again() -> None:
        logs: list[str] = []
        terms = conditions.terms(is_timed=False)
        asked = (
            await ready_player(package, terms, logs.append) if package else attached_player(port, terms.rules)
        )
        for record, place in chosen:
            _show_replay(record, place, await replay_seat(record, place, asked))
            if logs and (printed := logs.pop().rstrip()):
                show("It printed:\n  | " + printed.replace("\n", "\n  | ") + "\n", "dim")

    trio.run(ask_again)


def _show_replay(record: GameRecord, seat: Seat, replayed: "list[Replayed]") -> None:
    show(f"{game_title(record)}, as {seat_text(record, seat)}: {contract_words(record.game)}\n", "bold")
    changed = [entry for entry in replayed if entry.differs]
    for view, recorded, answer, was_stand_in in changed:
        show("\n".join(f"  {line}" for line in position_lines(view)))
        now = answer.problem if answer.move is None else move_words(answer.move)
        if answer.move is not None and not any(answer.move is move for move in view.legal):
            now += ", which is illegal"
        show(f"  {'Recorded:':13}{move_words(recorded)}" + ", by the stand-in" * was_stand_in)
        show(f"  {'Now:':13}{now}" + (f" ({answer.note})" if answer.note else "") + "\n", "bold")
    show(f"It chooses differently in {len(changed)} of {counted(len(replayed), 'decision')}.\n")
