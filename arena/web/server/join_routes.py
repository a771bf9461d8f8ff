"""Where a stranger signs up."""

from pathlib import Path

import trio
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from arena.competition.entries.refusals import Closed
from arena.competition.teams.joining import Crowded, Joined, join, require_welcome
from arena.records.store import Store
from arena.web.http import json_body, text_field

_LONGEST_QUEUE = 100
_RETRY_SECONDS = 5


class JoinRoutes:
    """Sign-ups take turns in one thread, so that a flood of them leaves the others to the teams."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._turns = trio.CapacityLimiter(1)
        self.routes = [Route("/api/teams", self._sign_up, methods=["POST"])]

    async def _sign_up(self, request: Request) -> Response:
        fields = await json_body(request)
        name, contact = text_field(fields, "name"), text_field(fields, "contact")
        try:
            if self._turns.statistics().tasks_waiting >= _LONGEST_QUEUE:
                raise Crowded("too many are signing up at once. Try again in a moment.", _RETRY_SECONDS)
            joined = await trio.to_thread.run_sync(self._join, name, contact, limiter=self._turns)
        except Closed as error:
            raise HTTPException(403, str(error)) from None
        except Crowded as error:
            raise HTTPException(429, str(error), {"Retry-After": str(error.seconds)}) from None
        return JSONResponse(joined._asdict(), 201)

    def _join(self, name: str, contact: str) -> Joined:
        with Store.open(self._folder) as store:
            require_welcome(store, name, contact)
        with Store.open(self._folder, write=True) as store:
            return join(store, name, contact)
