"""The errors that reach a user as one plain message."""

import errno
from collections.abc import Iterable

__all__ = ["ArenaError", "CheckFailed", "describe", "first_leaf", "missing_extra", "suggest"]


class ArenaError(Exception):
    """Bad usage, or input that cannot be read."""

    exit_status = 2


class CheckFailed(ArenaError):
    """The input was read, and is wrong."""

    exit_status = 1


class HostFailure(ArenaError):
    """The arena or its machine has failed. No bot or team is to blame, and it may work another time."""


class DiskFull(ArenaError):
    """There is no room to write. It is no fault of whoever sent what was being written."""


def is_disk_full(error: BaseException) -> bool:
    no_room = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return isinstance(error, DiskFull) or (isinstance(error, OSError) and error.errno in no_room)


def missing_extra(what: str, extra: str) -> ArenaError:
    return ArenaError(
        f"{what} needs the '{extra}' extra. In the arena's source folder, run: pip install '.[{extra}]'"
    )


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists them if none is near."""
    import difflib  # not at the top: every bot process loads this module

    choices = list(known)
    if nearest := difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0.55):
        return f"Did you mean '{nearest[0]}'?"
    listed = ", ".join(choices[:20]) + (", ..." if len(choices) > 20 else "")
    return f"The choices are: {listed}."


def as_sentence(cause: object) -> str:
    return str(cause) if str(cause).endswith((".", "?")) else f"{cause}."


def describe(error: ArenaError | OSError) -> str:
    """Our own message, or the system's words for what went wrong and the file concerned."""
    if isinstance(error, ArenaError):
        return str(error)
    cause = "the disk is full" if error.errno == errno.ENOSPC else error.strerror or str(error)
    return f"{error.filename}: {cause}." if error.filename else f"{cause}."


def first_leaf(error: BaseException) -> BaseException:
    """The error itself, from inside the groups that concurrent tasks wrap it in."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
