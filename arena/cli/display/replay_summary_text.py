"""The summary of a replayed run, for a terminal."""

from pathlib import Path
from shlex import join

from arena.cli.console import print_result, print_table, warn
from arena.records.wording import counted
from arena.replay_summary import ReplaySummary

_LISTED = 20


def show_summary(summary: ReplaySummary, source: Path, asking: list[str]) -> None:
    """`asking` is how the bot was named on the command line, with its parameters."""
    name = summary.package.name
    asked = summary.asked
    differed = summary.differed
    print_result(
        f"{name} went over {counted(summary.games, 'hand')}, seeing only what each player saw.", "bold"
    )
    print_result(
        f"It chooses differently in {differed['calls']:,} of {counted(asked['calls'], 'call')} "
        f"and {differed['cards']:,} of {counted(asked['cards'], 'card')}. Forced moves are not counted."
    )
    if summary.unanswered:
        warn(f"It gave no legal answer to {counted(summary.unanswered, 'more choice')}: {summary.problem}")
    found = summary.differences()
    if not found:
        return
    print_result()
    print_table(
        ["Player", "Choice", ">Times", ">Board", ">Leg"],
        [[row.player, row.what, f"{row.times:,}", str(row.board), str(row.leg)] for row in found[:_LISTED]],
    )
    if len(found) > _LISTED:
        print_result(f"These are the commonest of {len(found):,}. For them all, add: --json", "dim")
    first = found[0]
    command = ["arena", "replay", str(source), *asking, "--board", str(first.board), "--leg", str(first.leg)]
    if first.arm:
        command += ["--arm", str(first.arm)]
    command += ["--seat", first.seat]
    print_result(f"\nSee one: {join(command)}")
