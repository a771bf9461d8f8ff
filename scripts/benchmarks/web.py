"""Publishing a large tournament, and reading a live leaderboard while a round is in play."""

import csv
import io
import json
import re
import signal
import subprocess
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from statistics import quantiles
from typing import Any

from arena.records.store import Store
from benchmarks.measure import ARENA, Bench, Row, measure
from benchmarks.tiling import tile

GAMES = 100_000
TEAMS = 30
READERS = 50
READING_SECONDS = 30
# Each reader asks again this soon after its last answer. A browser waits some seconds.
PAUSE_SECONDS = 0.1
BOT = "from arena.sdk import run\nfrom sample_bots.steady import Steady\nrun(Steady())  # team {}\n"


def rows(bench: Bench) -> Iterator[Row]:
    folder, site = bench.new_path(), bench.new_path()
    measure([*ARENA, "run", "steady", "bold", "novice", "random", "--boards", 500, "--out", folder])
    tile(folder, GAMES // 4)
    seconds = measure([*ARENA, "publish", folder, "--out", site]).seconds
    yield Row(f"publishing {GAMES:,} games", f"{seconds:.1f} s", "under 30 s", seconds < 30)
    page = (site / "index.html").read_text("utf-8")
    loaded = {site / "index.html", *(site / name for name in re.findall(r'"(static/[^"]+)"', page))}
    size = sum(path.stat().st_size for path in loaded) / 1000
    yield Row("its front page, with all that it loads", f"{size:.0f} kB", "under 300 kB", size < 300)
    yield from _live(bench.new_path())


def _live(folder: Path) -> Iterator[Row]:
    teams = [f"--team=team {number}" for number in range(TEAMS)]
    enrolled = subprocess.check_output([*ARENA, "competition", "enrol", folder, *teams], text=True)
    measure(
        [*ARENA, "competition", "set", folder, "--setting", "pause_minutes=0", "--setting", "boards_each=40"]
    )
    with subprocess.Popen(
        [*ARENA, "serve", folder, "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stderr is not None
            port = next(int(found[1]) for line in server.stderr if (found := re.search(r":(\d+)/", line)))
            for number, row in enumerate(csv.DictReader(enrolled.splitlines())):
                ask(port, "/api/submissions", packed_bot(number), row["token"])
            _wait(lambda: sum(row["games"] > 0 for row in ask(port, "/api/standings")["standings"]) > TEAMS)
            _wait(lambda: ask(port, "/api/competition")["in_play"])
            with ThreadPoolExecutor(READERS) as readers:
                waits = [wait for found in readers.map(_read, [port] * READERS) for wait in found]
            _wait(lambda: not (now := ask(port, "/api/competition")["in_play"]) or now["played"])
        finally:
            server.send_signal(signal.SIGINT)
    slow = 1000 * quantiles(waits, n=20)[-1]
    label = f"{READERS} readers, {TEAMS} teams, rounds in play: 95th percentile of {len(waits):,}"
    yield Row(label, f"{slow:.0f} ms", "under 300 ms", slow < 300)
    with Store.open(folder) as store:
        (faults,) = store.db.execute("SELECT count(*) FROM fault").fetchone()
        yield Row(f"faults in its {4 * store.boards_played():,} games", str(faults), "0", not faults)


def packed_bot(number: int) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("bot.toml", 'run = ["python", "bot.py"]')
        archive.writestr("bot.py", BOT.format(number))
    return packed.getvalue()


def ask(port: int, path: str, body: bytes | None = None, token: str = "") -> Any:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST" if body else "GET", path, body, {"Authorization": f"Bearer {token}"})
    answer = json.load(connection.getresponse())
    connection.close()
    if "error" in answer:
        raise SystemExit(f"the server refused {path}: {answer['error']}")
    return answer


def _wait(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 1200
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit("the server did not get its rounds going")
        time.sleep(0.5)


def _read(port: int) -> list[float]:
    """The time to each whole front page, on a new connection and with no cache."""
    waits, until = [], time.perf_counter() + READING_SECONDS
    while (began := time.perf_counter()) < until:
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", "/")
        if b"team 0" not in connection.getresponse().read():
            raise SystemExit("a reader did not get the leaderboard")
        connection.close()
        waits.append(time.perf_counter() - began)
        time.sleep(PAUSE_SECONDS)
    return waits
