"""Adds to a bot the wheels that it needs on a machine whose builds have no network."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from email import message_from_bytes
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from arena.bots.packaging.package import WHEELS, Package, keep_files
from arena.bots.packaging.requirements import write_clean_copy
from arena.cache import cached_packages
from arena.errors import ArenaError

# For another platform pip still judges conditions such as `sys_platform` by this one (pypa/pip#11664).
_PIP_WITH_MARKERS = """
import json, runpy, sys
from pip._vendor.packaging import markers
theirs = json.loads(sys.argv.pop(1))
markers.default_environment = lambda: dict(theirs)
runpy.run_module("pip", run_name="__main__")
"""
_LOCAL_SOURCE = re.compile(r"^(-e +|\S+ @ (?=file:)|(?=[./]))\S+(?<!\.whl)$", re.MULTILINE)


def with_wheels(package: Package, offered: dict[str, Any]) -> Package:
    """`offered` describes the machine that will build it. What that machine has already is left out."""
    if not (listed := package.manifest.requirements):
        return package
    runtime = offered["runtimes"].get(package.manifest.runtime, {})
    with TemporaryDirectory() as scratch:
        copy, fetched = Path(shutil.copytree(package.folder, Path(scratch, "bot"))), Path(scratch, WHEELS)
        _download(requirements := write_clean_copy(copy / listed), copy, fetched, offered)
        wheels = sorted(fetched.glob("*.whl"))
        needed = _not_offered(wheels, requirements, offered["packages"] | runtime.get("packages", {}))
        files = {
            p.relative_to(package.folder).as_posix(): p for p in package.folder.rglob("*") if p.is_file()
        }
        folder = keep_files(files | {f"{WHEELS}/{wheel.name}": wheel for wheel in needed}, cached_packages())
    return replace(package, content_hash=folder.name, folder=folder)


def modules_in_wheels(package: Package) -> set[str]:
    names: set[str] = set()
    for wheel in package.folder.glob(f"{WHEELS}/*.whl"):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(wheel) as archive:
            names |= {re.split("[./]", name)[0] for name in archive.namelist()}
    return names


def _download(requirements: Path, bot: Path, into: Path, offered: dict[str, Any]) -> None:
    command = [sys.executable, "-P", "-c", _PIP_WITH_MARKERS, json.dumps(offered["markers"]), "download"]
    command += ["--quiet", "--disable-pip-version-check", "--only-binary=:all:", f"--dest={into}"]
    command += [f"--python-version={offered['python']}", f"--requirement={requirements}"]
    command += [f"--platform={tag}" for tag in offered["platforms"]]
    command += [f"--find-links={WHEELS}"] if (bot / WHEELS).is_dir() else []
    done = subprocess.run(command, cwd=bot, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise ArenaError(
            f"pip could not fetch the bot's requirements for Python {offered['python']} on "
            f"{offered['markers']['platform_system']}. {_advice(requirements, done.stderr)} "
            f"pip said:\n{done.stderr.strip()[-2000:]}"
        )


def _advice(requirements: Path, complaint: str) -> str:
    make_one = f"make it with `pip wheel`, put it in the bot's folder {WHEELS}/"
    if local := _LOCAL_SOURCE.search(requirements.read_text("utf-8-sig")):
        return f"{local[0][:100]!r} is not a wheel. To send one, {make_one}, and list it by its name."
    if "Invalid requirement" in complaint:
        name = requirements.name.removeprefix(".")
        return f"It cannot read a line of {name}. A line is a name, or has a version as in `numpy==2.1`."
    return f"Each must have a wheel. If one has none, {make_one}, and try again."


def _not_offered(wheels: list[Path], requirements: Path, versions: dict[str, str]) -> list[Path]:
    lines = requirements.read_text("utf-8-sig").splitlines()
    if any(re.match(r"\s*(-r|-c|--requirement|--constraint)", line) for line in lines):
        return wheels  # another file may ask for other versions
    wishes = list(_parsed([*lines, *(line for wheel in wheels for line in _dependencies(wheel))]))

    def is_offered(name: str) -> bool:
        asked = [wish.specifier for wish in wishes if canonicalize_name(wish.name) == name]
        return name in versions and all(wish.contains(versions[name], prereleases=True) for wish in asked)

    return [wheel for wheel in wheels if not is_offered(parse_wheel_filename(wheel.name)[0])]


def _dependencies(wheel: Path) -> list[str]:
    with zipfile.ZipFile(wheel) as archive:
        metadata = next(name for name in archive.namelist() if re.fullmatch(r"[^/]+-info/METADATA", name))
        return message_from_bytes(archive.read(metadata)).get_all("Requires-Dist", [])


def _parsed(lines: Iterable[str]) -> Iterator[Requirement]:
    for line in lines:
        with suppress(InvalidRequirement):  # a comment, an option or a path
            yield Requirement(re.split(r"\s(#|--|\\)", line)[0])
