"""Where bots are built and run: what every host gives them, and the host that has no sandbox."""

import copy
import json
import os
import shutil
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from arena.bots.limits import Limits
from arena.bots.packaging.package import INSTALLED, Package
from arena.bots.running.command import Command
from arena.bots.running.runtimes import find_runtime, python_libraries
from arena.bots.running.toolchains import python_library_path, toolchains
from arena.bots.running.workspace import BIN, NO_SAMPLES, PYTHON_TOOLS, SOCKET, add_python
from arena.protocol import ADDRESS_VARIABLE, MEMORY_VARIABLE, PARAMS_VARIABLE

# A build that may use the network is told how this machine reaches it.
_NETWORK_VARIABLES = (
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "CARGO_HTTP_CAINFO", "PIP_CERT"),
    *("GOPROXY", "GOSUMDB", "NPM_CONFIG_REGISTRY", "PIP_INDEX_URL"),
)
# Without these, build tools try the network even when they have all that they need.
_OFFLINE = {"CARGO_NET_OFFLINE": "true", "GOPROXY": "off", "NPM_CONFIG_OFFLINE": "true", "PIP_NO_INDEX": "1"}


class Host(ABC):
    """Turns a package into the command that builds it or runs it."""

    is_isolated: bool

    def __init__(self, limits: Limits, build_network: bool, hides_samples: bool = False) -> None:
        self.hides_samples = hides_samples
        self.limits = limits
        self.build_network = build_network

    def with_network(self) -> Self:
        connected = copy.copy(self)
        connected.build_network = True
        return connected

    @abstractmethod
    def build_command(self, package: Package, folder: Path, home: Path, workspace: Path) -> Command:
        """Builds in `folder`. The build may write there and in `home`."""

    @abstractmethod
    def run_command(self, package: Package, built: Path, workspace: Path) -> Command:
        """Runs a bot that dials the socket in `workspace`. Nothing that it writes outlasts the workspace."""

    @abstractmethod
    def tool_path(self, for_build: bool) -> Sequence[str]:
        """The folders in which a bot finds the system's tools."""

    def has_tool(self, name: str, package: Package, for_build: bool) -> bool:
        return name in PYTHON_TOOLS or self.find_tool(name, package, for_build) is not None

    def find_tool(self, name: str, package: Package, for_build: bool) -> str | None:
        return shutil.which(name, path=os.pathsep.join(self._path(package, for_build)))

    def _path(self, package: Package, for_build: bool) -> list[str]:
        runtime = package.manifest.runtime
        runtime_tools = [str(find_runtime(runtime) / "bin")] if runtime else []
        return [*runtime_tools, *self.tool_path(for_build)]

    def _environment(
        self, package: Package, for_build: bool, socket_folder: Path, home: Path, folder: Path
    ) -> dict[str, str]:
        """The paths are the workspace, the scratch space and the bot's folder, as the bot sees them."""
        environment = {
            "PATH": os.pathsep.join([str(socket_folder / BIN), *self._path(package, for_build)]),
            "HOME": str(home),
            "LANG": "C.UTF-8",
            **dict.fromkeys(("USER", "LOGNAME"), "bot"),
            "PYTHONHASHSEED": "0",
            "PYTHONUNBUFFERED": "1",
        }
        libraries = [folder / INSTALLED] if package.manifest.needs_build else []
        if self.hides_samples:
            libraries.append(socket_folder / BIN / NO_SAMPLES)
        if package.manifest.runtime:
            runtime = find_runtime(package.manifest.runtime)
            environment["ARENA_RUNTIME"] = str(runtime)
            libraries.append(python_libraries(runtime))
        for name, folders in (("PYTHONPATH", libraries), ("LD_LIBRARY_PATH", python_library_path())):
            if folders:
                environment[name] = os.pathsep.join(map(str, folders))
        if not for_build:
            return environment | {
                "TMPDIR": str(home),
                ADDRESS_VARIABLE: f"unix://{socket_folder / SOCKET}",
                MEMORY_VARIABLE: str(self.limits.memory_mib),
                PARAMS_VARIABLE: json.dumps(package.params),
                # Thinking is CPU time, so more threads only use it up faster.
                "OMP_NUM_THREADS": "1",
            }
        # Java takes its home from the user database, and Go would fetch a newer Go.
        environment |= {"MAVEN_OPTS": f"-Duser.home={home}", "GOTOOLCHAIN": "local"}
        if self.build_network:
            return environment | {name: os.environ[name] for name in _NETWORK_VARIABLES if name in os.environ}
        return environment | _OFFLINE


def build_arguments(package: Package) -> list[str]:
    listed = package.manifest.requirements
    installer = ["python", "-P", "-m", "arena.bots.building.install", listed] if listed else []
    return [*installer, *package.manifest.build]


def run_arguments(package: Package) -> list[str]:
    bridge = ["python", "-P", "-m", "arena.sdk.stdio"] if package.manifest.protocol == "stdio" else []
    if package.manifest.whole_game:
        bridge.append("--whole-game")
    return [*bridge, *package.manifest.run]


class OpenHost(Host):
    """No sandbox. A bot runs in a fresh copy of its built folder, and is trusted to stay there."""

    is_isolated = False

    def tool_path(self, for_build: bool) -> Sequence[str]:
        # The real toolchains come first, since a version manager's shims need the organiser's home.
        return [*toolchains(for_build).folders, *os.get_exec_path()]

    def build_command(self, package: Package, folder: Path, home: Path, workspace: Path) -> Command:
        add_python(workspace, self.hides_samples)
        return _supervised(
            build_arguments(package), self._environment(package, True, workspace, home, folder), folder
        )

    def run_command(self, package: Package, built: Path, workspace: Path) -> Command:
        add_python(workspace, self.hides_samples)
        folder = Path(shutil.copytree(built, workspace / "bot", symlinks=True))
        scratch = workspace / "scratch"
        scratch.mkdir()
        return _supervised(
            run_arguments(package), self._environment(package, False, workspace, scratch, folder), folder
        )


def _supervised(arguments: Sequence[str], environment: dict[str, str], folder: Path) -> Command:
    supervisor = [sys.executable, "-I", "-S", str(Path(__file__).with_name("supervisor.py"))]
    return Command([*supervisor, *arguments], environment, folder, has_supervisor=True)
