"""A comparison's verdict, for a terminal."""

from pathlib import Path
from shlex import quote

from arena.analysis.ratings.comparison import Comparison
from arena.cli.console import print_result, print_table, warn
from arena.records.wording import counted, interval, pence


def show_comparison(found: Comparison, folder: Path) -> None:
    estimate = found.estimate
    print_result(found.sentence, "bold")
    evidence = counted(estimate.boards, "board")
    within = (
        "too few for an interval" if estimate.low is None else f"95%: {interval(estimate.low, estimate.high)}"
    )
    print_result(f"The difference is {pence(estimate.difference)} pence a game over {evidence} ({within}).")
    for name, faults in zip((found.new, found.old), found.faults, strict=True):
        if faults:
            warn(f"{name} had {counted(faults, 'fault')}, whose penalties are counted.")
    if found.differed_most:
        print_result("\nWhere they differed most:\n")
        print_table(
            [">Board", ">Pence/game"], [[str(board), pence(gap)] for board, gap in found.differed_most]
        )
        print_result(f"\nSee one: arena show {quote(str(folder))} --board {found.differed_most[0][0]}")
