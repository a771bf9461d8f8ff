"""The pages and facts that anyone may read.

The leaderboard is rendered when the store changes, not when it is asked for, so readers cost next to nothing.
"""

import gc
import hashlib
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import trio
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response, StreamingResponse
from starlette.routing import Route

from arena import __version__
from arena.analysis.stats import StatsBook
from arena.analysis.tallies import RunningTallies
from arena.bots.packaging.manifest import MAX_NAME_LENGTH
from arena.bots.packaging.python_environment import environment_words, python_environment
from arena.competition.deadlines import time_code, time_words
from arena.competition.notices import notices_of
from arena.competition.play.final import rule_of_final, start_of_final
from arena.competition.play.phases import current_final, deadline_has_passed, has_closed, results_are_final
from arena.competition.play.regulations import Regulations
from arena.competition.teams.joining import MAX_CONTACT_LENGTH
from arena.records.formats.jsonl import as_json
from arena.records.record import GameRecord
from arena.records.store import Round, Store
from arena.records.store.games import stored_games
from arena.records.store.teams import Teams
from arena.results import run_of
from arena.tournament.settings import Settings
from arena.web import public
from arena.web.site.organisers_pages import read_pages
from arena.web.site.pages import Report, render
from arena.web.site.replay_data import BOARDS_IN_A_FILE, boards_script

_T = TypeVar("_T")
# A released client refuses a limit that it does not know, so these are given apart.
_NEWER_LIMITS = ("wait_factor", "worker_mib")
_POLL_SECONDS = 0.5
_BOTS_IN_A_PIECE = 50
# Working out the leaderboard or the statistics may take up to one part in this many of the server's time.
_REST_MULTIPLE = 10


def competition_facts(store: Store, takes_uploads: bool, with_offers: bool = False) -> dict[str, Any]:
    settings, rounds = Settings.of(store), store.rounds()
    regulations, conditions = Regulations.of(store), settings.conditions
    deadline = regulations.deadline
    playing = rounds[-1] if rounds and not store.has_ended(rounds[-1]) else None
    provisional = [round_ for round_ in rounds if not round_.stage]
    final_starts = None if current_final(store) or results_are_final(store) else start_of_final(store)
    limits = asdict(conditions.limits)
    more_limits = {key: limits.pop(key) for key in _NEWER_LIMITS}
    facts = {
        "name": store.name,
        "arena_version": __version__,
        "rules": store.rules._asdict(),
        "limits": limits,
        "more_limits": more_limits,
        "build_network": conditions.build_network,
        "regulations": regulations.in_force(),
        "deadline": time_code(deadline),
        "deadline_words": deadline and time_words(deadline),
        "deadline_has_passed": deadline_has_passed(store),
        "has_closed": has_closed(store),
        "takes_uploads": takes_uploads,
        "teams": [team.name for team in Teams(store).all() if team.takes_part],
        "rounds_finished": sum(round_.is_revealed for round_ in provisional),
        "in_play": playing
        and {
            "round": playing.id,
            "number": None if playing.stage else len(provisional),
            "stage": playing.stage,
            "boards": len(playing.boards),
            "played": _boards_played(store, playing),
        },
        "is_final": results_are_final(store),
        "final_starts": time_code(final_starts),
        "final_starts_words": final_starts and time_words(final_starts),
        "final_rule": rule_of_final(regulations),
        "notices": notices_of(store),
        "pages": read_pages(store.folder).titles,
        "offers": python_environment(conditions.hides_samples) if with_offers else None,
    }
    return dict(public.COMPETITION.of(facts))


def _boards_played(store: Store, round_: Round) -> int:
    """In a gauntlet, it is the mean of the entrants'."""
    if round_.companions:
        return sum(store.boards_by_arm(round_).values()) // len(round_.entrants)
    return store.boards_played(round_)


class _Snapshot:
    def __init__(self, store: Store, facts: dict[str, Any], state: object) -> None:
        self.state = state
        self.facts = facts
        self.report = Report(run_of(store), facts)
        self.others: dict[str, tuple[str, str]] = {}  # each earlier table's page and JSON, once asked for
        self.front_page = self.report.front_page({}).encode()
        self.standings = self.report.standings_json().encode()
        self.tag = f'"{hashlib.sha256(self.front_page + self.standings).hexdigest()[:20]}"'


class PublicRoutes:
    """The routes that need no token.

    Only stored games are ever read, and a board is stored only once all its games are over.
    """

    def __init__(self, folder: Path, takes_uploads: bool) -> None:
        self._folder = folder
        self._takes_uploads = takes_uploads
        self._snapshot: _Snapshot | None = None
        self._stats: StatsBook | None = None
        self._tallies = RunningTallies()
        self._stats_are_fresh_until = 0.0
        self._stats_lock = trio.Lock()
        self._readers = trio.CapacityLimiter(2)
        self._refresh()
        self.routes = [
            *(Route(path, self._front_page) for path in ("/", "/index.html")),
            Route("/bots/{id:int}.html", self._bot_page),
            Route("/replay.html", self._replay_page),
            Route("/rules.html", self._rules_page),
            *(Route(f"/{page}.html", self._plain_page) for page in ("team", "play", "join", "moderate")),
            Route("/boards/{number:int}.js", self._boards_script),
            Route("/api/competition", self._competition),
            Route("/api/standings", self._standings),
            Route("/api/standings/{table}", self._other_table),
            Route("/tables/{table}.html", self._other_table),
            Route("/api/stats", self._all_stats),
            Route("/api/boards/{number:int}", self._board),
            Route("/{page:path}.html", self._missing_page),
        ]

    @property
    def _now(self) -> _Snapshot:
        assert self._snapshot is not None
        return self._snapshot

    def report(self) -> Report:
        return self._now.report

    def facts(self) -> dict[str, Any]:
        return self._now.facts

    async def keep_fresh(self, notice: Callable[[str], None]) -> None:
        while True:
            began = time.monotonic()
            try:
                await trio.to_thread.run_sync(self._refresh)
            except Exception as error:  # an old leaderboard is better than a competition that has stopped
                notice(f"The leaderboard is not being brought up to date: {error}")
                await trio.sleep(60)
            await trio.sleep(max(_POLL_SECONDS, _REST_MULTIPLE * (time.monotonic() - began)))

    def _refresh(self) -> None:
        with Store.open(self._folder) as store:
            facts = competition_facts(store, self._takes_uploads)
            public.withhold_boards(store)
            state = (
                facts,
                store.boards_played(),
                store.entrants(),
                store.rounds(),
                store.absences(),
                Teams(store).entries(),
            )
            if self._snapshot is None or self._snapshot.state != state:
                self._snapshot = _Snapshot(store, facts, state)
                gc.collect()  # a rendered page leaves a cycle, which would keep several old tables alive

    async def _read(self, read: Callable[[Store], _T]) -> _T:
        def in_thread() -> _T:
            with Store.open(self._folder) as store:
                public.withhold_boards(store)
                return read(store)

        return await trio.to_thread.run_sync(in_thread, limiter=self._readers)

    def _unless_seen(self, request: Request, body: bytes, media_type: str) -> Response:
        headers = {"etag": self._now.tag}
        if request.headers.get("if-none-match", "").removeprefix("W/") == self._now.tag:
            return Response(status_code=304, headers=headers)
        return Response(body, headers=headers, media_type=media_type)

    async def _front_page(self, request: Request) -> Response:
        return self._unless_seen(request, self._now.front_page, "text/html")

    async def _standings(self, request: Request) -> Response:
        return self._unless_seen(request, self._now.standings, "application/json")

    async def _other_table(self, request: Request) -> Response:
        now, name = self._now, request.path_params["table"]

        def write_out(store: Store) -> tuple[str, str]:
            report = Report(run_of(store).other_tables().get(name) or run_of(store), now.facts)
            return report.table_page(), report.standings_json()

        is_page = request.url.path.endswith(".html")
        if name == now.report.standings.table:
            return RedirectResponse("../index.html") if is_page else await self._standings(request)
        if name not in now.report.other_tables:
            if is_page:
                return await self._missing_page(request)
            raise HTTPException(404, "there is no such table.")
        async with self._stats_lock:
            if name not in now.others:
                now.others[name] = await self._read(write_out)
        page, as_json = now.others[name]
        return HTMLResponse(page) if is_page else Response(as_json, media_type="application/json")

    async def _missing_page(self, request: Request) -> Response:
        root = "../" * (request.url.path.count("/") - 1)
        return HTMLResponse(render("missing.html", self._now.facts["name"], self._now.facts, root), 404)

    async def _competition(self, request: Request) -> Response:
        def find() -> dict[str, Any]:
            with Store.open(self._folder) as store:  # it counts the boards that are withheld, too
                return competition_facts(store, self._takes_uploads, with_offers=True)

        return JSONResponse(await trio.to_thread.run_sync(find, limiter=self._readers))

    async def _replay_page(self, request: Request) -> Response:
        return HTMLResponse(self._now.report.replay_page())

    async def _rules_page(self, request: Request) -> Response:
        return HTMLResponse(self._now.report.rules_page())

    async def _plain_page(self, request: Request) -> Response:
        return HTMLResponse(
            render(
                request.url.path.rpartition("/")[2],
                self._now.facts["name"],
                self._now.facts,
                offers=environment_words(python_environment()),
                longest_name=MAX_NAME_LENGTH,
                longest_contact=MAX_CONTACT_LENGTH,
            )
        )

    async def _bot_page(self, request: Request) -> Response:
        report = self._now.report
        for name, entrant in report.ids.items():
            if entrant == request.path_params["id"]:
                return HTMLResponse(report.bot_page(name, await self._recent_stats()))
        return await self._missing_page(request)

    async def _all_stats(self, request: Request) -> Response:
        return StreamingResponse(_in_pieces(await self._recent_stats()), media_type="application/json")

    async def _recent_stats(self) -> StatsBook:
        async with self._stats_lock:
            is_old = self._stats is None or self._stats.boards != self._now.report.standings.boards
            if self._stats is None or (is_old and time.monotonic() > self._stats_are_fresh_until):
                began = time.monotonic()
                self._stats = await self._read(lambda store: StatsBook(store, running=self._tallies))
                self._stats_are_fresh_until = began + _REST_MULTIPLE * (time.monotonic() - began)
            return self._stats

    async def _boards_script(self, request: Request) -> Response:
        first = request.path_params["number"] * BOARDS_IN_A_FILE + 1
        script = await self._read(lambda store: boards_script(_games(store, first, BOARDS_IN_A_FILE)))
        return Response(script, media_type="text/javascript")

    async def _board(self, request: Request) -> Response:
        games = await self._read(lambda store: _games(store, request.path_params["number"], 1))
        if not games:
            raise HTTPException(404, "that board has not been played.")
        return JSONResponse({"games": [as_json(game) for game in games]})


def _in_pieces(stats: StatsBook) -> Iterator[str]:
    """Thousands of versions make a long answer, which is never held whole."""
    yield '{"bots": ['
    entrants = list(stats.names)
    for start in range(0, len(entrants), _BOTS_IN_A_PIECE):
        piece = ", ".join(
            json.dumps(public.BOT_STATS.of(stats.bot(id_).as_json()))
            for id_ in entrants[start : start + _BOTS_IN_A_PIECE]
        )
        yield f", {piece}" if start else piece
    yield "]}"


def _games(store: Store, first: int, boards: int) -> list[GameRecord]:
    return [public.as_seen_by(game, ()) for game in stored_games(store, range(first, first + boards))]
