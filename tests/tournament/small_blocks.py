"""The `arena` command with a cap on the size of a block, so that a few boards make several blocks."""

import subprocess
import sys
from functools import partialmethod

from tests.commands import ROOT


def start_in_small_blocks(size, *arguments):
    return subprocess.Popen(
        [sys.executable, "-m", __name__, *map(str, [size, *arguments])],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        cwd=ROOT,
    )


def finish(command, status=0):
    """Waits for a command, and returns its standard error on one line."""
    try:
        _, said = command.communicate(timeout=300)
    finally:
        command.kill()
    assert command.returncode == status, said
    assert "Traceback" not in said, said
    return " ".join(said.split())


if __name__ == "__main__":
    from arena.cli import main
    from arena.tournament.runner import RoundRunner

    RoundRunner.step = partialmethod(RoundRunner.step, largest_block=int(sys.argv.pop(1)))
    main()
