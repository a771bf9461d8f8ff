"""Runs the real `arena` command."""

import io
import json
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from arena.cli.app import app
from arena.errors import ArenaError, describe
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
    assert done.returncode == status, f"exit status {done.returncode}\n{done.stdout}\n{done.stderr}"
    # A bot's traceback is quoted behind a bar, so it does not start a line.
    assert "\nTraceback" not in "\n" + done.stderr, done.stderr
    return done


def arena_here(*arguments, status=0):
    """As `arena`, but in this process, which is much quicker. It is for wording and policy."""
    printed, said, code = io.StringIO(), io.StringIO(), 0
    with redirect_stdout(printed), redirect_stderr(said):
        try:
            app(list(map(str, arguments)), prog_name="arena")
        except SystemExit as stop:
            code = stop.code or 0
        except ArenaError as error:
            print(f"error: {describe(error)}", file=said)
            code = error.exit_status
    assert code == status, f"exit status {code}\n{printed.getvalue()}\n{said.getvalue()}"
    return subprocess.CompletedProcess(arguments, code, printed.getvalue(), said.getvalue())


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


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result
