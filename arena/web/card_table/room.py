"""Casual tables at which a person plays three bots, through the same referee."""

import secrets
import traceback
from collections.abc import Callable, Mapping, Sequence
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
from arena.referee.casual import CasualTable
from arena.referee.conditions import PlayConditions
from arena.referee.player import Player
from arena.rules import Call, Contract, HouseRules
from arena.rules.settlement import declarer_score
from arena.tournament.lifecycle import new_secret
from arena.web.card_table.person import Person
from arena.web.http import json_body

_GAMES = 1_000
# A table is cleared after the first. After the second it may be given to somebody who is waiting.
_ABANDONED_SECONDS = 30 * 60
_IDLE_SECONDS = 2 * 60


@dataclass(frozen=True)
class Offer:
    """What the room has just now."""

    bots: Mapping[str, Callable[[], Package]]
    conditions: PlayConditions
    tables: int


@dataclass
class _Seat:
    person: Person = field(default_factory=Person)
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)
    about: dict[str, Any] = field(default_factory=dict)


class CardRoom:
    """The routes by which a person sits down at a table, moves and leaves."""

    def __init__(self, offer: Callable[[], Offer], nursery: trio.Nursery) -> None:
        self._offer = offer
        self._nursery = nursery
        self._seats: dict[str, _Seat] = {}
        self.routes = [
            Route("/api/tables", self._choices),
            Route("/api/tables", self._sit_down, methods=["POST"]),
            Route("/api/tables/{id}", self._turn, methods=["GET", "POST"]),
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
        table_id, seat = secrets.token_urlsafe(18), _Seat()
        self._seats[table_id] = seat
        seat.scope.deadline = trio.current_time() + _ABANDONED_SECONDS
        try:
            packages = [await trio.to_thread.run_sync(offer.bots[str(name)]) for name in names]
            conditions = offer.conditions
            bots = [await ready_player(package, conditions) for package in packages]
        except BaseException as error:
            self._seats.pop(table_id, None)
            if isinstance(error, ArenaError):  # what a team's bot printed is for that team
                raise HTTPException(503, "one of those bots will not start.") from None
            raise
        players = ["You", *map(str, names)]
        table = CasualTable(players, conditions.rules, new_secret(), _GAMES)
        seat.about = {
            "id": table_id,
            "seat": table.seated.index(0),
            "players": [players[player] for player in table.seated],
            "rules": conditions.rules._asdict(),
            "stakes": _stakes(conditions.rules),
        }
        self._nursery.start_soon(self._play, table_id, seat, table, bots, conditions.limits.restarts)
        return JSONResponse(seat.about | {"scenes": await seat.person.take_scenes()}, 201)

    def _make_room(self, tables: int) -> None:
        idle_before = trio.current_time() + _ABANDONED_SECONDS - _IDLE_SECONDS
        for table_id, seat in sorted(self._seats.items(), key=lambda entry: entry[1].scope.deadline):
            if len(self._seats) >= tables and seat.scope.deadline < idle_before:
                self._seats.pop(table_id).scope.cancel()
        if len(self._seats) >= tables:
            raise HTTPException(503, "every table is taken. Try again in a few minutes.")

    async def _play(
        self, table_id: str, seat: _Seat, table: CasualTable, bots: Sequence[Player], restarts: int
    ) -> None:
        try:
            with seat.scope:
                await table.play([seat.person, *bots], restarts, seat.person.see_ending)
        except Exception:
            traceback.print_exc()  # one table's trouble must not stop the server
        finally:
            self._seats.pop(table_id, None)
            await seat.person.stop()

    async def _turn(self, request: Request) -> Response:
        seat = self._seat(request)
        seat.scope.deadline = trio.current_time() + _ABANDONED_SECONDS
        if request.method == "POST":
            seat.person.move((await json_body(request)).get("move"))
        return JSONResponse(seat.about | {"scenes": await seat.person.take_scenes()})

    async def _leave(self, request: Request) -> Response:
        self._seat(request).scope.cancel()
        del self._seats[request.path_params["id"]]
        return Response(status_code=204)

    def _seat(self, request: Request) -> _Seat:
        if request.path_params["id"] not in self._seats:
            raise HTTPException(404, "that table has broken up. Take another seat.")
        return self._seats[request.path_params["id"]]


def _stakes(rules: HouseRules) -> dict[str, int]:
    """What each call wins its caller, if the contract is just made."""
    contracts = {call: Contract(max(call, Call.ACCEPT)) for call in Call if call is not Call.PASS}
    return {
        str(call): declarer_score(contract, contract.tricks, rules) for call, contract in contracts.items()
    }
