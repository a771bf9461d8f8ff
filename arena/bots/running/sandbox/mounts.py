"""The part of this machine's files that a sandboxed process can see, as arguments for bubblewrap."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import arena
from arena.cache import cache_folder

_SYSTEM = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "libx32")
# Of /etc, only what toolchains link to or load.
_SETTINGS = ("alternatives", "ld.so.cache", "java*", "maven", "ssl/certs", "ssl/openssl.cnf", "m2.conf")
_NETWORK_SETTINGS = (
    "resolv.conf",
    "hosts",
    "nsswitch.conf",
    "pki/tls/certs",
    "pki/ca-trust",
    "ssl/cert.pem",
    "pki/tls/cert.pem",
    "pki/java",
    "crypto-policies",
)
_CERTIFICATE_VARIABLES = (
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "NODE_EXTRA_CA_CERTS",
    "CARGO_HTTP_CAINFO",
    "PIP_CERT",
)
# With more links than this into one folder, the folder is shown: each mount slows a start.
_MOST_FILES_OF_A_FOLDER = 8


@cache
def _system(network: bool) -> tuple[list[str], list[Path]]:
    """The arguments that make the top-level links, and the folders to show."""
    links, shown = [], []
    for path in (Path("/", name) for name in _SYSTEM):
        if path.is_symlink():
            links += ["--symlink", os.readlink(path), str(path)]
        elif path.is_dir():
            shown.append(path)
    patterns = (*_SETTINGS, *(_NETWORK_SETTINGS if network else ()))
    settings = [path for pattern in patterns for path in Path("/etc").glob(pattern) if path.exists()]
    named = [Path(os.environ.get(name, "")) for name in _CERTIFICATE_VARIABLES] if network else []
    settings += [path for path in named if path.is_absolute() and path.exists()]
    # An alternative can lead anywhere, and `toolchains.py` decides which of those places are shown.
    return links, [*shown, *settings, *linked_from([p for p in settings if p.name != "alternatives"], shown)]


def linked_from(folders: list[Path], shown: list[Path]) -> list[Path]:
    """Where the links inside these folders lead, apart from what is shown already."""
    seen = tuple(f"{path}/" for path in (*shown, *folders))
    walked = [(parent, [*inner, *files]) for folder in folders for parent, inner, files in os.walk(folder)]
    places = [os.path.join(parent, name) for parent, names in walked for name in names]
    targets = set()
    for place in filter(os.path.exists, places):
        while os.path.islink(place):
            step = os.path.normpath(os.path.join(os.path.dirname(place), os.readlink(place)))
            if step.startswith(seen) or not os.path.exists(step):
                break
            targets.add(Path(step))
            place = step
    crowds = Counter(target.parent for target in targets if len(target.parts) > 3)
    return sorted({t.parent if crowds[t.parent] > _MOST_FILES_OF_A_FOLDER else t for t in targets})


def _always_private() -> list[Path]:
    """These are seldom inside a folder that is shown. In a container, the checkout is often in /usr/src."""
    source = Path(arena.__file__).parent.parent
    checkout = [source] if (source / "pyproject.toml").exists() else []
    return [Path.home(), cache_folder(), Path(tempfile.gettempdir()), *checkout]


def read_only_view(shown: Iterable[Path], private: Iterable[Path], network: bool) -> list[str]:
    """Shows the system and these paths. For any file, the nearest shown or private path above it decides."""
    links, system = _system(network)
    is_shown = {path.resolve(): False for path in (*_always_private(), *private)}
    is_shown |= dict.fromkeys([*system, *shown], True)
    arguments, covers = [*links], []
    for path in sorted(is_shown):
        inherited = next((is_shown[parent] for parent in path.parents if parent in is_shown), False)
        if is_shown[path] == inherited or _is_behind_link(path, links):
            continue
        if is_shown[path]:
            # Left to itself, bubblewrap makes the folders above a mount for their owner alone.
            arguments += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
        elif path.is_dir():
            arguments += ["--tmpfs", str(path)]
            covers += ["--remount-ro", str(path)]
        elif path.exists():
            arguments += ["--ro-bind", os.devnull, str(path)]
    return arguments + covers


def _is_behind_link(path: Path, links: list[str]) -> bool:
    """Whether a path goes through /bin or the like where that is a link, and so is in /usr already."""
    return len(path.parts) < 2 or f"/{path.parts[1]}" in links[2::3]
