"""Whether this installation runs its hot path as compiled code. `setup.py` does the compiling."""

from arena.rules import game

NOT_COMPILED = (
    "This arena is not compiled, so runs between quick bots take about 8 times as long. "
    "To compile it, install a C compiler and Python's headers, and then install the arena from its source."
)


def is_compiled() -> bool:
    return not game.__file__.endswith(".py")
