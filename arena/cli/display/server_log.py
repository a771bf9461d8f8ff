"""Prints a server's log."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from arena.cli.console import print_status
from arena.competition.deadlines import time_words


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Further lines are set in, so that nothing that a team wrote can pass for an entry in the log.
        text = "\n    ".join(record.getMessage().splitlines())
        style = "yellow" if record.levelno >= logging.WARNING else ""
        try:
            print_status(f"{time_words(record.created, to_the_second=True)}  {text}", style)
        except OSError:  # the log's disk may be full, and the server goes on without it
            return


@contextmanager
def printing_the_log() -> Iterator[None]:
    logger, printer = logging.getLogger("arena"), _Printer()
    logger.setLevel(logging.INFO)
    logger.addHandler(printer)
    try:
        yield
    finally:
        logger.removeHandler(printer)
