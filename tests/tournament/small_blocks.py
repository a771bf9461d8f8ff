"""The `arena` command with a cap on the size of a block, so that a few boards make several blocks."""

import sys
from functools import partialmethod

from tests.commands import ROOT, start_arena


def start_in_small_blocks(size, *arguments, **options):
    return start_arena(size, *arguments, command=[sys.executable, "-m", __name__], cwd=ROOT, **options)


if __name__ == "__main__":
    from arena.cli import main
    from arena.tournament.runner import RoundRunner

    RoundRunner.step = partialmethod(RoundRunner.step, largest_block=int(sys.argv.pop(1)))
    main()
