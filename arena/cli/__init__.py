"""The `arena` command: arguments and printing, nothing else.

Commands import what they use when they run, so that none waits for another's libraries.
"""

import atexit
import gc
import os
import signal
import sys

from arena.errors import ArenaError, describe, first_leaf

INTERRUPTED = 130
# Libraries and rows are made by the ten thousand, and hold little for the collector to find.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> None:
    # The matrices are small, and NumPy's idle threads would spin on the bots' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or it would search them all once more as Python exits
    from arena.bots.building import news
    from arena.cli.app import app
    from arena.cli.console import print_status

    news.listen(lambda line: print_status(line, style="dim"))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # By way of Ctrl-C's handler, which trio replaces with one that lets its tasks stop their bots.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        try:
            app(prog_name="arena")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        # Typer and Rich answer a closed pipe with status 1, which here means that a check failed.
        if not isinstance(stop.__context__, BrokenPipeError):
            raise
    except (Exception, BaseExceptionGroup) as group:
        error = first_leaf(group)
        if isinstance(error, KeyboardInterrupt):
            sys.exit(INTERRUPTED)
        if not isinstance(error, ArenaError | OSError):
            raise
        # What is still buffered cannot be written either, and would fail again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # as with `| head`
            sys.exit(0)
        print_status(f"error: {describe(error)}", style="red")
        sys.exit(error.exit_status if isinstance(error, ArenaError) else ArenaError.exit_status)
