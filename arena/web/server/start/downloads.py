"""The files that a newcomer downloads: this very arena as a wheel, and the starters.

The wheel has no compiled modules, so that it installs on any machine.
"""

import base64
import csv
import hashlib
import io
import tomllib
import zipfile
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import distribution, distributions
from pathlib import Path

import arena
from arena.bots.packaging.starters import starter_files

WHEEL_NAME = f"solo_arena-{arena.__version__}-py3-none-any.whl"
_PROJECT = "solo-arena"
_PACKAGES = ("arena", "sample_bots")
_COMPILED_ENDINGS = (".so", ".pyd", ".pyc")
_METADATA_FIELDS = ("Name", "Summary", "Requires-Python", "Requires-Dist", "Provides-Extra")
_WHEEL_FACTS = "Wheel-Version: 1.0\nGenerator: solo-arena\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


@cache
def starter_zip(language: str) -> bytes:
    """What `arena new LANGUAGE my-bot` writes."""
    return _zipped({f"my-bot/{name}": data for name, data in starter_files(language, "my-bot").items()})


@cache
def own_wheel() -> bytes:
    root = Path(arena.__file__).parent.parent
    contents = {name: (root / name).read_bytes() for name in listed_files(root)}
    info = f"solo_arena-{arena.__version__}.dist-info"
    contents[f"{info}/METADATA"] = _metadata().encode()
    contents[f"{info}/WHEEL"] = _WHEEL_FACTS.encode()
    contents[f"{info}/entry_points.txt"] = (
        distribution(_PROJECT).read_text("entry_points.txt") or ""
    ).encode()
    contents[f"{info}/RECORD"] = _record(contents, f"{info}/RECORD").encode()
    return _zipped(contents)


def listed_files(root: Path) -> list[str]:
    """The package's own files, by their paths from `root`. Nothing else that lies among them is given out."""
    names = _listed_by_installer(root) or _listed_by_project(root)
    return sorted(
        name for name in names if name.partition("/")[0] in _PACKAGES and not name.endswith(_COMPILED_ENDINGS)
    )


def _listed_by_installer(root: Path) -> set[str]:
    """Nothing, if `root` is a source folder."""
    for installed in distributions(name=_PROJECT, path=[str(root)]):
        if installed.read_text("RECORD"):
            return {file.as_posix() for file in installed.files or []}
    return set()


def _listed_by_project(root: Path) -> set[str]:
    """Each package's modules, and the data that `pyproject.toml` lists for it."""
    data = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-data"]
    names = set()
    for folder in _package_folders(root, _PACKAGES):
        package = ".".join(folder.relative_to(root).parts)
        for pattern in ["*.py", *data["*"], *data.get(package, [])]:
            for path in folder.glob(pattern.replace("**", "**/*")):
                name = path.relative_to(root).as_posix()
                is_hidden = "/." in name or "/__pycache__/" in name
                if path.is_file() and not is_hidden and _stays_in_the_source(path, root):
                    names.add(name)
    return names


def _package_folders(parent: Path, names: tuple[str, ...]) -> Iterator[Path]:
    for name in names:
        folder = parent / name
        if (folder / "__init__.py").is_file():
            yield folder
            yield from _package_folders(folder, tuple(path.name for path in folder.iterdir()))


def _stays_in_the_source(path: Path, root: Path) -> bool:
    """The manual and the protocol are links. A competition's folder may be in the source folder too."""
    sources = [root.resolve() / name for name in (*_PACKAGES, "docs", "proto")]
    return any(path.resolve().is_relative_to(source) for source in sources)


def _metadata() -> str:
    installed = distribution(_PROJECT).metadata
    lines = ["Metadata-Version: 2.1", f"Version: {arena.__version__}"]
    for field in _METADATA_FIELDS:
        lines += [f"{field}: {value}" for value in installed.get_all(field, [])]
    return "\n".join(lines) + "\n"


def _record(contents: Mapping[str, bytes], own_name: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for name, data in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        writer.writerow([name, f"sha256={digest}", len(data)])
    writer.writerow([own_name, "", ""])
    return text.getvalue()


def _zipped(contents: Mapping[str, bytes]) -> bytes:
    """The same files always make the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            entry.external_attr = 0o100644 << 16  # a plain file, which anyone may read
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
