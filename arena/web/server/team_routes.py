"""What a team can do with its token: upload a bot, read its reports, and fetch its own logs."""

import gzip
import json
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import aclosing, suppress
from pathlib import Path
from typing import IO, Any, TypeVar

import trio
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from arena.bots.limits import MIB
from arena.bots.running.workspace import remove_tree
from arena.competition.deadlines import time_code, time_words
from arena.competition.entries.refusals import Closed, NoRoom, TooOften, Unusable, note_refusal, require_open
from arena.competition.entries.versions import choose_version
from arena.competition.history import as_entries
from arena.competition.play.regulations import Regulations
from arena.competition.runner import CompetitionRunner
from arena.competition.storage.files import holding_files
from arena.competition.teams.status import team_status
from arena.errors import ArenaError
from arena.records.formats.jsonl import write_jsonl
from arena.records.results_folder import INCOMING
from arena.records.store import Store
from arena.records.store.games import stored_games
from arena.records.store.tables import Submission, Team
from arena.records.store.teams import Status, Teams
from arena.results import run_of
from arena.tournament.folder import first_board_of, log_folder
from arena.web.http import bearer_token, body_within, json_body
from arena.web.public import as_seen_by, withhold_boards
from arena.web.server.team_results import TeamResults
from arena.web.site.pages import Report

_T = TypeVar("_T")
_RECENT = 20


class TeamRoutes:
    """The routes that need a team's token."""

    def __init__(self, folder: Path, runner: CompetitionRunner, report: Callable[[], Report]) -> None:
        self._results = TeamResults(report)
        self._folder = folder
        self._runner = runner
        self._incoming = folder.resolve() / INCOMING
        self._uploading: set[int] = set()
        self._downloads = trio.CapacityLimiter(1)
        remove_tree(self._incoming)  # uploads that a kill cut short
        self._incoming.mkdir(mode=0o700)
        self.routes = [
            Route("/api/team", self._team),
            Route("/api/team/history", self._history),
            Route("/api/team/entry", self._choose, methods=["POST"]),
            Route("/api/team/logs.zip", self._logs),
            Route("/api/team/games.jsonl.gz", self._games),
            Route("/api/submissions", self._upload, methods=["POST"]),
            Route("/api/submissions/{id:int}", self._submission),
        ]

    async def _as_team(self, request: Request, act: Callable[[Store, Team], _T], write: bool = False) -> _T:
        token = bearer_token(request)

        def in_thread() -> _T:
            with Store.open(self._folder, write) as store:
                if (team := Teams(store).holding(token)) is None:
                    problem = (
                        "that token is wrong, or has been revoked." if token else "a team's token is needed."
                    )
                    raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})
                if not write:
                    withhold_boards(store)
                try:
                    return act(store, team)
                except Closed as error:
                    raise HTTPException(403, str(error)) from None
                except NoRoom as error:
                    raise HTTPException(507, str(error)) from None
                except TooOften as error:
                    raise HTTPException(429, str(error), {"Retry-After": str(error.seconds)}) from None

        return await trio.to_thread.run_sync(in_thread)

    def _admit(self, store: Store, team: Team) -> tuple[int, float]:
        self._runner.intake.admit(store, team)
        return team.id, Regulations.of(store).upload_mib

    async def _upload(self, request: Request) -> Response:
        await self._as_team(request, _require_approved)  # a stranger's refusals are not put on record
        try:
            return await self._take_upload(request)
        except (HTTPException, ClientDisconnect, ArenaError, OSError) as error:
            if not isinstance(error, Unusable) and getattr(error, "status_code", None) != 401:
                reason = _as_reason(error)
                with suppress(ArenaError, OSError):  # the first error is the one to give
                    await self._as_team(
                        request, lambda store, team: note_refusal(store, team, reason), write=True
                    )
            raise

    async def _take_upload(self, request: Request) -> Response:
        team_id, limit = await self._as_team(request, self._admit)
        if team_id in self._uploading:
            raise HTTPException(429, "another upload from your team is in progress.")
        self._incoming.mkdir(mode=0o700, exist_ok=True)
        upload = Path(tempfile.mkdtemp(dir=self._incoming), "upload")
        self._uploading.add(team_id)
        try:
            chunks = body_within(request, limit * MIB, f"the upload is over the limit of {limit:g} MiB.")
            with upload.open("wb") as file:
                async with aclosing(chunks):
                    async for chunk in chunks:
                        file.write(chunk)
            queued = await self._as_team(
                request,
                lambda store, team: self._submission_facts(
                    store, self._runner.intake.receive(store, team, upload)
                ),
                write=True,
            )
            return JSONResponse(queued, 202)
        finally:
            self._uploading.discard(team_id)
            remove_tree(upload.parent)

    async def _submission(self, request: Request) -> Response:
        def find(store: Store, team: Team) -> dict[str, Any]:
            for submission in Teams(store).submissions(team):
                if submission.id == request.path_params["id"]:
                    return self._submission_facts(store, submission)
            raise HTTPException(404, "your team has no such submission.")

        return JSONResponse(await self._as_team(request, find))

    async def _team(self, request: Request) -> Response:
        return JSONResponse(await self._as_team(request, self._team_facts))

    async def _history(self, request: Request) -> Response:
        return JSONResponse(
            await self._as_team(request, lambda store, team: as_entries(store, Teams(store).history(team)))
        )

    async def _choose(self, request: Request) -> Response:
        await self._as_team(request, _require_approved)  # a stranger's body is not read
        version = (await json_body(request)).get("version")
        await self._as_team(request, lambda store, team: choose_version(store, team, version), write=True)
        return await self._team(request)

    def _team_facts(self, store: Store, team: Team) -> dict[str, Any]:
        teams, refusal, status = Teams(store), None, team_status(store, team)
        versions = {version.id: version for version in teams.versions_of(team)}
        entry, sent = status.entry, teams.submissions(team)
        received = {submission.entrant: submission.received for submission in reversed(sent)}
        try:
            self._admit(store, team)
        except ArenaError as error:
            refusal = str(error)
        absences = [absence for absence in store.absences() if absence.entrant in versions]
        return {
            "name": team.name,
            "deadline": time_code(status.deadline),
            "deadline_words": status.deadline and time_words(status.deadline),
            "status": status.state,
            "status_words": status.sentence,
            "upload_mib": Regulations.of(store).upload_mib,
            "is_uploading": team.id in self._uploading,
            "results": self._results.of(store, team, versions),
            "history": as_entries(store, teams.history(team)[-_RECENT:]),
            "refusal": refusal,
            "version": entry and entry.version,
            "disqualified": entry and entry.disqualified,
            "may_choose": not status.closure,
            "versions": [
                {
                    "version": version.version,
                    "received": time_code(received[version.id]),
                    "content_hash": version.content_hash,
                    "disqualified": version.disqualified,
                    "params": json.loads(version.params),
                }
                for version in versions.values()
            ],
            "submissions": [self._submission_facts(store, submission) for submission in sent[::-1][:_RECENT]],
            "absences": [
                {"round": absence.round, "name": store.round_name(absence.round), "reason": absence.reason}
                for absence in absences[-_RECENT:]
            ],
        }

    async def _logs(self, request: Request) -> Response:
        return await self._download(request, _write_logs, "application/zip")

    async def _games(self, request: Request) -> Response:
        return await self._download(request, _write_games, "application/gzip")

    async def _download(
        self, request: Request, write: Callable[[Store, list[int], IO[bytes]], None], media_type: str
    ) -> Response:
        def prepare(store: Store, team: Team) -> Iterator[bytes]:
            file = tempfile.TemporaryFile(dir=self._incoming)  # noqa: SIM115  (closed once it has been sent)
            write(store, Teams(store).versions().get(team.id, []), file)
            return _contents(file)

        await self._as_team(request, _require_approved)  # strangers do not get to queue
        async with self._downloads:
            return StreamingResponse(await self._as_team(request, prepare), media_type=media_type)

    def _submission_facts(self, store: Store, submission: Submission) -> dict[str, Any]:
        return {
            "id": submission.id,
            "received": time_code(submission.received),
            "status": submission.status,
            "place": self._runner.place_of(submission.id) if submission.status == Status.WAITING else None,
            "content_hash": submission.content_hash,
            "version": submission.entrant and store.entrants()[submission.entrant].version,
            "report": submission.steps,
        }


def _require_approved(store: Store, team: Team) -> None:
    if team.is_waiting:
        require_open(store, team)


def _as_reason(error: Exception) -> str:
    if isinstance(error, HTTPException):
        return error.detail
    if isinstance(error, ClientDisconnect):
        return "the connection broke before the upload was whole."
    return "the server failed to store it, through no fault of the team's."


def _write_logs(store: Store, versions: list[int], out: IO[bytes]) -> None:
    withheld = run_of(store).withheld()
    with holding_files(store.folder), zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for entrant in map(store.entrants().__getitem__, versions):
            for log in sorted(log_folder(store, entrant).glob("*.log")):
                if withheld is None or first_board_of(log) < withheld.first_board:
                    archive.write(log, f"version-{entrant.version}/{log.name}")


def _write_games(store: Store, versions: list[int], out: IO[bytes]) -> None:
    names = store.names()
    own = {names[entrant] for entrant in versions}
    games = stored_games(store, entrants=versions)
    with gzip.open(out, "wt", 3, "utf-8") as text:
        write_jsonl((as_seen_by(game, own) for game in games), text)


def _contents(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(lambda: file.read(1 << 16), b"")
