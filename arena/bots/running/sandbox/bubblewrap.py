"""Finds a bubblewrap that will do, and explains why it cannot start on some machines."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

from arena.bots.running.toolchains import SYSTEM_PATH

_LEAST_VERSION = (0, 8)
_NO_NAMESPACES = re.compile("namespace|uid map|RTM_NEW|not permitted|Permission denied")
_CONTAINER_MARKS = (".dockerenv", "run/.containerenv", "run/secrets/kubernetes.io")


@cache
def find_bubblewrap() -> tuple[str, str | None]:
    """Its path, and what is wrong if none will do. The system's comes first: only it has AppArmor's leave."""
    found = [shutil.which("bwrap", path=folder) for folder in (*SYSTEM_PATH, *os.get_exec_path())]
    problem = "bwrap is not installed (it is in the package bubblewrap)"
    for program in dict.fromkeys(map(os.path.realpath, filter(None, found))):
        with suppress(OSError):
            said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout.strip()
            # One that gives no version is broken, and trying it will show how.
            version = tuple(int(number) for number in re.findall(r"\d+", said))
            if not version or version >= _LEAST_VERSION:
                return program, None
            problem = (
                f"{program} is too old ({said}). Put bubblewrap {_LEAST_VERSION[0]}.{_LEAST_VERSION[1]} or "
                "later on your PATH. conda-forge has one"
            )
    return "", problem


def diagnosis(said: str, root: Path = Path("/")) -> str:
    """The cause of a failure to start and its remedy, from what bubblewrap said and the system's settings."""
    problem = f"it cannot start here ({said})"
    cause = _cause(root) if _NO_NAMESPACES.search(said) else None
    return f"{problem}. {cause}" if cause else problem


def _cause(root: Path) -> str | None:
    def setting(name: str) -> str:
        with suppress(OSError):
            return (root / "proc/sys" / name.replace(".", "/")).read_text().strip()
        return ""

    if any((root / mark).exists() for mark in _CONTAINER_MARKS):
        return (
            "This is a container, and it does not allow namespaces. Start it with: --security-opt "
            "seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined, "
            "and not as root"
        )
    if setting("kernel.apparmor_restrict_unprivileged_userns") == "1":
        return (
            "AppArmor forbids user namespaces, as it does from Ubuntu 24.04. To allow them to bubblewrap, "
            "install apparmor-profiles, and run: sudo apparmor_parser "
            "/usr/share/apparmor/extra-profiles/bwrap-userns-restrict"
        )
    for name, wanted in (("kernel.unprivileged_userns_clone", 1), ("user.max_user_namespaces", 15_000)):
        if setting(name) == "0":
            return f"User namespaces are turned off. Turn them on with: sudo sysctl {name}={wanted}"
    return None
