"""Where bots are built and run."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from arena.bots.package import Package
from arena.bots.process import Command
from arena.bots.workspace import add_python
from arena.protocol import ADDRESS_VARIABLE

SOCKET_NAME = "referee.sock"


class Host:
    """Runs a bot in a fresh copy of its built folder, so that nothing it writes there lasts."""

    is_isolated = False

    def build_command(self, package: Package, folder: Path, workspace: Path) -> Command:
        return self._command(package.manifest.build, folder, workspace)

    def run_command(self, package: Package, built: Path, workspace: Path) -> Command:
        copy = Path(shutil.copytree(built, workspace / "bot", symlinks=True))
        return self._command(package.manifest.run, copy, workspace)

    def _command(self, arguments: Sequence[str], folder: Path, workspace: Path) -> Command:
        scratch = workspace / "scratch"
        scratch.mkdir()
        environment = {
            "PATH": os.pathsep.join([str(add_python(workspace / "bin")), os.environ.get("PATH", os.defpath)]),
            "HOME": str(scratch),
            "TMPDIR": str(scratch),
            "LANG": "C.UTF-8",
            "PYTHONHASHSEED": "0",
            "PYTHONUNBUFFERED": "1",
            ADDRESS_VARIABLE: f"unix://{workspace / SOCKET_NAME}",
        }
        warden = [sys.executable, "-I", "-S", str(Path(__file__).with_name("warden.py"))]
        return Command([*warden, *arguments], environment, folder)
