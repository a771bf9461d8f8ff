"""What every route shares: listening, headers, errors as JSON, and bodies within a limit."""

import json
import logging
import os
import signal
import socket
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from functools import partial
from typing import Any, cast

import trio
from hypercorn import Config
from hypercorn.trio import serve
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Message, Receive, Scope, Send

from arena.errors import ArenaError, DiskFull, HostFailure, describe, is_disk_full
from arena.web import STATIC

_MAX_JSON_BYTES = 10_000
_SILENCE_SECONDS = 60
_LEAVING_SECONDS = 3
# Longer than a proxy keeps an idle connection, or it may send a request just as we close that connection.
_IDLE_SECONDS = 150
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-cache"),
]


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """A listening socket and its web address."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise ArenaError(
            f"cannot listen on {host}, port {port}: {describe(error)} Try another --port."
        ) from None
    return listener, f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"


async def serve_routes(routes: Sequence[BaseRoute], listener: socket.socket) -> None:
    """Serves until SIGTERM, or until Ctrl-C, which it raises as `KeyboardInterrupt`."""
    handlers: dict[Any, Any] = dict.fromkeys((HTTPException, ArenaError, OSError, ClientDisconnect), _refusal)
    app = Starlette(
        routes=[*routes, Mount("/static", StaticFiles(directory=STATIC))], exception_handlers=handlers
    )

    async def with_headers(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        await app(scope, receive, send_with_headers)

    config = Config()
    config.bind, config.loglevel, config.backlog = [f"fd://{listener.detach()}"], "WARNING", 1024
    config.keep_alive_timeout = _IDLE_SECONDS
    # Left to Python's own handler, an interrupt may land inside Hypercorn, which swallows it.
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(partial(serve, cast(Any, with_headers), config, mode="asgi"))
            is_ctrl_c = await anext(signals) == signal.SIGINT
            # Hypercorn cannot be cancelled in a send to a stalled client, nor a thread in a long read. It is
            # safe to leave without them: the store is always whole, and workers clean up after themselves.
            leaving = threading.Timer(_LEAVING_SECONDS, os._exit, [128 + signal.SIGINT if is_ctrl_c else 0])
            leaving.daemon = True
            leaving.start()
            nursery.cancel_scope.cancel()
    if is_ctrl_c:
        raise KeyboardInterrupt


async def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, OSError | DiskFull | HostFailure):
        logging.getLogger(__name__).warning("A request failed: %s", describe(error))
        cause, status = (
            ("its disk is full", 507) if is_disk_full(error) else ("it has a fault of its own", 500)
        )
        return JSONResponse(
            {"error": f"the server could not do that, because {cause}. Tell the organiser."}, status
        )
    return Response(json.dumps({"error": str(error)}), 400, media_type="application/json")


async def body_within(request: Request, limit: float, excess: str) -> AsyncGenerator[bytes, None]:
    # A client that knows its upload to be too large says so in Upload-Length, and does not send it.
    declared = request.headers.get("upload-length") or request.headers.get("content-length", "")
    size, chunks = 0, request.stream()
    if declared.isdecimal() and float(declared) > limit:
        raise HTTPException(413, excess)
    while True:
        with trio.move_on_after(_SILENCE_SECONDS) as silence:
            chunk = await anext(chunks, None)
        if silence.cancelled_caught:
            raise HTTPException(408, "the upload stalled.")
        if chunk is None:
            return
        if (size := size + len(chunk)) > limit:
            raise HTTPException(413, excess)
        yield chunk


async def unless_client_leaves(request: Request, wait: Callable[[], Awaitable[None]]) -> None:
    """For a request whose body is read or unwanted. Under trio, `is_disconnected` is never true."""

    async def listen_for_leaving() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(listen_for_leaving)
        await wait()
        nursery.cancel_scope.cancel()
        return
    raise ClientDisconnect


async def json_body(request: Request, limit: int = _MAX_JSON_BYTES) -> dict[str, Any]:
    # Another site's page can post plain text to this one unasked, but not JSON.
    if not request.headers.get("content-type", "").startswith("application/json"):
        raise HTTPException(415, "send JSON, with the header Content-Type: application/json.")
    body = b"".join([chunk async for chunk in body_within(request, limit, "the request is too long.")])
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise ArenaError("the request must be one JSON object.")
    return fields


def text_field(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key)
    if not isinstance(value, str):
        raise ArenaError(f'the request must have "{key}", as text.')
    return value


def bearer_token(request: Request) -> str:
    return request.headers.get("authorization", "").partition(" ")[2].strip()
