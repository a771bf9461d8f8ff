"""Dates a bot's files before its build, so that no tool takes an old product for a new one."""

import os
import posixpath
import shlex
import sys
import time
from collections.abc import Sequence
from pathlib import Path

_PRODUCT_FOLDERS = {"target", "build", "dist", "out", "obj", "CMakeFiles"}
_HOUR, _DAY = 3_600, 86_400


def date_for_build(folder: Path, run: Sequence[str]) -> list[int]:
    """Whatever may be a product is older than whatever may be a source. Returns the dates that it gives."""
    now = int(time.time())
    started = {posixpath.normpath(word) for word in " ".join(run).split()}
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                is_binary = b"\0" in file.read(8192)
            name = path.relative_to(folder)
            is_product = is_binary or not _PRODUCT_FOLDERS.isdisjoint(name.parts[:-1])
            age = _DAY if is_product else _HOUR if name.as_posix() in started else 0
            os.utime(path, (now, now - age))
    return [now, now - _HOUR, now - _DAY]


def stand_before_make(script: Path, make: str, dates: Sequence[int]) -> None:
    """Writes the `make` that a build finds first. $(MAKE) leads back to it too."""
    helper = Path(__file__).with_name("make.py")
    first = shlex.join([sys.executable, "-I", "-S", str(helper), ",".join(map(str, dates)), make])
    script.write_text(f'#!/bin/sh\n{first} "$@"\nexport MAKE="$0"\nexec {shlex.quote(make)} "$@"\n', "utf-8")
    script.chmod(0o755)
