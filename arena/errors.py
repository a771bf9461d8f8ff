"""The errors that reach a user as one plain message."""

from collections.abc import Iterable


class ArenaError(Exception):
    """Bad usage, or input that cannot be read."""

    exit_status = 2


class CheckFailed(ArenaError):
    """The input was read, and is wrong."""

    exit_status = 1


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists them if none is near."""
    import difflib  # not at the top: every bot process loads this module

    choices = list(known)
    if nearest := difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0.55):
        return f"Did you mean '{nearest[0]}'?"
    listed = ", ".join(choices[:20]) + (", ..." if len(choices) > 20 else "")
    return f"The choices are: {listed}."
