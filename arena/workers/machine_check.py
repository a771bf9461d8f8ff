"""Checks what jobs need: builds, runtimes and the temporary folder. If any broke, no bot is blamed."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from arena.bots.building.build import build_with_snapshot
from arena.bots.file_snapshots import Listing, Witness, first_loss, list_files
from arena.bots.packaging.package import Package
from arena.bots.running.host import Host
from arena.bots.running.runtimes import runtimes
from arena.errors import HostFailure


class MachineCheck:
    """Remembers how these things were before a job. A sandboxed bot can change none of them."""

    def __init__(self, packages: Iterable[Package]) -> None:
        self._witness = Witness(Path(tempfile.gettempdir()))
        self._before: dict[Path, Listing] = {}
        wanted = {package.manifest.runtime for package in packages}
        for name, folder in runtimes().items():
            if name in wanted:
                self._before[folder] = list_files(folder, skipping="__pycache__")

    async def build(self, package: Package, host: Host) -> Path:
        """The folder that a bot runs from, which is watched from then on."""
        built = await build_with_snapshot(package, host)
        # Not a new listing: that would take any damage since the build was checked for the way it should be.
        self._before.setdefault(built.folder, built.files)
        return built.folder

    def require_sound(self) -> None:
        for folder, before in self._before.items():
            lost = first_loss(before, list_files(folder))
            if lost:
                raise HostFailure(f"{folder / lost} was removed or changed during play.")
        self._witness.require_unharmed()
