"""A comparison's verdict, for a terminal."""

from pathlib import Path
from shlex import quote

from arena.analysis.ratings.comparison import Comparison
from arena.analysis.ratings.reasons import Reason
from arena.cli.console import print_result, print_table, warn
from arena.records.wording import counted, interval, listed, pence


def show_comparison(found: Comparison, folder: Path, is_over: bool = True) -> None:
    estimate = found.estimate
    print_result(found.sentence, "bold")
    evidence = counted(estimate.boards, "board")
    within = (
        "too few for an interval" if estimate.low is None else f"95%: {interval(estimate.low, estimate.high)}"
    )
    print_result(f"The difference is {pence(estimate.difference)} pence a game over {evidence} ({within}).")
    print_result(f"That is against {listed(found.companions)}. In other company it may differ.", "dim")
    for name, faults in zip((found.new, found.old), found.faults, strict=True):
        if faults:
            warn(f"{name} had {counted(faults, 'fault')}, whose penalties are counted.")
    for name, faults in found.companion_faults.items():
        warn(f"The companion {name} had {counted(faults, 'fault')}, and the stand-in finished those games.")
    if estimate.boards:
        print_result(found.how_many_differed)
    if found.reasons:
        _show_reasons(found)
        first = found.reasons[0]
        print_result(f"\nSee one: arena show {quote(str(folder))} --board {first.board} --leg {first.leg}")
    if estimate.verdict == "undecided" and is_over:
        print_result(f"To go on: arena extend {quote(str(folder))} --boards {max(estimate.boards, 1_000)}")


def _show_reasons(found: Comparison) -> None:
    print_result(f"\nWhere {found.new} first chose differently from OLD, which is {found.old}:\n")
    rows = [
        [
            reason.what,
            f"{reason.games:,}",
            pence(reason.difference),
            _evidence(reason),
            str(reason.board),
            str(reason.leg),
        ]
        for reason in found.reasons
    ]
    print_table(["Reason", ">Games", ">Pence/game", ">95%", ">Board", ">Leg"], rows)
    print_result(f"\n{found.note_on_reasons}", "dim")


def _evidence(reason: Reason) -> str:
    return "too few boards" if reason.too_few_boards else interval(reason.low, reason.high)
