"""Casual tables at which a person plays three bots, through the same referee."""

import re
import secrets
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import trio
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from arena.bots.packaging.package import Package
from arena.errors import ArenaError, suggest
from arena.referee.bot_player import ready_player
from arena.referee.casual import MAX_REDEALS, CasualTable
from arena.referee.conditions import PlayConditions
from arena.rules import Call, Contract, HouseRules
from arena.rules.calls import TERMS
from arena.rules.settlement import declarer_score
from arena.tournament.lifecycle import new_secret
from arena.web.card_table.opponent import Opponent
from arena.web.card_table.person import Person, StaleTurn
from arena.web.http import json_body, unless_client_leaves

_CONTRACTS = {call: Contract(max(call, Call.ACCEPT)) for call in Call if call is not Call.PASS}
_GAMES = 1_000
# A table is cleared after the first. After the second it may be given to somebody who is waiting.
_ABANDONED_SECONDS = 30 * 60
_IDLE_SECONDS = 2 * 60
_CLOSED_TABLES_KEPT = 200


@dataclass(frozen=True)
class Offer:
    """What the room has just now."""

    bots: Mapping[str, Callable[[], Package]]
    conditions: PlayConditions
    tables: int
    is_at_home: bool = False  # the person is the bots' author, and may see what they print and note


@dataclass
class _Seat:
    person: Person
    why_closed: str | None = None
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)
    about: dict[str, Any] = field(default_factory=dict)


class CardRoom:
    """The routes by which a person sits down at a table, moves and leaves."""

    def __init__(self, offer: Callable[[], Offer], nursery: trio.Nursery) -> None:
        self._offer = offer
        self._nursery = nursery
        self._seats: dict[str, _Seat] = {}
        self._closed: dict[str, _Seat] = {}
        self.routes = [
            Route("/api/tables", self._choices),
            Route("/api/tables", self._sit_down, methods=["POST"]),
            Route("/api/tables/{id}", self._turn, methods=["GET", "POST"]),
            Route("/api/tables/{id}/activity", self._activity),
            Route("/api/tables/{id}", self._leave, methods=["DELETE"]),
        ]

    async def _choices(self, request: Request) -> Response:
        return JSONResponse({"bots": list((await trio.to_thread.run_sync(self._offer)).bots)})

    async def _sit_down(self, request: Request) -> Response:
        offer = await trio.to_thread.run_sync(self._offer)
        names = (await json_body(request)).get("bots", list(offer.bots)[:3])
        if not isinstance(names, list) or len(names) != 3:
            raise ArenaError("'bots' must be a list of three names.")
        for name in map(str, names):
            if name not in offer.bots:
                raise ArenaError(f"there is no bot '{name[:100]}' here. {suggest(name[:100], offer.bots)}")
        self._make_room(offer.tables)
        table_id, seat = secrets.token_urlsafe(18), _Seat(Person(offer.is_at_home))
        self._seats[table_id] = seat
        seat.scope.deadline = trio.current_time() + _ABANDONED_SECONDS
        try:
            packages = [await trio.to_thread.run_sync(offer.bots[str(name)]) for name in names]
            conditions = offer.conditions
            bots = [await ready_player(package, conditions) for package in packages]
        except BaseException as error:
            self._seats.pop(table_id, None)
            if isinstance(error, ArenaError):  # what a team's bot printed is for that team
                raise HTTPException(
                    503, str(error) if offer.is_at_home else "one of those bots will not start."
                ) from None
            raise
        players = ["You", *map(str, names)]
        table = CasualTable(players, conditions.rules, new_secret(), _GAMES)
        seat.about = {
            "id": table_id,
            "seat": table.seated.index(0),
            "players": [players[player] for player in table.seated],
            "rules": conditions.rules._asdict(),
            "stakes": _stakes(conditions.rules),
            "byTheTrick": _by_the_trick(conditions.rules),
        }
        restarts = conditions.limits.restarts
        seat.person.opponents = [
            Opponent(bot, table.seated.index(n), restarts, seat.person.close_last_game)
            for n, bot in enumerate(bots, start=1)
        ]
        self._nursery.start_soon(self._play, table_id, seat, table, restarts)
        return await self._scenes(request, seat, None, 201)

    def _make_room(self, tables: int) -> None:
        idle_before = trio.current_time() + _ABANDONED_SECONDS - _IDLE_SECONDS
        for table_id, seat in sorted(self._seats.items(), key=lambda entry: entry[1].scope.deadline):
            if len(self._seats) >= tables and seat.scope.deadline < idle_before:
                self._close(table_id, "it stood idle for two minutes while somebody else needed it")
        if len(self._seats) >= tables:
            raise HTTPException(503, "every table is taken. Try again in a few minutes.")

    async def _play(self, table_id: str, seat: _Seat, table: CasualTable, restarts: int) -> None:
        why = f"nobody moved for {_ABANDONED_SECONDS // 60} minutes"
        try:
            with seat.scope:
                await table.play([seat.person, *seat.person.opponents], restarts, seat.person.see_ending)
                why = (
                    f"{MAX_REDEALS} deals in a row were passed out"
                    if table.games_left
                    else f"all its {_GAMES:,} games were played"
                )
        except Exception:
            traceback.print_exc()  # one table's trouble must not stop the server
            why = "the server had a fault of its own"
        finally:
            self._close(table_id, why)
            seat.person.see_table_break_up()

    def _close(self, table_id: str, why: str) -> None:
        if seat := self._seats.pop(table_id, None):
            seat.why_closed = f"that table has broken up, because {why}. Take another seat."
            seat.scope.cancel()
            self._closed = dict([*self._closed.items(), (table_id, seat)][-_CLOSED_TABLES_KEPT:])

    async def _turn(self, request: Request) -> Response:
        after = request.query_params.get("after")
        if after is not None and not re.fullmatch(r"[0-9]{1,9}", after):
            raise ArenaError("'after' must be the number of a scene.")
        seen, closed = None if after is None else int(after), self._closed.get(request.path_params["id"])
        if closed and seen is not None and request.method == "GET":  # its last settlement may be unseen
            return await self._scenes(request, closed, seen)
        seat = self._seat(request)
        seat.scope.deadline = trio.current_time() + _ABANDONED_SECONDS
        if request.method == "POST":
            body = await json_body(request)
            try:
                seat.person.move(body.get("move"), body.get("turn"))
            except StaleTurn as stale:
                raise HTTPException(409, str(stale)) from None
        return await self._scenes(request, seat, seen)

    async def _scenes(self, request: Request, seat: _Seat, seen: int | None, status: int = 200) -> Response:
        await unless_client_leaves(request, seat.person.wait)
        return JSONResponse(
            seat.about | {"scenes": seat.person.scenes_after(seen), "closed": seat.why_closed}, status
        )

    async def _activity(self, request: Request) -> Response:
        opponents = self._seat(request).person.opponents
        busy = [{"seat": bot.seat, "doing": bot.doing} for bot in opponents if bot.doing]
        return JSONResponse({"busy": busy})

    async def _leave(self, request: Request) -> Response:
        self._seat(request)
        self._close(request.path_params["id"], "you left it")
        return Response(status_code=204)

    def _seat(self, request: Request) -> _Seat:
        if closed := self._closed.get(table_id := request.path_params["id"]):
            raise HTTPException(404, closed.why_closed)
        if table_id not in self._seats:
            raise HTTPException(
                404, "that table has broken up, or the server has been restarted. Take another seat."
            )
        return self._seats[table_id]


def _by_the_trick(rules: HouseRules) -> dict[str, tuple[int, int]]:
    """For the calls to which it applies, what each trick over wins its caller, and each trick short costs."""
    prices = {}
    for call, contract in _CONTRACTS.items():
        if TERMS[contract].pays_by_the_trick:
            short, made, over = (declarer_score(contract, contract.tricks + n, rules) for n in (-1, 0, 1))
            prices[str(call)] = (over - made, -short - made)
    return prices


def _stakes(rules: HouseRules) -> dict[str, int]:
    """What each call wins its caller, if the contract is just made."""
    return {
        str(call): declarer_score(contract, contract.tricks, rules) for call, contract in _CONTRACTS.items()
    }
