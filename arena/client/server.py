"""A team's side of a competition server."""

import io
import json
import re
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from arena.bots.limits import MIB
from arena.bots.packaging.package import Package
from arena.client.server_requirements import packed_for
from arena.errors import ArenaError

_TIMEOUT_SECONDS = 120
_POLL_SECONDS = 0.5
_FACTS = "api/competition"
_RESTART_SECONDS = 120
# What a proxy answers when the server behind it is down.
_GATEWAY_STATUSES = (502, 503, 504)
_TOO_LARGE = 413
_RAISE_THE_PROXYS_LIMIT = "Ask the organiser to raise the proxy's limit: in nginx, client_max_body_size."


class Unreachable(ArenaError):
    """No answer came from the server."""

    def __init__(self, message: str, was_refused: bool = False) -> None:
        super().__init__(message)
        self.was_refused = was_refused


class Server:
    """Talks to a competition server for a team."""

    def __init__(self, url: str, token: str = "", warn: Callable[[str], None] = lambda text: None) -> None:
        self._is_bare = "://" not in url and not re.search(r":\d+(/|$)", url)
        if "://" in url:
            self.url = url.rstrip("/")
        else:
            scheme = "https" if self._is_bare else "http"
            self.url = f"{scheme}://{url}".rstrip("/")
        self._warn = warn
        self._token = token.strip()
        if not self.url.startswith(("http://", "https://")):
            raise ArenaError(f"'{url}' is not a web address. It should begin with https:// or http://.")
        if not (self._token.isascii() and self._token.isprintable()):
            raise ArenaError("the token has a character in it that no token has. Copy it again.")

    def competition(self) -> dict[str, Any]:
        """Asks without the token, and so finds the address to which the token can safely go."""
        try:
            facts = self._json(_FACTS)
        except Unreachable as error:
            if not (self._is_bare and error.was_refused):
                raise
            self.url = self.url.replace("https://", "http://", 1)
            self._is_bare = False
            facts = self._json(_FACTS)
        host = urlsplit(self.url).hostname or ""
        if self._token and self.url.startswith("http://") and not _is_loopback(host):
            self._warn(f"{self.url} does not use HTTPS, so others on the network could read your token.")
        return facts

    def submit(self, package: Package, tell: Callable[[str], None]) -> dict[str, Any]:
        """Uploads a bot, and returns the submission once it has been checked."""
        facts = self.competition()
        if package.manifest.requirements and not facts["build_network"]:
            tell("Fetching the bot's requirements, for the server's Python...")
        archive = packed_for(package, facts)
        team = self._json("api/team")
        try:
            # A refusal in the middle of a large upload can look like a broken connection. So one that is
            # sure to be refused is sent as a single byte, which still puts the attempt on record.
            submission = self._json("api/submissions", b"\0" if team["refusal"] else archive)
        except Unreachable as error:
            submission = self._find_upload(team["submissions"], error)
        tell("Uploaded.")
        return self._follow(submission, tell)

    def choose(self, version: int) -> dict[str, Any]:
        """Makes an earlier version the team's entry, and returns what the server then says of the team."""
        self.competition()
        return self._json("api/team/entry", json.dumps({"version": version}).encode(), "application/json")

    def _find_upload(self, earlier: list[dict[str, Any]], lost: Unreachable) -> dict[str, Any]:
        """Asks what became of an upload whose reply never came."""
        earlier_ids = [sent["id"] for sent in earlier]
        give_up = time.monotonic() + _RESTART_SECONDS
        while time.monotonic() < give_up:
            time.sleep(_POLL_SECONDS)
            with suppress(Unreachable):
                team = self._json("api/team")
                if team["submissions"] and team["submissions"][0]["id"] not in earlier_ids:
                    return dict(team["submissions"][0])
                if not team.get("is_uploading"):
                    raise ArenaError(
                        f"{lost} The server does not have the upload. Send it again. If the same happens, it "
                        f"may be too large for a proxy in front of the server. {_RAISE_THE_PROXYS_LIMIT}"
                    )
        raise ArenaError(f"{lost} It is not known whether the upload arrived. See {self.url}/team.html")

    def _follow(self, submission: dict[str, Any], tell: Callable[[str], None]) -> dict[str, Any]:
        told = None
        last_heard = time.monotonic()
        while submission["status"] == "waiting":
            time.sleep(_POLL_SECONDS)
            try:
                submission = self._json(f"api/submissions/{submission['id']}")
                last_heard = time.monotonic()
                news = _place_words(submission.get("place"))
            except Unreachable as error:
                if time.monotonic() - last_heard > _RESTART_SECONDS:
                    raise ArenaError(
                        f"{error} It has your upload, and the report will be at {self.url}/team.html"
                    ) from None
                news = "The server is not answering, but it has your upload. Waiting for it to come back."
            if news and news != told:
                tell(news)
                told = news
        return submission

    def _json(
        self, path: str, body: bytes | None = None, kind: str = "application/octet-stream"
    ) -> dict[str, Any]:
        try:
            # As a file it goes in pieces, and the time limit is then for each piece and not for the whole.
            headers = {"Content-Type": kind, "Content-Length": str(len(body))} if body else {}
            request = urllib.request.Request(f"{self.url}/{path}", body and io.BytesIO(body), headers)
            if self._token and path != _FACTS:
                request.add_unredirected_header("Authorization", f"Bearer {self._token}")
            with urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response:
                if path == _FACTS:
                    self._move_to(response.url.removesuffix(f"/{_FACTS}"))
                return self._read(response.read())
        except urllib.error.HTTPError as error:
            with error:
                if error.code in _GATEWAY_STATUSES:
                    raise Unreachable(f"cannot reach {self.url}: HTTP status {error.code}.") from None
                said = error.read()
                if error.code == _TOO_LARGE and not said.startswith(b"{"):
                    raise _too_large_for_the_proxy(self.url, len(body or b"")) from None
                refusal = self._read(said, error.code)
                raise ArenaError(f"the server refused: {refusal['error']}") from None
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise Unreachable(
                f"cannot reach {self.url}: {cause}.", isinstance(cause, ConnectionRefusedError)
            ) from None

    def _move_to(self, url: str) -> None:
        """Follows a redirect, unless the token would then go to another host, or in the clear."""
        before, after = urlsplit(self.url), urlsplit(url)
        is_safe = after.hostname == before.hostname and after.scheme in (before.scheme, "https")
        if self._token and not is_safe:
            raise ArenaError(f"{self.url} redirects to {url}, so your token was not sent. Try: --to {url}")
        self.url = url

    def _read(self, body: bytes, status: int = 200) -> dict[str, Any]:
        try:
            answer = json.loads(body)
        except ValueError:
            answer = None
        if not isinstance(answer, dict) or (status != 200 and "error" not in answer):
            raise ArenaError(
                f"{self.url} does not answer as a Solo Arena server does (HTTP status {status})."
            )
        return answer


def _too_large_for_the_proxy(url: str, size: int) -> ArenaError:
    return ArenaError(
        f"a proxy in front of {url} refused the upload of {size / MIB:.3g} MiB as too large, though the "
        f"competition allows it. {_RAISE_THE_PROXYS_LIMIT}"
    )


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _place_words(place: int | None) -> str | None:
    if place == 0:
        return "The server is checking it. A build can take some minutes."
    return f"It is number {place} in the queue to be checked." if place else None
