"""`arena play`."""

import time
from functools import partial
from shlex import quote
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from arena.cli.console import out, print_result, print_status, warn
from arena.cli.display.game_text import card_text, game_lines
from arena.cli.options import (
    Attach,
    BuildNetwork,
    LimitSettings,
    Params,
    Port,
    Rules,
    SandboxChoice,
    Seed,
    located,
    settings,
)
from arena.errors import ArenaError, as_sentence
from arena.records.record import GameRecord
from arena.rules import Card, Contract, HouseRules

if TYPE_CHECKING:
    from arena.referee.player import Player

COMPANY = ("steady", "bold", "novice", "random")
ATTACH_PORT = 19110
_SECONDS_A_LINE = 0.08


def play(
    bots: Annotated[
        list[str] | None, typer.Argument(metavar="[BOT...]", help="Up to four. Sample bots fill the table.")
    ] = None,
    games: Annotated[
        int, typer.Option(metavar="N", min=1, max=10_000, help="Games, not counting redeals.")
    ] = 1,
    seed: Seed = None,
    rule: Rules = None,
    limit: LimitSettings = None,
    attach: Attach = False,
    port: Port = None,
    sandbox: SandboxChoice = None,
    build_network: BuildNetwork = None,
    param: Params = None,
) -> None:
    """Watch one casual table, trick by trick."""
    import trio

    from arena.referee.bot_player import ready_player
    from arena.referee.casual import CasualTable
    from arena.tournament.lifecycle import new_secret
    from arena.tournament.plan import RunOptions

    options = RunOptions(
        seed=seed,
        rules=settings(rule, "--rule"),
        limits=settings(limit, "--limit"),
        sandbox=sandbox,
        build_network=build_network,
    )
    bots = bots or []
    attached = ["attached"] if attach else []
    seats = 4 - len(attached)
    if len(bots) > seats:
        raise ArenaError(f"a table seats four, not {len(bots) + len(attached)}. For more, use: arena run")
    company = [bot for bot in COMPANY if bot not in bots]
    packages = located((bots + company)[:seats], param)
    conditions = options.conditions().hiding(package.origin for package in packages).settled(warn)
    names = [package.name for package in packages] + attached
    secret = seed or new_secret()[:24]
    table = CasualTable(names, conditions.rules, secret, games)
    records: list[GameRecord] = []
    logs: list[tuple[str, str]] = []

    def finish(record: GameRecord) -> None:
        if not records:
            _show_cuts(names, table.cuts)
        records.append(record)
        _show_game(record)

    def keep_log(name: str, text: str) -> None:
        logs.append((name, text))

    async def sit_down() -> None:
        players: list[Player] = []
        for package in packages:
            players.append(await ready_player(package, conditions, partial(keep_log, package.name)))
        if attach:
            players.append(attached_player(port, conditions.rules))
        await table.play(players, conditions.limits.restarts, finish)

    trio.run(sit_down)
    if sum(record.game.contract is not Contract.PASSED_OUT for record in records) < games:
        print_status(
            "\nNobody calls, so the table breaks up. To play such deals, add: --rule all_pass=most_tricks"
        )
    for name, text in logs:
        if text:
            print_status(f"\n{name} printed:\n{indent(text.rstrip(), '  | ')}")
    print_status(f"\nFor the same cards again, add: --seed {quote(secret)}", style="dim")


def attached_player(port: int | None, rules: HouseRules) -> "Player":
    from arena.referee.attached_player import AttachedPlayer
    from arena.referee.casual import attach_token

    def invite(address: str) -> None:
        print_status(
            f"Start your bot with these in its environment:\n  ARENA_ADDRESS={address} ARENA_TOKEN={token}"
        )

    token = attach_token()
    return AttachedPlayer(
        ATTACH_PORT if port is None else port, token, rules, invite, lambda text: warn(as_sentence(text))
    )


def _show_cuts(names: list[str], cuts: list[dict[int, Card]]) -> None:
    for number, cards in enumerate(cuts):
        drawn = Text(", ").join(Text(f"{names[player]} ") + card_text(card) for player, card in cards.items())
        print_result(
            Text("A tie is cut again: " if number else "Cutting for seats; the lowest deals: ") + drawn
        )


def _show_game(record: GameRecord) -> None:
    print_result(f"\nDeal {record.board}\n", style="bold")
    for line in game_lines(record):
        line.rstrip()
        print_result(line)
        if out.is_terminal:
            time.sleep(_SECONDS_A_LINE)
