"""The sandbox, on bubblewrap. `docs/security.md` says what it stops and what it does not."""

import os
import shutil
import stat
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import arena
from arena.bots.limits import MIB, Limits
from arena.bots.packaging.package import Package
from arena.bots.running.command import Command
from arena.bots.running.host import Host, build_arguments, run_arguments
from arena.bots.running.runtimes import find_runtime
from arena.bots.running.sandbox.bubblewrap import diagnosis, find_bubblewrap
from arena.bots.running.sandbox.lock_guard import lock_guard
from arena.bots.running.sandbox.mounts import read_only_view
from arena.bots.running.sandbox.rlimits import hard_limit_problem, prlimit_options, require_room_for
from arena.bots.running.sandbox.seccomp import PRETEND_SUCCESS, call_filter, lock_filter
from arena.bots.running.system_calls import ARE_KNOWN, system_call
from arena.bots.running.toolchains import (
    SYSTEM_PATH,
    installation_of,
    python_installation,
    sample_bots_folder,
    toolchains,
)
from arena.bots.running.workspace import SOCKET, add_python, add_user

# The same in every sandbox, so that they tell a bot nothing, and what it builds is still there when it runs.
_BOT, _SOCKET_FOLDER, _SCRATCH, _BUILD_HOME = Path("/bot"), Path("/arena"), Path("/tmp"), Path("/build-home")
_NOBODY = 65534
_SHARED_MEMORY_MIB = 8
_BUILD_PROCESSES = 1024
# The two halves of the exchange that `Command` describes.
_AWAIT_THE_WORD = ("/bin/sh", "-c", 'read -r word && exec "$@"', "arena")
_SAY_REACHED = ("/bin/sh", "-c", 'printf . 2>/dev/null >&0; exec "$@" </dev/null', "arena")
_NAMESPACES = ("--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try")


class Sandbox(Host):
    """The host that isolates bots. `private` paths stay hidden, even inside a folder that bots may read."""

    is_isolated = True

    def __init__(
        self, limits: Limits, build_network: bool, private: Sequence[Path] = (), hides_samples: bool = False
    ) -> None:
        super().__init__(limits, build_network, hides_samples)
        self._private = private

    def tool_path(self, for_build: bool) -> Sequence[str]:
        return [*toolchains(for_build).folders, *SYSTEM_PATH]

    def build_command(self, package: Package, folder: Path, home: Path, workspace: Path) -> Command:
        limits = self.limits
        _hand_over(folder)
        _hand_over(home)
        mounts = [
            *_scratch(_SCRATCH, limits.build_disk_mib // 4),
            *self._view(package, workspace, for_build=True),
            *("--bind", str(folder), str(_BOT), "--bind", str(home), str(_BUILD_HOME)),
        ]
        rlimits = prlimit_options(_BUILD_PROCESSES, limits.build_memory_mib, limits.build_disk_mib)
        environment = self._environment(package, True, _SOCKET_FOLDER, _BUILD_HOME, _BOT)
        return _command(mounts, rlimits, build_arguments(package), environment, self.build_network)

    def run_command(self, package: Package, built: Path, workspace: Path) -> Command:
        limits = self.limits
        (workspace / SOCKET).chmod(0o666)
        mounts = [
            *_scratch(_SCRATCH, limits.scratch_mib),
            *self._view(package, workspace, for_build=False),
            *(
                "--ro-bind",
                str(built),
                str(_BOT),
                "--ro-bind",
                str(workspace / SOCKET),
                str(_SOCKET_FOLDER / SOCKET),
            ),
        ]
        require_room_for(limits)
        rlimits = prlimit_options(limits.processes, limits.memory_mib, limits.scratch_mib)
        environment = self._environment(package, False, _SOCKET_FOLDER, _SCRATCH, _BOT)
        # A bubblewrap that is set-user-id would lose its powers under the guard's filter.
        guard = None if os.stat(find_bubblewrap()[0]).st_mode & stat.S_ISUID else lock_guard()
        command = _command(mounts, rlimits, run_arguments(package), environment, may_lock=guard is not None)
        return replace(command, guard=guard)

    def _view(self, package: Package, workspace: Path, for_build: bool) -> list[str]:
        shown = [*_always_shown(), *toolchains(for_build).installations]
        private = list(self._private)
        if self.hides_samples:
            private.append(sample_bots_folder())
        else:
            shown.append(sample_bots_folder())
        if package.manifest.runtime:
            shown.append(find_runtime(package.manifest.runtime))
        view = read_only_view(shown, private, network=for_build and self.build_network)
        python = add_python(workspace, self.hides_samples)
        view += ["--dir", str(_SOCKET_FOLDER), "--ro-bind", str(python), str(_SOCKET_FOLDER / python.name)]
        user, group = (_NOBODY, _NOBODY) if os.geteuid() == 0 else (os.getuid(), os.getgid())
        for file in add_user(workspace, user, group, _BUILD_HOME if for_build else _SCRATCH):
            view += ["--dir", "/etc", "--ro-bind", str(file), f"/etc/{file.name}"]
        return view


@cache
def sandbox_problem() -> str | None:
    """Why the sandbox does not work on this machine, if it does not."""
    if sys.platform != "linux":
        return "it needs Linux"
    for tool in ("prlimit", "choom"):
        if not _find(tool):
            return f"{tool} is not installed (it is in the package util-linux)"
    problem = find_bubblewrap()[1] or hard_limit_problem()
    if problem:
        return problem
    sdk = Path(arena.__file__).parent / "sdk" / "__init__.py"
    probe = ["sh", "-c", 'test -x "$1" && test -r "$2" || { echo "$3"; exit 1; }', "sh", sys.executable]
    probe += [str(sdk), "the arena's Python and its libraries must be readable by every user"]
    mounts = [*_scratch(_SCRATCH, 1), *read_only_view(_always_shown(), (), False), "--dir", str(_BOT)]
    command = _command(mounts, prlimit_options(8, 64, 1), probe, {"PATH": os.pathsep.join(SYSTEM_PATH)})
    try:
        tried = subprocess.run(
            command.arguments, input="\n", env={}, pass_fds=command.files, capture_output=True, text=True
        )
    finally:
        command.close_files()
    return diagnosis((tried.stderr + tried.stdout).strip()) if tried.returncode else None


def _always_shown() -> list[Path]:
    """Under root, bubblewrap runs a second time inside the first."""
    bubblewrap = [installation_of(Path(find_bubblewrap()[0]))] if os.geteuid() == 0 else []
    return [*python_installation(), *bubblewrap]


def _command(
    mounts: list[str],
    rlimits: list[str],
    arguments: Sequence[str],
    environment: Mapping[str, str],
    network: bool = False,
    may_lock: bool = True,
) -> Command:
    setup = [*_NAMESPACES, "--hostname", "arena", "--die-with-parent"]
    if not network:
        setup.append("--unshare-net")
    setup += ["--proc", "/proc", "--dev", "/dev", *_scratch(Path("/dev/shm"), _SHARED_MEMORY_MIB), *mounts]
    setup += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(_BOT)]
    for name, value in environment.items():
        setup += ["--setenv", name, value]
    filters = [call_filter()]
    if not may_lock:
        filters.append(lock_filter(PRETEND_SUCCESS))
    files = [_in_memory(calls) for calls in filters if ARE_KNOWN]
    confine = ["--unshare-user", "--cap-drop", "ALL"]
    confine += [word for file in files for word in ("--add-seccomp-fd", str(file))]
    if os.geteuid() == 0:
        # Root would keep its powers and its files. It mounts, becomes nobody, and is confined as anyone is.
        as_nobody = [_find("setpriv"), f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"]
        inner = [*as_nobody, find_bubblewrap()[0], "--dev-bind", "/", "/", *confine]
    else:
        inner = []
        setup += confine
    # Not on the command line, where a bot could read the paths.
    files.append(_in_memory(b"".join(os.fsencode(word) + b"\0" for word in setup)))
    outer = [_find("choom"), "-n", "1000", "--", find_bubblewrap()[0], "--args", str(files[-1])]
    limited = [_find("prlimit"), *rlimits, "--", *_SAY_REACHED, *arguments]
    return Command([*_AWAIT_THE_WORD, *outer, *inner, *limited], {}, Path("/"), files=files)


def _scratch(path: Path, size_mib: int) -> list[str]:
    return ["--perms", "1777", "--size", str(max(size_mib, 1) * MIB), "--tmpfs", str(path)]


@cache
def _find(tool: str) -> str:
    return shutil.which(tool, path=os.pathsep.join([*SYSTEM_PATH, *os.get_exec_path()])) or ""


def _in_memory(data: bytes) -> int:
    file = (
        system_call("memfd_create", b"sandbox", 1) if ARE_KNOWN else os.open("/tmp", os.O_TMPFILE | os.O_RDWR)
    )
    os.pwrite(file, data, 0)
    return file


def _hand_over(folder: Path) -> None:
    """Lets the sandbox's user write in a folder."""
    if os.geteuid() == 0:
        os.chown(folder, _NOBODY, _NOBODY)
        for parent, folders, files in os.walk(folder):
            for name in folders + files:
                os.chown(os.path.join(parent, name), _NOBODY, _NOBODY, follow_symlinks=False)
