"""Commands that make pages."""

import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arena.cli.commands.competition.common import open_or_make
from arena.cli.commands.competition.enrol import Blank, Column, Tokens, read_and_show
from arena.cli.commands.competition.token_file import hand_out_tokens, require_token_file
from arena.cli.console import print_result, print_status, warn
from arena.cli.options import (
    Folder,
    LimitSettings,
    Params,
    Rules,
    SandboxChoice,
    Scheduler,
    Workers,
    param_changes,
    settings,
)

if TYPE_CHECKING:
    from arena.bots.packaging.package import Package

WebPort = Annotated[
    int, typer.Option(metavar="N", min=0, max=65_535, help="The port; 0 for any that is free.")
]
_LOOPBACK = "127.0.0.1"
_log = logging.getLogger(__name__)


def publish(
    folder: Folder,
    out: Annotated[Path | None, typer.Option(metavar="SITE", help="DIR/site by default.")] = None,
    notes: Annotated[
        bool, typer.Option("--notes", help="Include bots' notes and metrics, for anyone to read.")
    ] = False,
    table: Annotated[
        Literal["final"] | None, typer.Option(help="Publish a competition's final alone, as an archive.")
    ] = None,
) -> None:
    """Write the results as a site, with a replay of every game."""
    from arena.cli.display.progress import Meter
    from arena.records.store import Store
    from arena.web.site import publish

    with Store.open(folder) as store, Meter("boards") as meter:
        out = out or store.folder / "site"
        entrants = publish.narrow_to_final(store) if table else None
        meter.restart(0, store.boards_played())
        warnings = publish.publish(store, out, notes, meter.update, entrants)
    for warning in warnings:
        warn(warning)
    print_result(f"The site is at {(out / 'index.html').resolve().as_uri()}")


@contextmanager
def _as_a_service() -> Iterator[None]:
    """It keeps a log, and SIGTERM ends it with status 0, even before `serve_routes` has taken that over."""
    from arena.cli.display.server_log import printing_the_log

    was_told_to_stop = False

    def stop(*_: object) -> None:
        nonlocal was_told_to_stop
        was_told_to_stop = True
        signal.raise_signal(signal.SIGINT)

    signal.signal(signal.SIGTERM, stop)
    try:
        with printing_the_log():
            yield
    except* KeyboardInterrupt:
        if not was_told_to_stop:
            raise


@_as_a_service()
def serve(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A competition, or a new folder for one.")],
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Enrol the teams in this CSV or .xlsx file.")
    ] = None,
    column: Column = None,
    blank: Blank = None,
    tokens: Tokens = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = _LOOPBACK,
    port: WebPort = 8000,
    workers: Workers = None,
    scheduler: Scheduler = None,
    sandbox: SandboxChoice = None,
    trust_entrants: Annotated[
        bool, typer.Option("--trust-entrants", help="Take and run uploads even without a sandbox.")
    ] = False,
) -> None:
    """Run a competition: uploads, rounds, a live leaderboard, and tables for people."""
    import trio

    from arena.cli.display.enrolment import print_enrolment
    from arena.cli.display.watch import Announcer
    from arena.competition.play.regulations import Regulations
    from arena.competition.teams import enrolment
    from arena.competition.trust import declare_trust
    from arena.records.network_folders import network_warning
    from arena.records.run_lock import run_lock
    from arena.records.store.teams import Teams
    from arena.referee.conditions import PlayConditions
    from arena.tournament.plan import check_count
    from arena.tournament.settings import Settings
    from arena.web.http import listen
    from arena.web.server.app import serve_competition
    from arena.workers.pools import Machines

    check_count("workers", workers)
    settled = PlayConditions(sandbox=sandbox or "auto").settled(_log.warning).sandbox
    runs_entries = settled == "on" or trust_entrants
    if roster:
        if tokens:
            require_token_file(tokens)
        read = read_and_show(roster, column, blank)
        enrolment.check_before_making(folder, read.teams)
    listener, address = listen(host, port)
    with listener, open_or_make(folder) as store, run_lock(store.folder):
        declare_trust(store, trust_entrants)
        if roster:
            done = enrolment.enrol(store, read.teams, read.rows, partial(hand_out_tokens, tokens))
            print_enrolment(done, folder, tokens)
        warning = network_warning(store.folder)
        if warning:
            _log.warning(warning)
        if not runs_entries:
            _log.warning(
                "No uploads are taken and no rounds played. If you trust every team, add: --trust-entrants"
            )
        if Settings.of(store).conditions.limits.wait_factor is None:
            _log.warning(
                "This competition does not limit waiting, so a bot that sleeps can hold it up. To limit it: "
                f"arena competition set {quote(str(folder))} --limit wait_factor=1"
            )
        if not Teams(store).all() and Regulations.of(store).sign_up == "closed":
            _log.info(f"No teams yet. To add them: arena competition enrol {quote(str(folder))} ROSTER.csv")
        sys.stdout.flush()
        _log.info("Serving %s at %s", store.name, address)
        trio.run(
            serve_competition,
            store.folder,
            listener,
            settled,
            runs_entries,
            Machines(workers, scheduler),
            Announcer(),
        )
        _log.info("Stopped")


def sit(
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BOT...]", help="Opponents to offer, beside the sample bots."),
    ] = None,
    port: WebPort = 0,
    rule: Rules = None,
    limit: LimitSettings = None,
    sandbox: SandboxChoice = None,
    param: Params = None,
) -> None:
    """Take a seat yourself, in the browser, against three bots."""
    import trio

    from arena.bots.packaging.locate import SAMPLE_BOTS, locate_all
    from arena.bots.packaging.parameters import with_params
    from arena.referee.bot_player import ready_player
    from arena.tournament.plan import RunOptions
    from arena.web.http import listen
    from arena.web.server.app import serve_card_table

    options = RunOptions(rules=settings(rule, "--rule"), limits=settings(limit, "--limit"), sandbox=sandbox)
    bots, changes = bots or [], param_changes(param)
    named = {package.name for package in locate_all(bots)}
    bots += [name for name in SAMPLE_BOTS if name in changes and name not in named]
    packages, conditions = with_params(locate_all(bots), changes), options.conditions().settled(warn)
    for package in packages:
        trio.run(ready_player, package, conditions)
    listener, address = listen(_LOOPBACK, port)
    print_status(f"Your seat is at {address}", style="bold")
    own = {bot.name: partial(_as_it_is_now, text, bot) for bot, text in zip(packages, bots, strict=True)}
    trio.run(serve_card_table, listener, own, conditions)


def _as_it_is_now(text: str, before: "Package") -> "Package":
    from arena.bots.packaging.locate import locate
    from arena.bots.packaging.parameters import changed

    return changed(locate(text), before.changes)
