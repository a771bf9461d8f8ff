"""Throw-away folders, one to each process."""

import os
import re
import shlex
import shutil
import site
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

SOCKET = "referee.sock"
BIN = "bin"

# A socket's path holds about 105 bytes, and a client reads it as a URL.
_FIT_FOR_A_SOCKET = re.compile(r"[\w./-]{1,60}", re.ASCII)


def make_workspace() -> Path:
    preferred = tempfile.gettempdir()
    is_fit = _FIT_FOR_A_SOCKET.fullmatch(preferred) and os.path.isdir(preferred)
    return Path(tempfile.mkdtemp("", "arena-", preferred if is_fit else "/tmp"))


def remove_tree(folder: Path) -> None:
    """Removes a folder, even if a bot has taken away the permissions on what it made there."""
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.chmod(0o700)
        for parent, names, _ in os.walk(folder):
            for path in (Path(parent, name) for name in names):
                if not path.is_symlink():
                    path.chmod(0o700)
        shutil.rmtree(folder, ignore_errors=True)


def add_python(workspace: Path) -> Path:
    """Makes a folder for a bot's PATH, in which `python` and `python3` have the SDK."""
    # A link would not do: Python finds its virtual environment from the path that it was started by.
    script = f'exec {shlex.quote(sys.executable)} "$@"'
    if site.ENABLE_USER_SITE:  # `pip install --user` puts libraries under a home that the bot does not have
        script = f"PYTHONUSERBASE={shlex.quote(site.getuserbase())} {script}"
    folder = workspace / BIN
    folder.mkdir()
    for name in ("python", "python3"):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    folder.chmod(0o755)
    return folder
