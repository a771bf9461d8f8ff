"""Starts the arena's own worker processes."""

import subprocess
import sys
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from os import PathLike


def start_child(module: str, *arguments: str | PathLike[str]) -> tuple[Connection, subprocess.Popen[bytes]]:
    """Runs a module, whose first argument is the descriptor of its end of the connection.

    It is a new interpreter, since gRPC does not survive a fork. It has a session of its own, so that Ctrl-C
    reaches only its parent.
    """
    ours, theirs = Pipe()
    with theirs:
        return ours, subprocess.Popen(
            [sys.executable, "-P", "-m", module, str(theirs.fileno()), *arguments],
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
