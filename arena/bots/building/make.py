"""Runs before every `make` in a build, and holds it to one rule:

A product that came with the bot is made again, unless it is data that is later than all that it is made from.

Left to itself, make would keep a product whose date ties with its source's.

A rule that names no source may be a download, which fails with no network. If such a rule fails, compiled
code is used as it was sent, unless the rule has been seen to use a file that may have been edited since.

Usage: python -I -S make.py START STOP MAKE [ARGUMENTS...], where the files that came with the bot are dated
from START up to STOP, or COMPILED_EARLIER_BY before that.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Compiled code may be for another machine, so it is dated before all else.
COMPILED_EARLIER_BY = 600_000_000
_OUT_OF_DATE = 1_000_000_000
_TIE_SECONDS = 1  # see `date_for_build`

# Make expands SHELL for each line of a recipe. This one names the product and its sources, and runs nothing.
_MARK = "arena-product"
_REHEARSAL = f"""
%: override SHELL = $(info {_MARK}\t$(CURDIR)\t$@\t$^)true
MAKEFILE_LIST :=
"""
# With these flags the shell runs `true` in place of every recipe, except that of one product.
# A make inside that recipe is not given these rules.
_ONE_RECIPE = """
%: override .SHELLFLAGS = -c $(if $(subst $(abspath $(ARENA_PRODUCT)),,$(abspath $@)),true)
MAKEFILES := $(wordlist 2,$(words $(MAKEFILES)),$(MAKEFILES))
MAKEFILE_LIST :=
"""
_PROGRAM_NOT_FOUND = re.compile(r"\] \w+ 127$", re.MULTILINE)  # as in "[Makefile:2: bot] Error 127"


def outdate_products(sent_dates: range, make_command: list[str]) -> None:
    products = _products(make_command)
    compiled_from_nothing = []
    for product, sources in products.items():
        _read_manifest_among(sources)
        date = _date_as_sent(product, sent_dates)
        if date is None:
            continue
        if not sources:
            if date not in sent_dates:
                compiled_from_nothing.append(Path(product))
            continue
        source_dates = [_date_as_sent(source, sent_dates) for source in _present(sources, products)]
        if not _is_up_to_date(date, source_dates, sent_dates):
            os.utime(product, (_OUT_OF_DATE, _OUT_OF_DATE))
    for compiled in compiled_from_nothing:
        _remove_unless_irreplaceable(compiled, make_command)


def _remove_unless_irreplaceable(product: Path, make_command: list[str]) -> None:
    """Tries a rule that names no source, and sees which of the bot's files it uses."""
    made_at = product.stat().st_mtime + COMPILED_EARLIER_BY
    with tempfile.TemporaryDirectory(dir=Path.home()) as aside:
        as_sent = shutil.move(product, aside)
        files = _files_beside(product)
        with _noting_reads(files) as read_by_make:
            rehearsed = _rehearse(make_command)
        if not read_by_make:  # not even the Makefile, so this disk does not note what is read
            return
        with _noting_reads(files) as read:
            tried = _run_make(make_command, _ONE_RECIPE, product=product)
        sources = read - read_by_make
        if tried.returncode == 0 and product.exists():
            if sources:  # the build may change them first
                product.unlink()
            return
        product.unlink(missing_ok=True)
        if _PROGRAM_NOT_FOUND.search(tried.stderr):  # a missing compiler reads nothing
            sources |= files.keys() & _named_by_recipe(product, rehearsed)
        if all(made_at > files[source].st_mtime + _TIE_SECONDS for source in sources):
            product.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(as_sent, product)


def _files_beside(product: Path) -> dict[Path, os.stat_result]:
    """All of the bot's files, as they are now."""
    bot = next((folder for folder in product.parents if (folder / "bot.toml").exists()), Path.cwd())
    return {path.resolve(): path.stat() for path in bot.rglob("*") if path.is_file()}


@contextmanager
def _noting_reads(files: dict[Path, os.stat_result]) -> Iterator[set[Path]]:
    """The set is filled at the end, with the files that were read meanwhile."""
    for path, before in files.items():
        os.utime(path, ns=(0, before.st_mtime_ns))
    read: set[Path] = set()
    yield read
    for path, before in files.items():
        if not path.exists():
            continue
        if path.stat().st_atime:
            read.add(path)
        else:
            os.utime(path, ns=(before.st_atime_ns, path.stat().st_mtime_ns))


def _named_by_recipe(product: Path, rehearsed: list[str]) -> set[Path]:
    named: set[Path] = set()
    folder = target = ""
    for line in rehearsed:
        if line.startswith(f"{_MARK}\t"):
            _, folder, target, _ = line.split("\t", 3)
        elif Path(folder, target) == product:
            named.update(Path(os.path.abspath(Path(folder, word))) for word in line.split())
    return named


def _read_manifest_among(sources: set[str]) -> None:
    """Make may only look at its date. Reading it leaves the trace that `twins.py` looks for."""
    for source in map(Path, sources):
        if source.name == "bot.toml" and source.is_file():
            source.read_bytes()


def _products(make_command: list[str]) -> dict[str, set[str]]:
    """Each file that this command could make, with the files that it is made from."""
    products: dict[str, set[str]] = {}
    for line in _rehearse(make_command):
        if line.startswith(f"{_MARK}\t"):
            _, folder, product, sources = line.split("\t", 3)
            known = products.setdefault(os.path.join(folder, product), set())
            known.update(os.path.join(folder, source) for source in sources.split())
    return products


def _rehearse(make_command: list[str]) -> list[str]:
    return _run_make(make_command, _REHEARSAL, "--dry-run", "--always-make").stdout.splitlines()


def _run_make(
    make_command: list[str], first_rules: str, *options: str, product: Path | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs it with these rules before the bot's own."""
    with tempfile.NamedTemporaryFile("w") as rules:
        rules.write(first_rules)
        rules.flush()
        make, *arguments = make_command
        makefiles = f"{rules.name} {os.environ.get('MAKEFILES', '')}"
        return subprocess.run(
            [make, "--keep-going", *options, *arguments],
            env=os.environ | {"MAKEFILES": makefiles, "ARENA_PRODUCT": str(product or "")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="surrogateescape",
        )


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
    return date if date in sent_dates or date + COMPILED_EARLIER_BY in sent_dates else None


def _is_up_to_date(date: int, source_dates: list[int | None], sent_dates: range) -> bool:
    """A source that did not come with the bot is left for make to judge."""
    dates = [source_date for source_date in source_dates if source_date is not None]
    if any(other not in sent_dates for other in [date, *dates]):  # it is compiled, or a source is
        return False
    return all(date > source_date + _TIE_SECONDS for source_date in dates)


if __name__ == "__main__":
    start, stop, *command = sys.argv[1:]
    outdate_products(range(int(start), int(stop)), command)
