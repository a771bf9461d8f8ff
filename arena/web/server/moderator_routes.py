"""What a moderator can see and do with their token. They see only the fields that are named here."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import trio
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from arena.competition import notices
from arena.competition.deadlines import time_code
from arena.competition.health.problems import ADVICE
from arena.competition.health.status import competition_status
from arena.competition.moderators import NoModerator, TooLate, moderating, require_moderator, why_too_late
from arena.competition.outcome import Outcome
from arena.competition.teams import changes, joining
from arena.competition.teams.status import team_statuses
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.teams import Teams
from arena.web.http import bearer_token, json_body, text_field

_T = TypeVar("_T")
_Fields = dict[str, Any]
_MAX_BYTES = 1_000_000  # enough to name every team


def _approve(store: Store, fields: _Fields, by: str) -> Outcome:
    return joining.approve(store, text_field(fields, "team"), by)


def _turn_away(store: Store, fields: _Fields, by: str) -> Outcome:
    names = fields.get("teams")
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ArenaError('the request must have "teams", as a list of names.')
    return joining.turn_away(store, names, by)


def _withdraw(store: Store, fields: _Fields, by: str) -> Outcome:
    return changes.withdraw(store, text_field(fields, "team"), by)


def _new_token(store: Store, fields: _Fields, by: str) -> str:
    return changes.replace_token(store, text_field(fields, "team"), by)


def _rename(store: Store, fields: _Fields, by: str) -> Outcome:
    return changes.rename(store, text_field(fields, "team"), text_field(fields, "name"), by)


def _announce(store: Store, fields: _Fields, by: str) -> Outcome:
    return notices.announce(store, text_field(fields, "text"), by)


def _take_down(store: Store, fields: _Fields, by: str) -> Outcome:
    number = fields.get("number")
    if type(number) is not int:
        raise ArenaError('the request must have "number", as a whole number.')
    return notices.take_down(store, number, by)


class _Action(NamedTuple):
    carry_out: Callable[[Store, _Fields, str], Outcome | str]  # text is a token
    may_touch_a_final: bool = True


_ACTIONS = {
    "approve": _Action(_approve),
    "turn-away": _Action(_turn_away),
    "withdraw": _Action(_withdraw),
    "token": _Action(_new_token),
    "rename": _Action(_rename, may_touch_a_final=False),
    "announce": _Action(_announce, may_touch_a_final=False),
    "take-down": _Action(_take_down, may_touch_a_final=False),
}


class ModeratorRoutes:
    """The routes that need a moderator's token."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._measuring = trio.Lock()
        self.routes = [
            Route("/api/moderator", self._overview),
            Route("/api/moderator/status", self._status),
            *(
                Route(f"/api/moderator/{name}", partial(self._act, action), methods=["POST"])
                for name, action in _ACTIONS.items()
            ),
        ]

    async def _as_moderator(self, request: Request, act: Callable[[Store], _T], write: bool = False) -> _T:
        def in_thread() -> _T:
            with Store.open(self._folder, write) as store:
                require_moderator(store, bearer_token(request))
                return act(store)

        try:
            return await trio.to_thread.run_sync(in_thread)
        except NoModerator as error:
            raise HTTPException(401, str(error), {"WWW-Authenticate": "Bearer"}) from None
        except TooLate as error:
            raise HTTPException(403, str(error)) from None

    async def _overview(self, request: Request) -> Response:
        return JSONResponse(await self._as_moderator(request, partial(_overview, bearer_token(request))))

    async def _status(self, request: Request) -> Response:
        await self._as_moderator(request, lambda store: None)  # strangers do not get to queue
        async with self._measuring:
            status = await self._as_moderator(request, competition_status)
        return JSONResponse(status.as_json() | {"advice": [ADVICE[problem] for problem in status.problems]})

    async def _act(self, action: _Action, request: Request) -> Response:
        await self._as_moderator(request, lambda store: None)  # a stranger's body is not read
        fields = await json_body(request, _MAX_BYTES)

        def act(store: Store) -> Outcome | str:
            with moderating(store, bearer_token(request), action.may_touch_a_final) as by:
                return action.carry_out(store, fields, by)

        result = await self._as_moderator(request, act, write=True)
        return JSONResponse({"token": result} if isinstance(result, str) else asdict(result))


def _overview(token: str, store: Store) -> _Fields:
    teams = Teams(store)
    newcomers = {team.id for team in teams.newcomers()}
    return {
        "name": require_moderator(store, token).name,
        "refusal": why_too_late(store),
        "notices": notices.notices_of(store),
        "teams": [
            {
                "name": status.team.name,
                "status": status.state,
                "contact": status.team.contact,
                "joined": time_code(status.team.joined),
                "may_be_turned_away": status.team.id in newcomers,
            }
            for status in team_statuses(store, teams.all())
        ],
    }
