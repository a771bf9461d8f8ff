"""Runs before every `make` in a build, and marks as out of date the products that were sent with the bot.

No date tells a generated text file from its source, so make itself is asked. `make --always-make` would not
do: it would fetch again what a bot has brought along, and a build may have no network.

Usage: python -I -S make.py DATES MAKE [ARGUMENTS...], where only the files that were sent have one of DATES.
"""

import os
import re
import subprocess
import sys
from contextlib import suppress

_LONG_AGO = 1e9
# Even with --question, make runs the lines that mention $(MAKE).
_RUN_NOTHING = b"%: override SHELL = true\nMAKEFILE_LIST :=\n"
_RULE = re.compile(r"^([^#\s][^:=\n]*)::?(?: (.*))?$", re.MULTILINE)
_RECIPE = re.compile(r"^#  (?:recipe|commands) to execute.*", re.MULTILINE)
_COMPILER = re.compile(r"(?<![\w.-])(g?cc|[cg]\+\+|clang|CC|CXX|rustc|javac|ghc|(go|cargo) build)(?!\w)")


def outdate_products(dates: set[float], make: str, arguments: list[str]) -> None:
    asked = subprocess.run(
        [make, "--print-data-base", "--question", "--keep-going", *arguments],
        input=_RUN_NOTHING,
        env=os.environ | {"LC_ALL": "C", "MAKEFILES": f"/dev/stdin {os.environ.get('MAKEFILES', '')}"},
        capture_output=True,
    )
    database = os.fsdecode(asked.stdout)
    folder = "".join(re.findall(r"^CURDIR :?= (.*)", database, re.MULTILINE)[-1:])
    for entry in database.split("\n\n"):
        facts, *recipe = _RECIPE.split(entry, maxsplit=1)
        if not (recipe and (rules := _RULE.findall(facts))) or "#  Phony target" in facts:
            continue
        target, prerequisites = rules[-1]
        path = os.path.join(folder, target)
        with suppress(OSError):
            if os.stat(path).st_mtime not in dates:
                continue
            if prerequisites.partition("|")[0].strip():
                os.utime(path, (_LONG_AGO, _LONG_AGO))
            elif "#  File has been updated" in facts and _COMPILER.search(recipe[0]):
                os.remove(path)  # with no prerequisites, only a missing file is out of date


if __name__ == "__main__":
    outdate_products(set(map(float, sys.argv[1].split(","))), sys.argv[2], sys.argv[3:])
