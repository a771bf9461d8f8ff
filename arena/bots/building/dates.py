"""Dates a bot's files before its build, so that no tool takes an old product for a new one."""

import os
import time
from pathlib import Path

_PRODUCT_FOLDERS = {"target", "build", "dist", "out", "obj", "CMakeFiles"}
_DAY = 86_400


def date_for_build(folder: Path) -> None:
    """Whatever may be a product is older than whatever may be a source. Among themselves they are alike."""
    now = int(time.time())
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                is_binary = b"\0" in file.read(8192)
            is_product = is_binary or not _PRODUCT_FOLDERS.isdisjoint(path.relative_to(folder).parts[:-1])
            os.utime(path, (now, now - _DAY if is_product else now))
