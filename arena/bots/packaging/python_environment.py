"""What a machine offers to Python bots: its interpreter, its packages and its runtimes."""

import os
import platform
import site
from functools import cache
from importlib.metadata import distributions
from typing import Any

from packaging import markers, tags
from packaging.utils import canonicalize_name

from arena.bots.running.runtimes import python_libraries, runtimes

# These say more about a server than a stranger needs to know, and no package depends on them.
_PRIVATE_MARKERS = ("platform_release", "platform_version")


def python_environment(hides_samples: bool = False) -> dict[str, Any]:
    own = [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
    libraries = _libraries(*own)
    modules = {*libraries["modules"], "arena", "sample_bots"} - ({"sample_bots"} if hides_samples else set())
    return {
        "python": platform.python_version(),
        "platforms": list(tags.platform_tags()),
        "markers": {**markers.default_environment(), **dict.fromkeys(_PRIVATE_MARKERS, "0")},
        "packages": libraries["packages"],
        "modules": sorted(modules),
        "runtimes": {name: _libraries(str(python_libraries(folder))) for name, folder in runtimes().items()},
    }


def environment_words(offered: dict[str, Any]) -> str:
    notable = [
        f"{name} {offered['packages'][name]}"
        for name in ("numpy", "scipy", "numba")
        if name in offered["packages"]
    ]
    return (
        f"The server has Python {offered['python']} on {offered['markers']['platform_system']} "
        f"{offered['markers']['platform_machine']}, with {', '.join(notable)}. "
        f"Its runtimes: {', '.join(offered['runtimes']) or 'none'}."
    )


def _libraries(*folders: str) -> dict[str, Any]:
    return _read_libraries(
        tuple((folder, os.stat(folder).st_mtime) for folder in folders if os.path.isdir(folder))
    )


@cache
def _read_libraries(dated_folders: tuple[tuple[str, float], ...]) -> dict[str, Any]:
    folders = [folder for folder, _ in dated_folders]
    found = [package.metadata for package in distributions(path=folders) if package.read_text("METADATA")]
    names = {entry.partition(".")[0] for folder in folders for entry in os.listdir(folder)}
    return {
        "packages": dict(sorted((canonicalize_name(facts["Name"]), facts["Version"]) for facts in found)),
        "modules": sorted(name for name in names if name.isidentifier()),
    }
