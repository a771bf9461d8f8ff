"""Enters the misbehaving bot in `data/bots/villain.py`."""

import json
import shutil
from pathlib import Path

import pytest

from arena.bots.running.sandbox.sandbox import sandbox_problem

SOURCE = Path(__file__).parent / "data" / "bots" / "villain.py"
STDIO_BOT = SOURCE.with_name("stdio_bot.py")

needs_sandbox = pytest.mark.skipif(bool(sandbox_problem()), reason=f"no sandbox: {sandbox_problem()}")
in_and_out_of_the_sandbox = pytest.mark.parametrize(
    "sandbox", [pytest.param("on", marks=needs_sandbox), "off"]
)


def villain(parent, *flags, name="villain", marker="", **keys):
    """Makes a bot's folder inside `parent`, and returns it. `keys` go in its manifest."""
    folder = parent / name
    folder.mkdir()
    shutil.copy(SOURCE, folder)
    run = ["python", SOURCE.name, f"--marker={marker}", *flags]
    write_manifest(folder, run=run, **keys)
    return folder


def scripted(parent, script, *arguments, name=None, **keys):
    """Makes a folder for one of the other bots in `data/bots`, and returns it."""
    (folder := parent / (name or script)).mkdir()
    shutil.copy(SOURCE.with_name(f"{script}.py"), folder)
    write_manifest(folder, run=["python", f"{script}.py", *map(str, arguments)], **keys)
    return folder


def write_manifest(folder, **keys):
    (folder / "bot.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))


def outcomes(log):
    """How each of the villain's trespasses went, by its flag."""
    return dict(json.loads(line[6:]) for line in log.splitlines() if line.startswith("tried "))


def logs_of(out):
    return "\n".join(path.read_text() for path in (out / "logs").rglob("*") if path.is_file())
