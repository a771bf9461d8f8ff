"""Arguments and options that several commands share."""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from arena.cli.help import PlainCommand
from arena.errors import ArenaError

if TYPE_CHECKING:
    from arena.bots.packaging.package import Package

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The tournament's folder.")]
Bot = Annotated[str, typer.Argument(metavar="BOT", help="A sample bot, a folder, an archive or a .py file.")]
SandboxChoice = Annotated[
    Literal["auto", "on", "off"] | None,
    typer.Option("--sandbox", help="auto, the default, uses it where it works; on refuses to go without."),
]
BuildNetwork = Annotated[
    bool | None,
    typer.Option("--build-network/--no-build-network", help="Whether builds may use the network."),
]
GameSource = Annotated[
    Path, typer.Argument(metavar="DIR|FILE.jsonl", help="A tournament, or a log of games.")
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A new folder for the results. The next free one in runs/ by default."),
]
Deals = Annotated[str | None, typer.Option(metavar="FILE.pbn", help="Play the deals in this file.")]
Board = Annotated[
    int | None, typer.Option(metavar="N", help="A board's number. In a log that has none, a line's number.")
]
Leg = Annotated[int | None, typer.Option(metavar="N", help="One of the board's four games, from 0 to 3.")]
Arm = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="In a gauntlet, one entrant's games. In a comparison: 0 for NEW, 1 for OLD."
    ),
]
Attach = Annotated[
    bool, typer.Option("--attach", help="Keep a seat for a bot that you start yourself, with no clock.")
]
Port = Annotated[
    int | None,
    typer.Option(metavar="N", min=0, max=65_535, help="The loopback port for --attach: 19110, or 0 for any."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Seed = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="Deal from this secret instead of a random one, for practice."),
]
Workers = Annotated[
    int | None,
    typer.Option(metavar="K", help="Worker processes. One for each usable core by default."),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster that has this scheduler.")
]
Rules = Annotated[
    list[str] | None,
    typer.Option(
        "--rule",
        metavar="KEY=VALUE",
        help="A house rule: unit, solo_stake, overtrick, undertrick, all_pass or dealing.",
    ),
]
LimitSettings = Annotated[
    list[str] | None,
    typer.Option(
        "--limit", metavar="KEY=VALUE", help="A limit on bots, such as memory_mib=512 or bank_seconds=10."
    ),
]
Params = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="NAME.KEY=VALUE", help="Set a parameter of the bot called NAME."),
]
Field = Annotated[
    list[str] | None,
    typer.Option(metavar="BOT...", help="The companions. steady, bold and novice by default."),
]
MoreField = Annotated[list[str] | None, typer.Argument(metavar="", hidden=True)]


class TakesAField(PlainCommand):
    """A command whose `--field` takes every word up to the next option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelled_out: list[str] = []
        is_in_field = False
        for word in args:
            if word.startswith("-"):
                is_in_field = word == "--field" or word.startswith("--field=")
            elif is_in_field and spelled_out[-1] != "--field":
                spelled_out.append("--field")
            spelled_out.append(word)
        return super().parse_args(ctx, spelled_out)


def free_folder(stem: str) -> Path:
    folders = (Path("runs", f"{stem}-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists())


def settings(pairs: list[str] | None, option: str) -> dict[str, Any]:
    """`KEY=VALUE` options as a table, in which whatever looks like a number is one."""
    table = {}
    for pair in pairs or []:
        key, equals, value = pair.partition("=")
        if not equals:
            raise ArenaError(f"{option} takes KEY=VALUE, not '{pair}'.")
        table[key.strip()] = _number_or_text(value.strip())
    return table


def param_changes(texts: list[str] | None) -> dict[str, dict[str, Any]]:
    """`--param` options, by name and then by key."""
    from arena.bots.packaging.parameters import KEY

    changes: dict[str, dict[str, Any]] = {}
    for text in texts or []:
        parts = re.fullmatch(rf"(.+?)\.({KEY})\s*=(.*)", text, re.DOTALL)
        if not parts:
            raise ArenaError(f"--param takes NAME.KEY=VALUE, such as my-bot.solo_tricks=5, not '{text}'.")
        changes.setdefault(parts[1], {})[parts[2]] = parts[3]
    return changes


def located(bots: Iterable[str], params: list[str] | None) -> "list[Package]":
    from arena.bots.packaging.locate import locate
    from arena.bots.packaging.parameters import with_params

    return with_params(list(map(locate, bots)), param_changes(params))


def _number_or_text(value: str) -> float | str:
    for kind in (int, float):
        try:
            return kind(value)
        except ValueError:
            continue
    return value
