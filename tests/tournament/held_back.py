"""The `arena` command in small blocks. It holds the last one back, so a test can act before the run ends."""

import sys
from functools import partialmethod
from pathlib import Path

from tests.commands import ROOT, start_arena

BLOCK = 3


def start_held_back(gate, *arguments, **options):
    """With one worker, the last block is not begun until the file `gate` is there."""
    return start_arena(gate, *arguments, command=[sys.executable, "-m", __name__], cwd=ROOT, **options)


if __name__ == "__main__":
    from arena.cli import main
    from arena.tournament.runner import RoundRunner

    gate = Path(sys.argv.pop(1))
    hand_out = RoundRunner._hand_out

    def hand_out_all_but_the_last(runner, largest_block):
        if sum(map(len, runner._backlogs.values())) > BLOCK or gate.exists():
            hand_out(runner, largest_block)

    RoundRunner._hand_out = hand_out_all_but_the_last
    RoundRunner.step = partialmethod(RoundRunner.step, largest_block=BLOCK)
    main()
