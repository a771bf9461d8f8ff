"""`/api/health`, and the task that keeps the server's pulse where `status` can read it."""

from contextlib import suppress
from pathlib import Path

import trio
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from arena.competition.health.problems import Problem, in_a_word, problems_of
from arena.competition.runner import CompetitionRunner
from arena.errors import ArenaError
from arena.records.results_folder import PULSE_NAME
from arena.records.store import Store
from arena.web import public

_PULSE_SECONDS = 1
_ANSWER_SECONDS = 10


class HealthRoutes:
    def __init__(self, folder: Path, runner: CompetitionRunner) -> None:
        self._folder = folder
        self._runner = runner
        self._reader = trio.CapacityLimiter(1)  # its own, so that it waits behind no page
        self.routes = [Route("/api/health", self._health)]

    async def keep_pulse(self) -> None:
        try:
            while True:
                await trio.to_thread.run_sync(self._runner.pulse().save, self._folder)
                await trio.sleep(_PULSE_SECONDS)
        finally:
            with suppress(OSError):
                (self._folder / PULSE_NAME).unlink()

    async def _health(self, request: Request) -> Response:
        problems = [Problem.HUNG]
        with trio.move_on_after(_ANSWER_SECONDS):
            problems = await trio.to_thread.run_sync(
                self._problems, limiter=self._reader, abandon_on_cancel=True
            )
        return JSONResponse(public.HEALTH.of({"status": in_a_word(problems)}), 503 if problems else 200)

    def _problems(self) -> list[Problem]:
        try:
            with Store.open(self._folder) as store:
                return problems_of(store, self._runner.pulse())
        except (ArenaError, OSError):
            return [Problem.STORE]
