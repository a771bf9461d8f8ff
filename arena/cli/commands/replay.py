"""`arena replay`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena.cli.console import print_json, print_result, warn
from arena.cli.display.game_text import folded, game_title, seat_text
from arena.cli.options import (
    Arm,
    Attach,
    Board,
    GameSource,
    Json,
    Leg,
    Params,
    Port,
    SandboxChoice,
    Workers,
    located,
)
from arena.errors import ArenaError
from arena.inputs.text import printable
from arena.records.record import GameRecord
from arena.records.wording import contract_words, counted, move_words, position_lines
from arena.rules import SEATS, Seat

if TYPE_CHECKING:
    from arena.bots.packaging.package import Package
    from arena.records.source import Source
    from arena.referee.conditions import PlayConditions
    from arena.referee.player import Player
    from arena.referee.replay import Replayed
    from arena.tournament.second_opinion import SecondOpinion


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
    param: Params = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Ask a bot about recorded games, and show where it chooses differently: in one board, or a whole run."""
    import trio

    from arena.cli.commands.casual import attached_player
    from arena.records.source import open_source
    from arena.referee.bot_player import ready_player
    from arena.referee.conditions import PlayConditions
    from arena.referee.replay import replay_seat
    from arena.tournament.plan import check_count
    from arena.tournament.settings import Settings

    if (bot is None) != attach:
        raise ArenaError("name the bot to ask, or else use --attach.")
    package = next(iter(located([] if bot is None else [bot], param)), None)
    check_count("workers", workers)
    with open_source(source) as opened:
        name = opened.bot_named(player) if player else None
        stored = PlayConditions() if opened.store is None else Settings.of(opened.store).conditions
        limits, private = stored.limits, source if opened.store is None else opened.store.folder
        conditions = PlayConditions(
            limits=limits, sandbox=sandbox or "auto", build_network=stored.build_network
        ).hiding([private])
        games = list(islice(opened.games(), 2)) if board is None else opened.board(board, leg, arm)
        if package:
            conditions = conditions.settled(warn)
        if package and (as_json or (board is None and len(games) != 1)):
            seats = partial(_all_seats, opened, board, leg, arm, seat)
            own_names = () if seat else (package.name, f"{package.name} (new)")
            name = name or next((own for own in own_names if any(seats(own))), None)
            opinion = _second_opinion(package, partial(seats, name), conditions, workers)
            if as_json:
                print_json(opinion.as_json())
            else:
                from arena.cli.display.opinion_text import show_opinion

                show_opinion(opinion, source, [bot or "", *(f"--param={text}" for text in param or [])])
            return
    if as_json or (board is None and len(games) != 1):
        raise ArenaError(
            f"with --attach, choose a game with --board and leave out --json. To find one: "
            f"arena show {quote(str(source))}"
        )
    chosen = _seats_to_replay(games, seat, name or (package.name if package and not seat else None))

    def try_again(cause: str) -> None:
        warn(f"The bot is gone: {cause}. It can attach again, and go on from the same decision.")

    async def ask_again() -> None:
        logs: list[str] = []
        for rules, seats in groupby(chosen, key=lambda choice: choice[0].game.rules):
            if package:
                untimed = replace(conditions, rules=rules, is_timed=False)
                asked: Player = await ready_player(package, untimed, logs.append)
            else:
                asked = attached_player(port, rules)
            for record, place in seats:
                replayed = await replay_seat(
                    record, place, asked, limits.restarts if attach else 0, try_again
                )
                _show_replay(record, place, replayed)
                if logs and (printed := logs.pop().rstrip()):
                    print_result("It printed:\n  | " + printed.replace("\n", "\n  | ") + "\n", "dim")

    trio.run(ask_again)


def _all_seats(
    source: "Source", board: int | None, leg: int | None, arm: int | None, seat: str | None, name: str | None
) -> Iterator[tuple[GameRecord, Seat]]:
    for record in source.games(board):
        if leg in (None, record.leg) and arm in (None, record.arm):
            for place in SEATS:
                if seat in (None, str(place)) and name in (None, *record.players[place : place + 1]):
                    yield record, place


def _second_opinion(
    package: "Package",
    read_seats: Callable[[], Iterator[tuple[GameRecord, Seat]]],
    conditions: "PlayConditions",
    workers: int | None,
) -> "SecondOpinion":
    from arena.cli.display.progress import Meter
    from arena.tournament.second_opinion import SecondOpinion
    from arena.workers.pools import Machines, open_pool
    from arena.workers.startup_check import require_ready

    if not (total := sum(1 for _ in read_seats())):
        raise ArenaError("no recorded game fits, so there is nothing to replay.")
    opinion, untimed = SecondOpinion(package), replace(conditions, is_timed=False)
    with open_pool(Machines(workers), warn) as pool, Meter("hands") as meter:
        require_ready([package], conditions, pool)
        meter.restart(0, total)
        for rules, seats in groupby(read_seats(), key=lambda seated: seated[0].game.rules):
            opinion.gather(seats, replace(untimed, rules=rules), pool, meter.update)
    return opinion


def _seats_to_replay(
    games: list[GameRecord], seat: str | None, name: str | None
) -> list[tuple[GameRecord, Seat]]:
    chosen = [
        (record, place)
        for record in games
        for place in SEATS
        if seat in (None, str(place)) and (name in record.players[place : place + 1] if name else seat)
    ]
    if not chosen:
        absent = f"'{name}' did not sit there. " if name else ""
        players = ", ".join(sorted({player for record in games for player in record.players}))
        by_name = f", or with --as one of these players: {players}" if players else ""
        raise ArenaError(printable(f"{absent}Choose a seat with --seat{by_name}."))
    return chosen


def _show_replay(record: GameRecord, seat: Seat, replayed: "list[Replayed]") -> None:
    print_result(
        f"{game_title(record)}, as {seat_text(record, seat)}: {contract_words(record.game)}\n", "bold"
    )
    for entry in replayed:
        if entry.differs:
            _show_difference(entry)
    answered = [entry for entry in replayed if not entry.has_failed]
    changed = sum(entry.differs for entry in answered)
    ending = "" if len(answered) == len(replayed) else ", and then fails"
    print_result(f"It chooses differently in {changed} of {counted(len(answered), 'decision')}{ending}.\n")


def _show_difference(entry: "Replayed") -> None:
    view, answer = entry.view, entry.answer
    then = move_words(entry.recorded) + ", by the stand-in" * entry.was_stand_in
    now = answer.problem if answer.move is None else move_words(answer.move)
    if answer.move is not None and not any(answer.move is move for move in view.legal):
        now += ", which is illegal"
    lines = [(line, "") for line in position_lines(view)]
    for label, choice, note, style in (
        ("Recorded:", then, entry.recorded_note, ""),
        ("Now:", now, answer.note, "bold"),
    ):
        lines.append((f"{label:13}{choice}" + (f" ({note})" if note else ""), style))
    for line, style in lines:
        print_result("\n".join(folded(f"  {printable(line)}", 15)), style)
    print_result()
