"""Measures speed and memory, and prints one table. Exits with 1 if a target is missed."""

import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from arena.bots.running.threads import cores
from arena.cli.console import print_status, print_table
from benchmarks.measure import Bench, Row

SECTIONS = (
    "speed",
    "first_minute",
    "ten_boards",
    "batching",
    "compilation",
    "scale",
    "gauntlet",
    "sandbox",
    "builds",
    "analysis",
    "statistics",
    "fair_play",
    "look_alikes",
    "web",
    "flood",
    "versions",
    "contest",
    "term",
    "server",
    "solver",
    "tuning",
    "env",
    "scholar",
    "champion",
)


def main() -> int:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of: {', '.join(SECTIONS)}")
    parser.add_argument("--dealer", type=Path, metavar="DIR", help="the folder of a built ACPC dealer")
    parser.add_argument(
        "--release", type=Path, metavar="DIR", help="a checkout of the release, to save setting one up again"
    )
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    results: list[tuple[str, Row]] = []
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
        bench = Bench(
            Path(scratch),
            options.dealer and options.dealer.resolve(),
            options.release and options.release.resolve(),
        )
        bench.tournament(1)  # builds the bot, and warms the file cache
        for section in options.sections or SECTIONS:
            for row in import_module(f"benchmarks.{section}").rows(bench):
                print_status(f"{section}: {row.measure}: {row.result}", style="dim")
                results.append((section, row))
    verdicts = {None: "", True: "met", False: "MISSED"}
    print_table(
        ["Section", f"Measure ({cores()} cores)", ">Result", "Target", ""],
        [[section, row.measure, row.result, row.target, verdicts[row.is_met]] for section, row in results],
    )
    return int(any(row.is_met is False for _, row in results))


sys.exit(main())
