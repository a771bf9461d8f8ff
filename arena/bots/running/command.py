"""What a host makes of a bot: a command that builds or runs it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.running.sandbox.lock_guard import LockGuard


@dataclass(frozen=True)
class Command:
    """A command to run. `arguments` start a wrapper, with which everything beneath it ends.

    The wrapper's standard input is a socket. It waits for a line there before it starts anything, and sends a
    byte back just before the bot's own command. A supervisor ends when it closes. Other wrappers are killed.
    """

    arguments: Sequence[str]
    environment: Mapping[str, str]
    folder: Path
    has_supervisor: bool = False
    files: Sequence[int] = ()  # descriptors that the process inherits
    guard: LockGuard | None = None  # which must start it

    def close_files(self) -> None:
        for file in self.files:
            os.close(file)
