"""Runs before every `make` in a build, and holds it to one rule:

A product that came with the bot is made again, unless it is data that is later than all that it is made from.

Left to itself, make would keep a product whose date ties with its source's.

Usage: python -I -S make.py START STOP MAKE [ARGUMENTS...], where the files that came with the bot are dated
from START up to STOP, or have COMPILED_DATE.
"""

import os
import subprocess
import sys
import tempfile

# Compiled code may be for another machine, so its own date counts for nothing.
COMPILED_DATE = 1_100_000_000
_OUT_OF_DATE = 1_000_000_000
_TIE_SECONDS = 1  # see `date_for_build`

# Make expands SHELL for each line of a recipe. This one names the product and its sources, and runs nothing.
_MARK = "arena-product"
_REHEARSAL = f"""
%: override SHELL = $(info {_MARK}\t$(CURDIR)\t$@\t$^)true
MAKEFILE_LIST :=
"""


def outdate_products(sent_dates: range, make_command: list[str]) -> None:
    products = _products(make_command)
    for product, sources in products.items():
        date = _date_as_sent(product, sent_dates)
        if date is None:
            continue
        if not sources:
            if date == COMPILED_DATE:
                os.remove(product)  # with no sources, only a missing file is out of date
            continue
        source_dates = [_date_as_sent(source, sent_dates) for source in _present(sources, products)]
        if not _is_up_to_date(date, source_dates):
            os.utime(product, (_OUT_OF_DATE, _OUT_OF_DATE))


def _products(make_command: list[str]) -> dict[str, set[str]]:
    """Each file that this command could make, with the files that it is made from."""
    with tempfile.NamedTemporaryFile("w") as rehearsal:
        rehearsal.write(_REHEARSAL)
        rehearsal.flush()
        make, *arguments = make_command
        rehearsed = subprocess.run(
            [make, "--dry-run", "--always-make", "--keep-going", *arguments],
            env=os.environ | {"MAKEFILES": f"{rehearsal.name} {os.environ.get('MAKEFILES', '')}"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    products: dict[str, set[str]] = {}
    for line in os.fsdecode(rehearsed.stdout).splitlines():
        if line.startswith(f"{_MARK}\t"):
            _, folder, product, sources = line.split("\t", 3)
            known = products.setdefault(os.path.join(folder, product), set())
            known.update(os.path.join(folder, source) for source in sources.split())
    return products


def _present(sources: set[str], products: dict[str, set[str]]) -> set[str]:
    """Make deletes the files in the middle of a chain, so a missing source stands for its own sources."""
    present = set()
    for source in sources:
        if os.path.exists(source):
            present.add(source)
        else:
            present |= _present(products.get(source, set()), products)
    return present


def _date_as_sent(path: str, sent_dates: range) -> int | None:
    """None if the file is missing, or if the build has written it."""
    if not os.path.exists(path):
        return None
    date = int(os.path.getmtime(path))
    return date if date in sent_dates or date == COMPILED_DATE else None


def _is_up_to_date(date: int, source_dates: list[int | None]) -> bool:
    """A source that did not come with the bot is left for make to judge."""
    if date == COMPILED_DATE or COMPILED_DATE in source_dates:
        return False
    return all(date > source_date + _TIE_SECONDS for source_date in source_dates if source_date is not None)


if __name__ == "__main__":
    start, stop, *command = sys.argv[1:]
    outdate_products(range(int(start), int(stop)), command)
