"""A real `arena serve` on loopback, and a client for it."""

import csv
import json
import re
import signal
import subprocess
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import contextmanager
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from tests.commands import ARENA, arena_here, wait_until


class Reply(NamedTuple):
    status: int
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Served(NamedTuple):
    url: str
    process: subprocess.Popen
    said: Callable[[], str]  # its log so far

    def ask(self, path, token=None, body=None, **headers):
        if token is not None:
            headers["Authorization"] = f"Bearer {token}"
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        request = urllib.request.Request(self.url + path, body, headers)
        try:
            reply = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120)
        except urllib.error.HTTPError as error:
            reply = error
        with reply:
            return Reply(reply.status, reply.read())


def enrol(folder, *teams):
    """Each team's token, by name."""
    printed = arena_here("competition", "enrol", folder, *(f"--team={team}" for team in teams)).stdout
    return {team: row["token"] for team, row in zip(teams, csv.DictReader(printed.splitlines()), strict=True)}


@contextmanager
def serving(*arguments, port=0, command=ARENA):
    """Runs `arena serve ...` or `arena sit ...` on a free port by default. It must not print a traceback."""
    with NamedTemporaryFile("r") as log, open(log.name, "a") as errors:
        process = subprocess.Popen([*command, *map(str, arguments), "--port", str(port)], stderr=errors)

        def said():
            log.seek(0)
            return log.read()

        try:
            wait_until(lambda: "http://" in said() or process.poll() is not None)
            assert process.poll() is None, said()
            yield Served(re.search(r"http://\S+", said())[0], process, said)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(60)
            finally:
                process.kill()
                process.wait()
        assert "Traceback" not in said(), said()
