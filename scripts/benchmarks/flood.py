"""A flood of sign-ups, and what it does to a team that is in."""

import csv
import json
import re
import signal
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from statistics import median
from uuid import uuid4

from benchmarks.measure import ARENA, Bench, Row, measure

TEAMS = 500
FLOODERS = 50  # each asks again as soon as it has an answer
SECONDS = 10


def rows(bench: Bench) -> Iterator[Row]:
    folder = bench.new_path()
    teams = [f"--team=team {number}" for number in range(TEAMS)]
    enrolled = subprocess.check_output([*ARENA, "competition", "enrol", folder, *teams], text=True)
    token = next(csv.DictReader(enrolled.splitlines()))["token"]
    measure([*ARENA, "competition", "set", folder, "--setting", "sign_up=approval"])
    command = [*ARENA, "serve", str(folder), "--port", "0", "--workers", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = _port_of(server)
            ask_as_team = partial(_ask, port, "/api/team", token=token)
            quiet = _usual_wait(ask_as_team)
            flooded, answers = _during_a_flood(port, ask_as_team)
            refusal = _usual_wait(partial(_sign_up, port), expected=429)
        finally:
            server.send_signal(signal.SIGINT)
    label = f"a team's wait while {FLOODERS} clients keep signing up, against a quiet server of {TEAMS} teams"
    figure = f"{flooded / quiet:.1f} times ({1000 * flooded:.0f} ms against {1000 * quiet:.0f} ms)"
    yield Row(label, figure, "under 10 times", flooded < 10 * quiet)
    yield Row("a refusal past the limit, against that team's quiet wait", f"{refusal / quiet:.1f} times")
    figure = f"{answers[201]:,} of {answers.total():,}"
    yield Row("sign-ups taken", figure, "at most 120, and 429 for the rest", _kept_to_the_limit(answers))


def _kept_to_the_limit(answers: Counter[int]) -> bool:
    return set(answers) == {201, 429} and answers[201] <= 120


def _port_of(server: subprocess.Popen[str]) -> int:
    for line in server.stderr or ():
        found = re.search(r":(\d+)/", line)
        if found:
            return int(found[1])
    raise SystemExit("the server did not start")


def _during_a_flood(port: int, ask_as_team: Callable[[], int]) -> tuple[float, Counter[int]]:
    is_over = threading.Event()

    def flood() -> Counter[int]:
        answers = Counter[int]()
        while not is_over.is_set():
            answers[_sign_up(port)] += 1
        return answers

    with ThreadPoolExecutor(FLOODERS) as pool:
        flooders = [pool.submit(flood) for _ in range(FLOODERS)]
        try:
            wait = _usual_wait(ask_as_team)
        finally:
            is_over.set()
        return wait, sum((flooder.result() for flooder in flooders), Counter[int]())


def _sign_up(port: int) -> int:
    return _ask(port, "/api/teams", json.dumps({"name": uuid4().hex, "contact": "none"}))


def _usual_wait(ask: Callable[[], int], expected: int = 200) -> float:
    waits, until = [], time.perf_counter() + SECONDS
    while time.perf_counter() < until:
        began = time.perf_counter()
        if ask() != expected:
            raise SystemExit(f"the server did not answer with status {expected}")
        waits.append(time.perf_counter() - began)
    return median(waits)


def _ask(port: int, path: str, body: str | None = None, token: str = "") -> int:
    connection = HTTPConnection("127.0.0.1", port)
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    connection.request("POST" if body else "GET", path, body, headers)
    reply = connection.getresponse()
    reply.read()
    connection.close()
    return reply.status
