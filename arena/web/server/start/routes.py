"""The routes that a newcomer reads: how to start, the downloads, the manual and the organiser's pages."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import trio
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route

import arena
from arena.bots.packaging.python_environment import environment_words, python_environment
from arena.bots.packaging.starters import STRATEGY_FILES, starter_folder
from arena.competition.log import log
from arena.competition.play.regulations import WEB_ADDRESS
from arena.web.server.start.downloads import WHEEL_NAME, own_wheel, starter_zip
from arena.web.site.markdown import Article, read_article
from arena.web.site.organisers_pages import read_pages
from arena.web.site.pages import render

_T = TypeVar("_T")
_WATCH_SECONDS = 2
_MANUAL = Path(arena.__file__).with_name("manual")


@cache
def _manual_files() -> dict[str, Path]:
    return {path.name: path for pattern in ("*.md", "*.png") for path in _MANUAL.glob(pattern)}


@cache
def _manual_article(path: Path) -> Article:
    return read_article(path, may_link_upwards=False)  # above it is the source, which is not served


class StartRoutes:
    """`facts` gives the competition's public facts. No part of an address is ever joined to a path."""

    def __init__(self, folder: Path, facts: Callable[[], dict[str, Any]]) -> None:
        self._folder = folder
        self._facts = facts
        self._one_at_a_time = trio.CapacityLimiter(1)  # so that a crowd does not make each thing many times
        self.routes = [
            Route("/start.html", self._start_page),
            Route("/notices.html", self._notices),
            Route(f"/downloads/{WHEEL_NAME}", self._wheel),
            Route("/downloads/bot.py", self._python_starter),
            Route("/downloads/{language}-starter.zip", self._starter),
            Route("/manual/{page}.html", self._manual_page),
            Route("/manual/{picture}", self._manual_picture),
            Route("/pages/{page}.html", self._organisers_page),
            Route("/pages/{picture}", self._organisers_picture),
        ]

    async def watch_pages(self) -> None:
        """Tells the organiser, once, of each file in `pages` that is not shown."""
        told: list[str] = []
        while True:
            problems = (await self._in_thread(read_pages, self._folder)).problems
            for problem in problems:
                if problem not in told:
                    log.warning("%s", problem)
            told = problems
            await trio.sleep(_WATCH_SECONDS)

    async def _in_thread(self, make: Callable[..., _T], *arguments: object) -> _T:
        return await trio.to_thread.run_sync(make, *arguments, limiter=self._one_at_a_time)

    def _page(self, template: str, root: str = "", status: int = 200, **more: object) -> Response:
        facts = self._facts()
        return HTMLResponse(render(template, facts["name"], facts, root, **more), status)

    def _missing_page(self) -> Response:
        return self._page("missing.html", root="../", status=404)

    async def _start_page(self, request: Request) -> Response:
        asked_at = str(request.base_url)
        return self._page(
            "start.html",
            asked_at=asked_at if re.fullmatch(WEB_ADDRESS, asked_at) else None,
            wheel=f"downloads/{WHEEL_NAME}",
            starters=STRATEGY_FILES,
            offers=environment_words(python_environment()),
        )

    async def _notices(self, request: Request) -> Response:
        """A part of the team's page, which that asks for again and again."""
        return self._page("_notices.html")

    async def _wheel(self, request: Request) -> Response:
        return _attachment(await self._in_thread(own_wheel))

    async def _python_starter(self, request: Request) -> Response:
        return _attachment((starter_folder("python") / "bot.py").read_bytes())

    async def _starter(self, request: Request) -> Response:
        language = request.path_params["language"]
        if language not in STRATEGY_FILES:
            raise HTTPException(404, "there is no starter in that language.")
        return _attachment(await self._in_thread(starter_zip, language))

    async def _manual_page(self, request: Request) -> Response:
        path = _manual_files().get(request.path_params["page"] + ".md")
        if path is None:
            return self._missing_page()
        return self._page("article.html", root="../", article=await self._in_thread(_manual_article, path))

    async def _manual_picture(self, request: Request) -> Response:
        path = _manual_files().get(request.path_params["picture"])
        return FileResponse(path) if path and path.suffix == ".png" else self._missing_page()

    async def _organisers_page(self, request: Request) -> Response:
        name = request.path_params["page"]
        articles = (await self._in_thread(read_pages, self._folder)).articles
        if name not in articles:
            return self._missing_page()
        return self._page("article.html", root="../", article=articles[name], page=f"pages/{name}.html")

    async def _organisers_picture(self, request: Request) -> Response:
        name = request.path_params["picture"]
        pictures = (await self._in_thread(read_pages, self._folder)).pictures
        return FileResponse(pictures[name]) if name in pictures else self._missing_page()


def _attachment(content: bytes) -> Response:
    return Response(
        content, media_type="application/octet-stream", headers={"content-disposition": "attachment"}
    )
