"""A second opinion on a whole run, for a terminal."""

from pathlib import Path
from shlex import join

from arena.cli.console import print_result, print_table, warn
from arena.records.wording import counted
from arena.replay_summary import SecondOpinion

_LISTED = 20


def show_opinion(opinion: SecondOpinion, source: Path, asking: list[str]) -> None:
    """`asking` is how the bot was named on the command line, with its parameters."""
    name, asked, differed = opinion.package.name, opinion.asked, opinion.differed
    print_result(
        f"{name} went over {counted(opinion.games, 'hand')}, seeing only what each player saw.", "bold"
    )
    print_result(
        f"It chooses differently in {differed['calls']:,} of {counted(asked['calls'], 'call')} "
        f"and {differed['cards']:,} of {counted(asked['cards'], 'card')}. Forced moves are not counted."
    )
    if opinion.unanswered:
        warn(f"It gave no legal answer to {counted(opinion.unanswered, 'more choice')}: {opinion.problem}")
    if not (found := opinion.differences()):
        return
    print_result()
    print_table(
        ["Player", "Choice", ">Times", ">Board", ">Leg"],
        [[row.player, row.what, f"{row.times:,}", str(row.board), str(row.leg)] for row in found[:_LISTED]],
    )
    if len(found) > _LISTED:
        print_result(f"These are the commonest of {len(found):,}. For them all, add: --json", "dim")
    first = found[0]
    where = [
        "--board",
        first.board,
        "--leg",
        first.leg,
        *["--arm", first.arm] * first.arm,
        "--seat",
        first.seat,
    ]
    print_result(f"\nSee one: {join(map(str, ['arena', 'replay', source, *asking, *where]))}")
