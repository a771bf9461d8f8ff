"""Enters the misbehaving bot in `bots/villain.py`, and finds its processes."""

import json
import shutil
import uuid
from pathlib import Path

import psutil

SOURCE = Path(__file__).parent / "bots" / "villain.py"


def new_marker():
    return f"marker-{uuid.uuid4().hex}"


def villain(parent, *flags, name="villain", marker="", max_batch=None):
    """Makes a bot's folder inside `parent`, and returns it."""
    folder = parent / name
    folder.mkdir()
    shutil.copy(SOURCE, folder)
    run = ["python", SOURCE.name, f"--marker={marker}", *flags]
    batch = f"max_batch = {max_batch}\n" if max_batch else ""
    (folder / "bot.toml").write_text(f"run = {json.dumps(run)}\n{batch}")
    return folder


def marked(marker):
    """The living processes with this marker in their command lines."""
    return [p for p in psutil.process_iter(["cmdline"]) if marker in " ".join(p.info["cmdline"] or [])]


def workers_of(organiser):
    return psutil.Process(organiser.pid).children()
