"""Casual tables at which a person plays three bots, through the same referee."""

import re
import secrets
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import trio
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from arena.bots.packaging.package import Package
from arena.errors import ArenaError, suggest
from arena.records.record import GameRecord
from arena.referee.bot_player import ready_player
from arena.referee.casual import MAX_REDEALS, CasualTable
from arena.referee.conditions import PlayConditions
from arena.tournament.lifecycle import new_secret
from arena.web.card_table.opponent import Opponent
from arena.web.card_table.person import Person, Scene, StaleTurn
from arena.web.card_table.prices import by_the_trick, stakes
from arena.web.http import json_body, unless_client_leaves

_GAMES = 1_000
# A table is cleared after the first. After the second it may be given to somebody who is waiting.
_ABANDONED_SECONDS = 30 * 60
_IDLE_SECONDS = 2 * 60
_CLOSED_TABLES_KEPT = 200
# Whoever has a request's key can have its table, so a key must be too long to guess.
_SHORTEST_KEY = 16


@dataclass(frozen=True)
class Offer:
    """What the room has just now."""

    bots: Mapping[str, Callable[[], Package]]
    conditions: PlayConditions
    tables: int
    is_at_home: bool = False  # the person is the bots' author, and may see what they print and note


class _Booking(NamedTuple):
    """A request for a table. One that equals an earlier one is that request over again."""

    key: str
    bots: tuple[str, ...]


@dataclass
class _Seat:
    person: Person
    booking: _Booking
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
        self._booking_locks = WeakValueDictionary[_Booking, trio.Lock]()
        self.routes = [
            Route("/api/tables", self._choices),
            Route("/api/tables", self._sit_down, methods=["POST"]),
            Route("/api/tables/{id}", self._look),
            Route("/api/tables/{id}", self._move, methods=["POST"]),
            Route("/api/tables/{id}/activity", self._activity),
            Route("/api/tables/{id}", self._leave, methods=["DELETE"]),
        ]

    async def _choices(self, request: Request) -> Response:
        offer = await trio.to_thread.run_sync(self._offer)
        return JSONResponse({"bots": list(offer.bots), "tables": offer.tables})

    async def _sit_down(self, request: Request) -> Response:
        offer = await trio.to_thread.run_sync(self._offer)
        if not offer.tables:
            raise HTTPException(503, "the organiser has closed the card table.")
        booking = await _read_booking(request, offer)
        # A repeat may come while the bots are still starting.
        async with self._booking_locks.setdefault(booking, trio.Lock()):
            seat = next((seat for seat in self._seats.values() if seat.booking == booking), None)
            if seat is None:
                seat = await self._open_table(booking, offer)
        await unless_client_leaves(request, seat.person.wait)
        return _table_with(seat, seat.person.scenes_since_move(), 201)

    async def _open_table(self, booking: _Booking, offer: Offer) -> _Seat:
        self._make_room(offer.tables)
        table_id, seat = secrets.token_urlsafe(18), _Seat(Person(offer.is_at_home), booking)
        self._seats[table_id] = seat
        seat.scope.deadline = trio.current_time() + _ABANDONED_SECONDS
        try:
            packages = [await trio.to_thread.run_sync(offer.bots[name]) for name in booking.bots]
            conditions = offer.conditions
            bots = [await ready_player(package, conditions) for package in packages]
        except BaseException as error:
            self._seats.pop(table_id, None)
            if isinstance(error, ArenaError):  # what a team's bot printed is for that team
                raise HTTPException(
                    503, str(error) if offer.is_at_home else "one of those bots will not start."
                ) from None
            raise
        players = ["You", *booking.bots]
        table = CasualTable(players, conditions.rules, new_secret(), _GAMES)
        seat.about = {
            "id": table_id,
            "seat": table.seated.index(0),
            "players": [players[player] for player in table.seated],
            "rules": conditions.rules._asdict(),
            "stakes": stakes(conditions.rules),
            "byTheTrick": by_the_trick(conditions.rules),
        }
        restarts = conditions.limits.restarts
        seat.person.opponents = [
            Opponent(bot, table.seated.index(n), restarts, seat.person.close_last_game)
            for n, bot in enumerate(bots, start=1)
        ]
        self._nursery.start_soon(self._play, table_id, seat, table, restarts)
        return seat

    def _make_room(self, tables: int) -> None:
        idle_before = trio.current_time() + _ABANDONED_SECONDS - _IDLE_SECONDS
        for table_id, seat in sorted(self._seats.items(), key=lambda entry: entry[1].scope.deadline):
            if len(self._seats) >= tables and seat.scope.deadline < idle_before:
                self._close(table_id, "it stood idle for two minutes while somebody else needed it")
        if len(self._seats) >= tables:
            raise HTTPException(503, "every table is taken. Try again in a few minutes.")

    async def _play(self, table_id: str, seat: _Seat, table: CasualTable, restarts: int) -> None:
        def end_game(record: GameRecord) -> None:
            seat.person.see_ending(record)
            for opponent in seat.person.opponents:
                opponent.hear_ending(table.ending_for(opponent.seat, record))

        why = f"nobody moved for {_ABANDONED_SECONDS // 60} minutes"
        try:
            with seat.scope:
                await table.play([seat.person, *seat.person.opponents], restarts, end_game)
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

    async def _look(self, request: Request) -> Response:
        seen = _last_seen(request)
        seat = self._closed.get(request.path_params["id"])
        if seat is None or seen is None:  # a closed table is shown, since its last settlement may be unseen
            seat = self._seat(request)
            seat.scope.deadline = trio.current_time() + _ABANDONED_SECONDS
        await unless_client_leaves(request, seat.person.wait)
        return _table_with(seat, seat.person.scenes_after(seen))

    async def _move(self, request: Request) -> Response:
        seen = _last_seen(request)
        seat = self._closed.get(request.path_params["id"]) or self._seat(request)
        body = await json_body(request)
        move, turn = body.get("move"), body.get("turn")
        if not seat.person.has_just_made(move, turn):
            if seat.why_closed:
                raise HTTPException(404, seat.why_closed)
            seat.scope.deadline = trio.current_time() + _ABANDONED_SECONDS
            try:
                seat.person.move(move, turn)
            except StaleTurn as stale:
                raise HTTPException(409, str(stale)) from None
        await unless_client_leaves(request, seat.person.wait)
        if seen is None and turn is not None:
            return _table_with(seat, seat.person.scenes_since_move())
        return _table_with(seat, seat.person.scenes_after(seen))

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


async def _read_booking(request: Request, offer: Offer) -> _Booking:
    key = request.headers.get("idempotency-key") or secrets.token_urlsafe(_SHORTEST_KEY)
    if len(key) < _SHORTEST_KEY:
        raise ArenaError(f"the Idempotency-Key must be at least {_SHORTEST_KEY} random characters.")
    names = (await json_body(request)).get("bots", list(offer.bots)[:3])
    if not isinstance(names, list) or len(names) != 3:
        raise ArenaError("'bots' must be a list of three names.")
    for name in map(str, names):
        if name not in offer.bots:
            raise ArenaError(f"there is no bot '{name[:100]}' here. {suggest(name[:100], offer.bots)}")
    return _Booking(key, tuple(map(str, names)))


def _last_seen(request: Request) -> int | None:
    after = request.query_params.get("after")
    if after is None:
        return None
    if not re.fullmatch(r"[0-9]{1,9}", after):
        raise ArenaError("'after' must be the number of a scene.")
    return int(after)


def _table_with(seat: _Seat, scenes: list[Scene], status: int = 200) -> Response:
    return JSONResponse(seat.about | {"scenes": scenes, "closed": seat.why_closed}, status)
