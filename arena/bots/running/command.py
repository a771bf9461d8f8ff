"""What a host makes of a bot: a command that builds or runs it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Command:
    """A command to run. `arguments` start a wrapper, with which everything beneath it ends.

    A supervisor is told to end by closing its standard input. Any other wrapper is killed.
    """

    arguments: Sequence[str]
    environment: Mapping[str, str]
    folder: Path
    has_supervisor: bool = False
    files: Sequence[int] = ()  # descriptors that the process inherits

    def close_files(self) -> None:
        for file in self.files:
            os.close(file)
