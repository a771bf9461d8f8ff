"""`arena replay`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena.cli.console import print_json, print_result, print_status, warn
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
    from arena.replay_summary import ReplaySummary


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
    packages = located([] if bot is None else [bot], param)
    package = packages[0] if packages else None
    check_count("workers", workers)
    with open_source(source) as opened:
        name = opened.bot_named(player) if player else None
        stored = PlayConditions() if opened.store is None else Settings.of(opened.store).conditions
        limits = stored.limits
        private = source if opened.store is None else opened.store.folder
        conditions = PlayConditions(
            limits=limits, sandbox=sandbox or "auto", build_network=stored.build_network
        ).hiding([private])
        games = list(islice(opened.games(), 2)) if board is None else opened.board(board, leg, arm)
        is_whole_run = board is None and len(games) != 1
        if attach and (as_json or is_whole_run):
            raise ArenaError(
                f"with --attach, choose a game with --board and leave out --json. To find one: "
                f"arena show {quote(str(source))}"
            )
        if is_whole_run:
            wanted = _Seats(lambda: _games_of(opened, leg, arm), seat, name)
        else:
            wanted = _Seats(lambda: games, seat, name)
        chosen = _choose_seats(wanted, package)
        if package:
            conditions = conditions.settled(warn)
        if package and (as_json or is_whole_run):
            summary = _summarise(package, chosen, conditions, workers)
            if as_json:
                print_json(summary.as_json())
            else:
                from arena.cli.display.replay_summary_text import show_summary

                show_summary(summary, source, [bot or "", *(f"--param={text}" for text in param or [])])
            return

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
                printed = logs.pop().rstrip() if logs else ""
                if printed:
                    print_result("It printed:\n  | " + printed.replace("\n", "\n  | ") + "\n", "dim")

    trio.run(ask_again)


@dataclass(frozen=True)
class _Seats:
    """Some seats of some games. They are read afresh each time, since a whole run may not fit in memory."""

    read_games: Callable[[], Iterable[GameRecord]]
    seat: str | None
    player: str | None

    def __iter__(self) -> Iterator[tuple[GameRecord, Seat]]:
        for record in self.read_games():
            for place in SEATS:
                sitter = record.players[place] if record.players else None
                if self.seat in (None, str(place)) and self.player in (None, sitter):
                    yield record, place


def _games_of(source: "Source", leg: int | None, arm: int | None) -> Iterator[GameRecord]:
    for record in source.games():
        if leg in (None, record.leg) and arm in (None, record.arm):
            yield record


def _choose_seats(wanted: _Seats, package: "Package | None") -> _Seats:
    """The seats that were asked for. If none were, the bot's own, or all of them if it had none."""
    if not any(wanted.read_games()):
        raise ArenaError("no recorded game fits, so there is nothing to replay.")
    if wanted.seat or wanted.player:
        if any(wanted):
            return wanted
    elif package:
        for name in (package.name, f"{package.name} (new)"):
            own = replace(wanted, player=name)
            if any(own):
                return own
        print_status(
            f"{package.name} did not sit there, so it is asked about every seat. "
            "To choose, add --as or --seat."
        )
        return wanted
    absent = f"'{wanted.player}' did not sit there. " if wanted.player else ""
    players = ", ".join(sorted({player for record in wanted.read_games() for player in record.players}))
    by_name = f", or with --as one of these players: {players}" if players else ""
    raise ArenaError(printable(f"{absent}Choose a seat with --seat{by_name}."))


def _summarise(
    package: "Package", chosen: _Seats, conditions: "PlayConditions", workers: int | None
) -> "ReplaySummary":
    from arena.cli.display.progress import Meter
    from arena.replay_summary import ReplaySummary
    from arena.workers.pools import Machines, open_pool
    from arena.workers.startup_check import require_ready

    total = sum(1 for _ in chosen)
    summary = ReplaySummary(package)
    untimed = replace(conditions, is_timed=False)
    with open_pool(Machines(workers), warn) as pool, Meter("hands") as meter:
        require_ready([package], conditions, pool)
        meter.restart(0, total)
        for rules, seats in groupby(chosen, key=lambda seated: seated[0].game.rules):
            summary.gather(seats, replace(untimed, rules=rules), pool, meter.update)
    return summary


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
    then = move_words(entry.recorded)
    if entry.was_stand_in:
        then += ", by the stand-in"
    now = answer.problem if answer.move is None else move_words(answer.move)
    if entry.is_illegal:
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
