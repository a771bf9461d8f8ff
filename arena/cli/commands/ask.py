"""`arena ask`."""

import json
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.console import print_json, print_result, print_status, warn
from arena.cli.display.game_text import folded
from arena.cli.options import Bot, BuildNetwork, Json, LimitSettings, Params, SandboxChoice, located, settings
from arena.errors import ArenaError, CheckFailed, as_sentence
from arena.inputs.text import printable
from arena.records.wording import move_words, position_lines
from arena.rules import View

if TYPE_CHECKING:
    from arena.bots.packaging.package import Package
    from arena.protocol.answers import Answer
    from arena.referee.conditions import PlayConditions


def ask(
    bot: Bot,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="JSON with dealer, turn_up, hands, calls and plays so far.")
    ],
    as_json: Json = False,
    param: Params = None,
    limit: LimitSettings = None,
    sandbox: SandboxChoice = None,
    build_network: BuildNetwork = None,
) -> None:
    """Put an unfinished game to a bot, and print what it chooses."""
    import trio

    from arena.referee.interview import is_legal
    from arena.tournament.plan import RunOptions

    views = _positions(file)
    (package,) = located([bot], param)
    options = RunOptions(limits=settings(limit, "--limit"), sandbox=sandbox, build_network=build_network)
    conditions = options.conditions().hiding([file]).settled(warn)
    for number, view in enumerate(views):
        answer = trio.run(_answer, package, conditions, view)
        if answer.move is None:
            raise CheckFailed(printable(f"'{package.name}' gave no move: {answer.note or answer.problem}"))
        if as_json:
            said = {"seat": str(view.seat), "choice": str(answer.move), "note": answer.note}
            print_json(said | {"decision": _decision(view, package.manifest.whole_game)})
        else:
            choice = move_words(answer.move) + (f" ({answer.note})" if answer.note else "")
            lines = [line for row in position_lines(view) for line in folded(row, 13)]
            if number > 0:
                print_result()
            print_result("\n".join(lines))
            print_result(f"{'Chooses:':13}{printable(choice)}", "bold")
        if not is_legal(answer.move, view):
            raise CheckFailed(f"'{package.name}' chose {answer.move}, which is illegal.")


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


async def _answer(package: "Package", conditions: "PlayConditions", view: View) -> "Answer":
    from dataclasses import replace

    from arena.referee.bot_player import ready_player
    from arena.referee.interview import interview

    player = await ready_player(package, replace(conditions, rules=view.rules))
    (answer,) = await interview(player, [view])
    printed = player.log.text().rstrip()
    if printed:
        print_status(f"It printed:\n{indent(printed, '  | ')}", "dim")
    return answer


def _decision(view: View, whole_game: bool) -> Any:
    """The message that a new process is sent for this view, as a JSON-lines bot gets it."""
    from arena.protocol import arena_pb2 as pb
    from arena.protocol.json_lines import write_line
    from arena.protocol.referee_side import Conversation

    batch = pb.PlayResponse.FromString(Conversation().write_batch([(0, view)], [], 0))
    line = write_line(batch, [view] if whole_game else [])
    return json.loads(line)["batch"]["decisions"][0]
