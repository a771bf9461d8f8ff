"""Reads a bot's list of Python packages."""

import re
from pathlib import Path

from arena.inputs.text import read_small_file

# `pip freeze` lists the arena itself, which every bot has already, and which no index could supply.
_THE_ARENA = re.compile(r"(.*#egg=)?solo[-_.]arena(?![\w.-])", re.IGNORECASE)
# An editable install has its name in a comment, and only its folder on the next line.
_THE_ARENA_EDITABLE = re.compile(r"^# Editable .*\(solo[-_.]arena==.*\n-e .*", re.IGNORECASE | re.MULTILINE)


def write_clean_copy(requirements: Path) -> Path:
    """The copy is for pip. It lies beside the original, so that the paths in it mean the same."""
    text = _THE_ARENA_EDITABLE.sub("", "\n".join(read_small_file(requirements)))
    lines = [line for line in text.splitlines() if not _THE_ARENA.match(line.strip())]
    copy = requirements.with_name(f".{requirements.name}")
    copy.write_text("\n".join(lines) + "\n", "utf-8-sig")
    return copy
