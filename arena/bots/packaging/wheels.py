"""Adds to a bot the wheels that it needs on a machine whose builds have no network."""

import re
import shutil
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from packaging.markers import InvalidMarker, Marker
from packaging.requirements import InvalidRequirement, Requirement

from arena.bots.packaging.downloads import Downloader, Wheel
from arena.bots.packaging.package import WHEELS, Package, keep_files
from arena.bots.packaging.requirements import (
    MAKE_A_WHEEL,
    advice_on_another_system,
    read_requirements,
    require_places_exist,
)
from arena.cache import cached_packages
from arena.errors import ArenaError

# A line that says where a package is, and not only what it is called.
_PLACE = re.compile(r"^-e|^--editable|^\.|[/\\]|\.(zip|tar\.gz)$")
_WHEEL_FILE = re.compile(r"\.whl(?![\w.-])")


def with_wheels(package: Package, offered: dict[str, Any]) -> Package:
    """`offered` describes the machine that will build it. What that machine has already is left out."""
    if not package.manifest.requirements:
        return package
    runtime = offered["runtimes"].get(package.manifest.runtime, {})
    installed = offered["packages"] | runtime.get("packages", {})
    files = {p.relative_to(package.folder).as_posix(): p for p in package.folder.rglob("*") if p.is_file()}
    with TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(package.folder, Path(scratch, "bot")))
        for wheel in _fetch_wheels(copy, copy / package.manifest.requirements, installed, offered):
            files[f"{WHEELS}/{wheel.path.name}"] = wheel.path
        folder = keep_files(files, cached_packages())
    return replace(package, content_hash=folder.name, folder=folder)


def modules_in_wheels(package: Package) -> set[str]:
    names: set[str] = set()
    for wheel in package.folder.glob(f"{WHEELS}/*.whl"):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(wheel) as archive:
            names |= {re.split("[./]", name)[0] for name in archive.namelist()}
    return names


def _fetch_wheels(bot: Path, file: Path, installed: dict[str, str], offered: dict[str, Any]) -> list[Wheel]:
    from arena.bots.packaging.resolving import Unresolved, choose_wheels

    listed = read_requirements(file)
    require_places_exist(listed.wanted, file, bot / WHEELS)
    downloader = Downloader(bot, file, listed.options, offered)
    try:
        wanted = _parse(listed.wanted, offered["markers"], downloader, file)
        constraints = _parse(listed.constraints, offered["markers"], downloader, file)
        return choose_wheels(wanted, constraints, installed, offered["markers"], downloader)
    except Unresolved as error:
        needs = "; ".join(error.needs[:10])
        problem = f"No wheels fit this: {needs}. If a package has none, {MAKE_A_WHEEL}, and try again."
        if error.lacking:
            problem += " " + advice_on_another_system(error.lacking, offered["markers"]["platform_system"])
    except ArenaError as error:
        problem = str(error)
    first_complaint = next(iter(downloader.complaints.values()), "")
    if first_complaint:
        problem += f" pip said:\n{first_complaint[-2000:]}"
    raise ArenaError(
        f"pip could not fetch the bot's requirements for Python {offered['python']} on "
        f"{offered['markers']['platform_system']}. {problem}"
    )


def _parse(
    lines: list[str], markers: dict[str, str], downloader: Downloader, file: Path
) -> list[Requirement]:
    """The requirements that hold on a machine with these markers."""
    requirements = []
    for line in lines:
        package, _, condition = line.partition(";")
        try:
            if not condition or Marker(condition).evaluate(markers):
                requirements.append(_requirement(package.strip(), downloader))
        except (InvalidRequirement, InvalidMarker):
            raise ArenaError(
                f"It cannot read a line of {file.name}: {line[:100]!r}. "
                "A line is a name, or has a version as in `numpy==2.1`."
            ) from None
    return requirements


def _requirement(text: str, downloader: Downloader) -> Requirement:
    if _WHEEL_FILE.search(text):
        return _wheel_requirement(text, downloader)
    if _PLACE.search(text):
        raise ArenaError(
            f"{text[:100]!r} is not a wheel. To send one, {MAKE_A_WHEEL}, and list it by its name."
        )
    return Requirement(text)


def _wheel_requirement(text: str, downloader: Downloader) -> Requirement:
    """A path or an address need not say which package it is, so the wheel is fetched first."""
    wheel = downloader.fetch(text)
    if wheel is None:
        raise ArenaError(f"The wheel {text[:100]!r} is missing, or is for another system.")
    extras = re.search(r"\[[\w ,.-]*\]", text)
    return Requirement(f"{wheel.name}{extras[0] if extras else ''} @ {wheel.path.as_uri()}")
