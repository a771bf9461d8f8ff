"""Dates a bot's files for its build, in the order that they had for their author."""

import os
import posixpath
import shlex
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from arena.bots.building import make
from arena.bots.packaging.date_order import ORDER_FILE, STEP_SECONDS, dates_in_order

MAKE_NAMES = ("make", "gmake")
_COMPILED_STARTS = (
    b"\x7fELF",  # Linux
    b"\xcf\xfa\xed\xfe",  # macOS
    b"\xca\xfe\xba\xbe",  # macOS for several processors, and Java's classes
    b"MZ\x90\x00",  # Windows
    b"!<arch>\n",  # a library of object files
)


def date_for_build(folder: Path, run: Sequence[str]) -> range:
    """Returns the span of the dates that it gives. Whatever the build writes will be later."""
    latest = int(time.time()) - STEP_SECONDS
    dates = dates_in_order(folder, latest)
    (folder / ORDER_FILE).unlink(missing_ok=True)
    named_by_run = {folder / posixpath.normpath(word) for word in " ".join(run).split()}
    for path, date in sorted(dates.items(), key=lambda item: item[1]):
        for parent in path.relative_to(folder).parents:  # a folder is as late as its latest file
            os.utime(folder / parent, (date, date))
        if _is_compiled(path) or (path in named_by_run and path.suffix == ".jar"):
            date -= make.COMPILED_EARLIER_BY
        elif path in named_by_run:
            date -= 1  # still a tie for make, but any other tool will make it again
        os.utime(path, (date, date))
    return range(min(dates.values()) - 1, latest + 1)


def _is_compiled(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(8).startswith(_COMPILED_STARTS)


def stand_before_make(script: Path, real_make: str, dates: range) -> None:
    """Writes the `make` that a build finds first. $(MAKE) leads back to it too."""
    helper = [sys.executable, "-I", "-S", make.__file__, str(dates.start), str(dates.stop), real_make]
    lines = [
        "#!/bin/sh",
        'export MAKE="$0"',
        f'{shlex.join(helper)} "$@"',
        f'exec {shlex.quote(real_make)} "$@"',
    ]
    script.write_text("\n".join(lines) + "\n", "utf-8")
    script.chmod(0o755)
