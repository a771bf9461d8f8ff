"""The order in which an author last changed a bot's files, which tells a build what is up to date.

The order is kept in a file of the package. So it is part of the content hash, and goes wherever the bot goes.
"""

import json
from collections.abc import Mapping
from pathlib import Path

ORDER_FILE = ".arena-date-order"
# A zip keeps dates to two seconds, and a clone or a copy writes its files in any order, moments apart.
TIE_SECONDS = 2
# How far apart we date files that do not tie.
STEP_SECONDS = 2 * TIE_SECONDS


def record_order(files: Mapping[str, Path]) -> dict[str, bytes]:
    """The file to add to a package. It lists groups of files that tie, oldest first. One group needs none."""
    dated = sorted((path.stat().st_mtime, name) for name, path in files.items())
    groups: list[list[str]] = []
    previous_date = float("-inf")
    for date, name in dated:
        if date - previous_date > TIE_SECONDS:
            groups.append([])
        groups[-1].append(name)
        previous_date = date
    if len(groups) == 1:
        return {}
    return {ORDER_FILE: json.dumps([sorted(group) for group in groups]).encode()}


def authors_files(folder: Path) -> list[Path]:
    """A package's files, without the record of their order."""
    return sorted(path for path in folder.rglob("*") if path.is_file() and path != folder / ORDER_FILE)


def order_without(folder: Path, left_out: str) -> list[list[str]]:
    """The groups of a package's files that tie, as they would be without one file. One group is no order."""
    record = folder / ORDER_FILE
    groups = []
    for group in json.loads(record.read_bytes()) if record.is_file() else []:
        if group != [left_out]:
            groups.append([name for name in group if name != left_out])
    return groups if len(groups) > 1 else []


def dates_in_order(folder: Path, latest: int) -> dict[Path, int]:
    """A date for each of a package's files, in the author's order. With no record of that, they all tie."""
    record = folder / ORDER_FILE
    groups = json.loads(record.read_bytes()) if record.is_file() else [[]]
    earliest = latest - STEP_SECONDS * (len(groups) - 1)
    dates = dict.fromkeys(authors_files(folder), earliest)
    for position, group in enumerate(groups):
        for name in group:
            dates[folder / name] = earliest + STEP_SECONDS * position
    return dates
