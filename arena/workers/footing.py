"""What a block stands on: builds, runtimes and the temporary folder. If any gave way, no fault is a bot's."""

import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from arena.bots.packaging.package import Package
from arena.bots.running.runtimes import find_runtime
from arena.bots.seals import first_loss, list_files
from arena.errors import HostFailure


class Footing:
    """Remembers how these things were before a block. A sandboxed bot can change none of them."""

    def __init__(self, packages: Iterable[Package], built: Iterable[Path]) -> None:
        self._witness = Path(tempfile.gettempdir(), "in-use")
        self._witness.write_text(self._witness.name)
        runtimes = {find_runtime(bot.manifest.runtime) for bot in packages if bot.manifest.runtime}
        self._before = {folder: list_files(folder) for folder in built}
        self._before |= {folder: list_files(folder, skipping="__pycache__") for folder in runtimes}

    def require_sound(self) -> None:
        for folder, before in self._before.items():
            if lost := first_loss(before, list_files(folder)):
                raise HostFailure(f"{folder / lost} was removed or changed during play.")
        with suppress(OSError):
            if self._witness.read_bytes() == self._witness.name.encode():
                return
        raise HostFailure(f"the temporary folder {self._witness.parent} was emptied during play.")
