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
PYTHON_TOOLS = ("python", "python3", "pip", "pip3")
NO_SAMPLES = "no-samples"
_REFUSAL = 'raise ImportError("sample_bots is hidden in this competition, so a bot cannot import it")\n'
# In a build, the first folder on PYTHONPATH is the one for the bot's own packages.
_PIP_TARGET = 'case "$*" in *--user*|*--prefix*|*--root*) ;; *) export PIP_TARGET="${PYTHONPATH%%:*}" ;; esac'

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


def add_python(workspace: Path, hides_samples: bool = False) -> Path:
    """Makes a folder for a bot's PATH, in which `python` has the SDK and `pip` installs for that Python."""
    # A link would not do: Python finds its virtual environment from the path that it was started by.
    python = f"exec {shlex.quote(sys.executable)}"
    if site.ENABLE_USER_SITE:  # `pip install --user` puts libraries under a home that the bot does not have
        python = f"PYTHONUSERBASE={shlex.quote(site.getuserbase())} {python}"
    folder = workspace / BIN
    folder.mkdir()
    for name in PYTHON_TOOLS:
        script = f'{_PIP_TARGET}\n{python} -m pip "$@"' if name.startswith("pip") else f'{python} "$@"'
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    if hides_samples:
        (folder / NO_SAMPLES).mkdir()
        (folder / NO_SAMPLES / "sample_bots.py").write_text(_REFUSAL)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)
    return folder


def add_user(workspace: Path, user: int, group: int, home: Path) -> list[Path]:
    """Writes a `passwd` and a `group`. Some libraries, such as PyTorch, insist on knowing who runs them."""
    entries = {"passwd": f"bot:x:{user}:{group}:bot:{home}:/bin/sh\n", "group": f"bot:x:{group}:\n"}
    for name, entry in entries.items():
        (workspace / name).write_text(entry)
        (workspace / name).chmod(0o644)
    return [workspace / name for name in entries]
