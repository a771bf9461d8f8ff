"""`arena ask`."""

import json
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from arena.cli.console import print_json, print_result, print_status, warn
from arena.cli.display.game_text import folded
from arena.cli.options import (
    Arm,
    Board,
    Bot,
    BuildNetwork,
    Json,
    Leg,
    LimitSettings,
    Params,
    SandboxChoice,
    located,
    settings,
)
from arena.errors import ArenaError, CheckFailed, as_sentence
from arena.inputs.text import printable
from arena.records.wording import metrics_words, move_words, position_lines
from arena.rules import Move, View

if TYPE_CHECKING:
    from arena.bots.packaging.package import Package
    from arena.protocol.answers import Answer
    from arena.records.source import Source
    from arena.referee.conditions import PlayConditions


class _Question(NamedTuple):
    view: View
    recorded: str = ""  # what was done there, if it is from a recorded game


def ask(
    bot: Bot,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE|DIR",
            help="JSON with dealer, turn_up, hands, calls and plays so far. Or a tournament, or its log.",
        ),
    ],
    board: Board = None,
    leg: Leg = None,
    move: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help="Ask for the move after this many, as in the viewer's address."
        ),
    ] = None,
    arm: Arm = None,
    as_json: Json = False,
    param: Params = None,
    limit: LimitSettings = None,
    sandbox: SandboxChoice = None,
    build_network: BuildNetwork = None,
) -> None:
    """Put an unfinished game to a bot, or a moment of a recorded one, and print what it chooses."""
    import trio

    from arena.records.source import open_source
    from arena.records.store.database import is_store
    from arena.referee.interview import is_legal
    from arena.tournament.plan import RunOptions
    from arena.tournament.settings import Settings

    (package,) = located([bot], param)
    options = RunOptions(limits=settings(limit, "--limit"), sandbox=sandbox, build_network=build_network)
    conditions = options.conditions().hiding([file])
    if (board, leg, move, arm) == (None, None, None, None) and not is_store(file):
        questions = [_Question(view) for view in _positions(file)]
    elif board is None or move is None:
        raise ArenaError(
            "to ask about a recorded game, give --board, --leg and --move, as the viewer's address has them."
        )
    else:
        with open_source(file) as source:
            questions = [_recorded_question(source, board, leg, move, arm)]
            if source.store is not None:
                limits = Settings.of(source.store).conditions.limits.changed(options.limits)
                conditions = replace(conditions, limits=limits).hiding([source.store.folder])
    conditions = conditions.settled(warn)
    for number, (view, recorded) in enumerate(questions):
        answer, cpu_seconds = trio.run(_answer, package, conditions, view)
        if answer.move is None:
            raise CheckFailed(printable(f"'{package.name}' gave no move: {answer.note or answer.problem}"))
        if as_json:
            said = {"seat": str(view.seat), "choice": str(answer.move), "note": answer.note}
            measured = {"metrics": dict(answer.metrics), "cpu_seconds": round(cpu_seconds, 6)}
            print_json(said | measured | {"decision": _decision(view, package.manifest.whole_game)})
        else:
            if number > 0:
                print_result()
            for row in position_lines(view):
                print_result("\n".join(folded(row, 13)))
            _show_row("Recorded:", recorded)
            _show_row("Chooses:", _choice_words(answer.move, answer.note), "bold")
            _show_row("Metrics:", metrics_words(answer.metrics))
            allowed = 1000 * conditions.limits.decision_seconds
            _show_row("CPU time:", f"{1000 * cpu_seconds:,.0f} ms, of {allowed:,g} ms allowed")
        if not is_legal(answer.move, view):
            raise CheckFailed(f"'{package.name}' chose {answer.move}, which is illegal.")


def _show_row(label: str, text: str, style: str = "") -> None:
    if text:
        print_result(f"{label:13}{printable(text)}", style)


def _choice_words(move: Move, note: str) -> str:
    return f"{move_words(move)} ({note})" if note else move_words(move)


def _recorded_question(
    source: "Source", board: int, leg: int | None, move: int, arm: int | None
) -> _Question:
    games = source.board(board, leg, arm)
    if arm is None:  # the viewer's address leaves out arm 0
        games = [record for record in games if record.arm == 0] or games
    if len(games) > 1:
        remedy = (
            "Choose one with --leg." if leg is None else "Choose one with --arm, or give a log with only one."
        )
        raise ArenaError(f"board {board} has {len(games)} such games. {remedy}")
    (record,) = games
    decisions = list(record.decisions())
    if move >= len(decisions):
        last = len(decisions) - 1
        raise ArenaError(f"that game is over after {last + 1} moves. For its last decision: --move {last}")
    view, made = decisions[move]
    note = next((note.text for note in record.notes if note.move == move), "")
    recorded = _choice_words(made, note)
    if record.is_stand_in(view.seat, move):
        recorded += ", by the stand-in"
    elif record.players:
        recorded += f", by {record.players[view.seat]}"
    return _Question(view, recorded)


def _positions(file: Path) -> list[View]:
    from arena.review.typed_games import read_unfinished
    from arena.review.typed_positions import objects

    views = []
    for line, fields in objects(file):
        try:
            views.append(read_unfinished(fields))
        except ValueError as error:
            raise ArenaError(printable(f"{file}, line {line}: {as_sentence(error)}")) from None
    if not views:
        raise ArenaError(f"{file} has no game in it. Give dealer, turn_up, hands, calls and plays, in JSON.")
    return views


async def _answer(package: "Package", conditions: "PlayConditions", view: View) -> "tuple[Answer, float]":
    """With the CPU time that it took."""
    from arena.referee.bot_player import ready_player
    from arena.referee.interview import interview

    player = await ready_player(package, replace(conditions, rules=view.rules))
    (answer,) = await interview(player, [view])
    printed = player.log.text().rstrip()
    if printed:
        print_status(f"It printed:\n{indent(printed, '  | ')}", "dim")
    return answer, player.usage.cpu_seconds


def _decision(view: View, whole_game: bool) -> Any:
    """The message that a new process is sent for this view, as a JSON-lines bot gets it."""
    from arena.protocol import arena_pb2 as pb
    from arena.protocol.json_lines import write_line
    from arena.protocol.referee_side import Conversation

    batch = pb.PlayResponse.FromString(Conversation().write_batch([(0, view)], [], 0))
    line = write_line(batch, [view] if whole_game else [])
    return json.loads(line)["batch"]["decisions"][0]
