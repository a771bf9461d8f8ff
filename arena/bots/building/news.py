"""Carries word of a long build to whoever is waiting for it: a terminal, or a worker's organiser."""

from collections.abc import Callable

_listeners: list[Callable[[str], None]] = []


def listen(listener: Callable[[str], None]) -> None:
    """A process has one listener, which replaces any earlier one."""
    _listeners[:] = [listener]


def tell(line: str) -> None:
    for listener in _listeners:
        listener(line)
