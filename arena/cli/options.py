"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from arena.errors import ArenaError

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The tournament's folder.")]
Bot = Annotated[str, typer.Argument(metavar="BOT", help="A sample bot, a folder or a .py file.")]
SandboxChoice = Annotated[
    Literal["auto", "on", "off"] | None,
    typer.Option("--sandbox", help="auto, the default, uses it where it works; on refuses to go without."),
]
BuildNetwork = Annotated[
    bool | None,
    typer.Option("--build-network/--no-build-network", help="Whether builds may use the network."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Seed = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="Deal from this secret instead of a random one, for practice."),
]
Workers = Annotated[
    int | None, typer.Option(metavar="K", help="Worker processes. One for each core by default.")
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


def settings(pairs: list[str] | None, option: str) -> dict[str, Any]:
    """`KEY=VALUE` options as a table, in which whatever looks like a number is one."""
    table = {}
    for pair in pairs or []:
        key, equals, value = pair.partition("=")
        if not equals:
            raise ArenaError(f"{option} takes KEY=VALUE, not '{pair}'.")
        table[key.strip()] = _number_or_text(value.strip())
    return table


def _number_or_text(value: str) -> float | str:
    for kind in (int, float):
        try:
            return kind(value)
        except ValueError:
            continue
    return value
