"""Puts the routes together: a whole competition, or just a card table."""

import socket
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import trio
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena.bots.packaging.locate import SAMPLE_BOTS, sample_bot
from arena.bots.packaging.package import Package
from arena.competition.play.regulations import Regulations
from arena.competition.runner import CompetitionRunner
from arena.records.store import Store
from arena.records.store.teams import Teams
from arena.referee.conditions import PlayConditions, SandboxMode
from arena.tournament.folder import package_of
from arena.tournament.runner import Observer
from arena.tournament.settings import Settings
from arena.web.card_table.room import CardRoom, Offer
from arena.web.http import serve_routes
from arena.web.server.health import HealthRoutes
from arena.web.server.heap import share_one_heap
from arena.web.server.join_routes import JoinRoutes
from arena.web.server.moderator_routes import ModeratorRoutes
from arena.web.server.public_routes import PublicRoutes
from arena.web.server.start.routes import StartRoutes
from arena.web.server.team_routes import TeamRoutes
from arena.web.site.pages import render
from arena.workers.pools import Machines

_TABLES_AT_HOME = 8


def _house_bots() -> dict[str, Callable[[], Package]]:
    return {
        name: partial(sample_bot, name)
        for name in sorted(SAMPLE_BOTS, key=lambda name: name in ("random", "scholar", "champion"))
        if name != "champion" or find_spec("numba")
    }


class CompetitionApp:
    """All of a competition's routes. Unless it `runs_entries`, it only shows what is stored."""

    def __init__(
        self,
        folder: Path,
        sandbox: SandboxMode,
        runs_entries: bool,
        runner: CompetitionRunner,
        nursery: trio.Nursery,
    ) -> None:
        self._folder = folder
        self._sandbox = sandbox
        self._runs_entries = runs_entries
        self.public = PublicRoutes(folder, runs_entries)
        self.health = HealthRoutes(folder, runner)
        self.start = StartRoutes(folder, self.public.facts)
        self.routes = [
            *self.health.routes,
            *self.start.routes,
            *self.public.routes,
            *TeamRoutes(folder, runner, self.public.report).routes,
            *JoinRoutes(folder).routes,
            *ModeratorRoutes(folder).routes,
            *CardRoom(self._offer, nursery).routes,
        ]

    def _offer(self) -> Offer:
        with Store.open(self._folder) as store:
            settings, bots = Settings.of(store), _house_bots()
            if self._runs_entries and Regulations.of(store).table_bots == "all":
                entrants, names = store.entrants(), store.names()
                for entrant in Teams(store).entries():
                    bots.setdefault(names[entrant], partial(package_of, store, entrants[entrant]))
        return Offer(bots, replace(settings.conditions, sandbox=self._sandbox), Regulations.of(store).tables)


async def serve_competition(
    folder: Path,
    listener: socket.socket,
    sandbox: SandboxMode,
    runs_entries: bool,
    machines: Machines,
    observer: Observer,
) -> None:
    """Unless it `runs_entries`, no team's code is run."""
    share_one_heap()
    runner = CompetitionRunner(folder, sandbox, machines, observer, runs_entries)
    async with trio.open_nursery() as nursery:
        try:
            app = CompetitionApp(folder, sandbox, runs_entries, runner, nursery)
            nursery.start_soon(app.public.keep_fresh, runner.report_failure)
            nursery.start_soon(app.health.keep_pulse)
            nursery.start_soon(app.start.watch_pages)
            for duty in runner.duties:
                nursery.start_soon(trio.to_thread.run_sync, duty)
            await serve_routes(app.routes, listener)
        finally:
            runner.stopping.set()
        nursery.cancel_scope.cancel()


async def serve_card_table(
    listener: socket.socket, own: Mapping[str, Callable[[], Package]], conditions: PlayConditions
) -> None:
    """`own` finds each of the author's bots. They are read again for every table."""

    async def page(request: Request) -> Response:
        name = "rules.html" if request.url.path == "/rules.html" else "play.html"
        return HTMLResponse(render(name, "Solo Whist", None, is_alone=True, rules=conditions.rules))

    bots = {**own, **{name: find for name, find in _house_bots().items() if name not in own}}
    async with trio.open_nursery() as nursery:
        room = CardRoom(lambda: Offer(bots, conditions, _TABLES_AT_HOME, is_at_home=True), nursery)
        await serve_routes(
            [*(Route(path, page) for path in ("/", "/play.html", "/rules.html")), *room.routes], listener
        )
        nursery.cancel_scope.cancel()
