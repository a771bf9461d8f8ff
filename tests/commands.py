"""Runs the real `arena` command."""

import gc
import io
import json
import signal
import subprocess
import sys
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import NamedTemporaryFile
from unittest.mock import patch

from arena.cli import main
from arena.records.formats.export import write_export
from arena.records.store import Store
from arena.results import run_of
from tests.processes import start

ROOT = Path(__file__).resolve().parent.parent
ARENA = [sys.executable, "-m", "arena"]


def arena(*arguments, status=0, timeout=300, command=ARENA, **options):
    """Runs a command, which must exit with this status and never with a traceback of the arena's own."""
    done = subprocess.run(
        [*command, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=timeout, **options
    )
    return _checked(done, status)


def arena_here(*arguments, status=0, cwd="."):
    """As `arena`, and by the same entry point, but in this process, which is much quicker.

    It is for wording, policy and reading results. What needs bots, signals or pipes needs `arena`.
    """
    words = ["arena", *map(str, arguments)]
    # Real files, since the entry point works on their descriptors.
    with (
        NamedTemporaryFile("r", encoding="utf-8") as printed,
        NamedTemporaryFile("r", encoding="utf-8") as said,
    ):
        with (
            open(printed.name, "w", encoding="utf-8") as stdout,
            open(said.name, "w", encoding="utf-8") as stderr,
            redirect_stdout(stdout),
            redirect_stderr(stderr),
            chdir(cwd),
            patch.object(sys, "argv", words),
        ):
            code = _exit_status_of_main()
        done = subprocess.CompletedProcess(words, code, printed.read(), said.read())
    return _checked(done, status)


def _exit_status_of_main():
    """Puts back what `main` sets for the whole process."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    thresholds = gc.get_threshold()
    try:
        main()
    except SystemExit as stop:
        return stop.code or 0
    finally:
        gc.set_threshold(*thresholds)
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return 0


def _checked(done, status):
    assert done.returncode == status, f"exit status {done.returncode}\n{done.stdout}\n{done.stderr}"
    # A bot's traceback is quoted behind a bar, so it does not start a line.
    assert "\nTraceback" not in "\n" + done.stderr, done.stderr
    return done


def start_arena(*arguments, command=ARENA, **options):
    return start(
        [*command, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options
    )


def finish(command, status=0):
    """Waits for a command, and returns its standard error on one line."""
    _, said = command.communicate(timeout=300)
    assert command.returncode == status, said
    assert "Traceback" not in said, said
    return " ".join(said.split())


def games_of(folder):
    """What `arena export` prints, without the cost of starting it."""
    with Store.open(Path(folder)) as store:
        write_export(store, "jsonl", exported := io.BytesIO())
    return [json.loads(line) for line in exported.getvalue().splitlines()]


def standings_of(folder):
    """The rows of the standings, by name."""
    with Store.open(Path(folder)) as store:
        return {row["name"]: row for row in run_of(store).standings().as_json()["standings"]}


def wait_until(condition, seconds=60, pause=0.02):
    """A costly condition needs a longer pause, or asking would take a core from the work that is awaited."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return result
