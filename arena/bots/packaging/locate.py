"""Turns what a user typed for a bot into a package."""

import json
import os
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from importlib import import_module
from importlib.metadata import version
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from shlex import quote
from tempfile import TemporaryDirectory
from typing import NamedTuple

from arena.bots.packaging.contents import (
    bots_within,
    exclusion,
    is_environment,
    normalised,
    obvious_python_bot,
    usual_spelling,
)
from arena.bots.packaging.date_order import record_order
from arena.bots.packaging.manifest import RESERVED_KEYS, name_problem, read_manifest
from arena.bots.packaging.package import MANIFEST_NAME, DamagedCopy, Package, Param, keep_files, require_whole
from arena.bots.packaging.parameters import declared_in, toml_lines
from arena.cache import cache_folder, cached_packages
from arena.errors import ArenaError, missing_extra, suggest
from arena.records.results_folder import FILE_NAME, LOCK_NAME, STORED_BOTS, Holds, what_is_in
from arena.records.store import Store
from arena.records.store.tables import ERASED
from arena.records.store.teams import Teams

SAMPLE_BOTS = ("random", "novice", "steady", "bold", "scholar", "champion")
MAX_FILES = 50_000
MAX_BYTES = 4 << 30

_ARCHIVES = (".zip", ".tar.gz", ".tgz")


def locate_all(texts: Sequence[str], base: Path = Path()) -> list[Package]:
    """The entrants of one tournament, who must have different names."""
    found: dict[str, Package] = {}
    packages: dict[str, Package] = {}
    for text in texts:
        name, target = _split(text, base)
        if target not in found:
            found[target] = _package(target, base)
        package = _named(found[target], name)
        if package.name in packages:
            example = quote(f"{package.name}2={target}")
            raise ArenaError(f"two entrants are called '{package.name}'. Give one another name: {example}")
        packages[package.name] = package
    return list(packages.values())


def locate(text: str, base: Path = Path()) -> Package:
    """`text` is `BOT` or `NAME=BOT`, and a path in it is relative to `base`."""
    return locate_all([text], base)[0]


def sample_bot(name: str) -> Package:
    folder = keep_files(_sample_files(name), cached_packages())
    return Package(name, folder.name, folder, read_manifest(folder))


def copy_package(bot: Path, package_folder: Path) -> Package:
    """Copies a bot's folder or file straight into a package folder."""
    return _package(str(bot.absolute()), Path(), package_folder)


def open_kept(package_folder: Path, name: str, expected_hash: str, params_json: str = "{}") -> Package:
    """A package that `keep_package` put in a package folder."""
    if expected_hash == ERASED:
        raise DamagedCopy(f"the files of '{name}' have been erased.")
    folder = package_folder.resolve() / expected_hash
    require_whole(name, folder, expected_hash)
    return Package(
        name, expected_hash, folder, read_manifest(folder, is_kept=True), changes=json.loads(params_json)
    )


def _split(text: str, base: Path) -> tuple[str | None, str]:
    """Names and paths may both have an equals sign in them, so the first split that names a bot wins."""
    splits: list[tuple[str | None, str]] = [(None, text)]
    splits += [(text[:index], text[index + 1 :]) for index, sign in enumerate(text) if sign == "="]
    known = (
        (name, bot)
        for name, bot in splits
        if bot in SAMPLE_BOTS or os.path.exists(_path(bot, base)) or _stored(bot, base)
    )
    return next(known, splits[-1])


def _path(target: str, base: Path) -> Path:
    return base / os.path.expanduser(target)


def _stored(target: str, base: Path) -> tuple[Path, str] | None:
    """The folder and the name, if this is `DIR:NAME` for a folder of results."""
    splits = [
        (_path(target[:index], base), target[index + 1 :]) for index, sign in enumerate(target) if sign == ":"
    ]
    return next(((folder, name) for folder, name in splits if what_is_in(folder) is Holds.STORE), None)


class StoredEntrant(NamedTuple):
    folder: Path
    id: int
    name: str  # without its version
    is_renamed: bool  # whether it was given as `NAME=DIR:NAME`


def stored_entrant(text: str) -> StoredEntrant | None:
    """Which entrant of which results a bot is, if it was given as `DIR:NAME` or `DIR:NAME@N`."""
    new_name, target = _split(text, Path())
    stored = _stored(target, Path())
    if stored is None or os.path.exists(_path(target, Path())):
        return None
    folder, name = stored
    with Store.open(folder) as store:
        entrant = store.entrants()[_entrant_called(store, name)]
    return StoredEntrant(folder, entrant.id, entrant.name, is_renamed=new_name is not None)


def _entrant_called(store: Store, name: str) -> int:
    """In a competition, a bare name means the team's entry."""
    entries = {team.name: team.entry for team in Teams(store).all()}
    return entries.get(name) or store.entrant_named(name)


def _from_results(folder: Path, name: str) -> Package:
    with Store.open(folder) as store:
        names = store.names()
        entrant = store.entrants()[_entrant_called(store, name)]
    package = open_kept(folder / STORED_BOTS, names[entrant.id], entrant.content_hash, entrant.params)
    return replace(
        package, name=entrant.name if name_problem(package.name) else package.name, origin=folder.resolve()
    )


def _named(package: Package, name: str | None) -> Package:
    name = package.name if name is None else name
    if problem := name_problem(name):
        raise ArenaError(f"{name!r} will not do as a bot's name: {problem} Enter it as NAME=BOT.")
    return replace(package, name=name)


def _package(target: str, base: Path, package_folder: Path | None = None) -> Package:
    path = _path(target, base)
    if path.name == MANIFEST_NAME and path.is_file():
        path = path.parent
    contents: dict[str, Path | bytes]
    programs: set[str] = set()
    # A user may have had a folder called scholar before there was such a sample bot.
    if target in SAMPLE_BOTS and not (target == "scholar" and os.path.exists(path)):
        return sample_bot(target)
    if not os.path.exists(path) and (stored := _stored(target, base)):
        return _from_results(*stored)
    if not target or not os.path.exists(path):
        hint = "" if os.sep in target or "." in target else " " + suggest(target, SAMPLE_BOTS)
        if base != Path() and path != Path(target):
            hint += f" There is nothing at {path}."
        raise ArenaError(f"there is no bot '{target}': it is not a sample bot, a folder or a .py file.{hint}")
    if path.is_dir() and (path / MANIFEST_NAME).is_file():
        manifest = read_manifest(path)
        own_files = dict(_folder_files(path.resolve(), manifest.exclude))
        contents, programs = normalised(own_files, manifest)
        contents[MANIFEST_NAME] = own_files[MANIFEST_NAME] = path / MANIFEST_NAME
        if manifest.build:
            contents.update(record_order(own_files))
        name = manifest.name or path.resolve().name
        if manifest.requirements and posixpath.normpath(manifest.requirements) not in contents:
            raise ArenaError(
                f"{path / MANIFEST_NAME} has requirements = {manifest.requirements!r}, but that file is not "
                "in the bot's folder, or is excluded. Add the file, or remove the line."
            )
    elif path.is_dir():
        if (script := obvious_python_bot(path.iterdir())) is None:
            return _package(str(_only_bot_within(path).absolute()), Path(), package_folder)
        contents = dict(_folder_files(path.resolve(), ()))
        listed = {"requirements": "requirements.txt"} if "requirements.txt" in contents else {}
        contents[MANIFEST_NAME] = _manifest(
            declared_in(path / script, RESERVED_KEYS), run=["python", f"./{usual_spelling(script)}"], **listed
        )
        name = path.resolve().name
    elif path.name.lower().endswith(_ARCHIVES):
        return _from_archive(path, package_folder)
    elif path.suffix == ".py":
        # -P keeps a bot called random.py from hiding the standard module.
        contents = {
            path.name: path,
            MANIFEST_NAME: _manifest(
                declared_in(path, RESERVED_KEYS), run=["python", "-P", f"./{path.name}"]
            ),
        }
        name = path.stem
    else:
        raise ArenaError(f"{path} is not a bot. A bot is a .py file, a folder, a .zip or a .tar.gz.")
    folder = keep_files(contents, package_folder or cached_packages(), programs)
    return Package(name, folder.name, folder, read_manifest(folder), path.resolve())


def _only_bot_within(folder: Path) -> Path:
    """A folder with Python files of its own was meant as the bot, whatever lies below it."""
    bots = [] if any(folder.glob("*.py")) else bots_within(folder)
    if len(bots) > 1:
        raise ArenaError(f"{folder} holds several bots, such as {bots[0]} and {bots[1]}. Name one.")
    if not bots:
        raise ArenaError(
            f"{folder} has no {MANIFEST_NAME}, and no one Python file that runs a bot. "
            f'The least that a {MANIFEST_NAME} needs is: run = ["python", "bot.py"]'
        )
    return bots[0]


def _from_archive(path: Path, package_folder: Path | None) -> Package:
    from arena.bots.packaging.archives import ArchiveLimits, unpack

    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "unpacked")
        try:
            bot = unpack(path, folder, ArchiveLimits(MAX_BYTES >> 20, MAX_FILES))
            package = _package(str(bot), Path(), package_folder)
        except ArenaError as error:
            raise ArenaError(f"{path}: {in_the_archive(str(error), folder)}") from None
    name = package.manifest.name or re.sub(r"(?i)\.(zip|tar\.gz|tgz)$", "", path.name)
    return replace(package, name=name, origin=path.resolve())


def in_the_archive(message: str, unpacked: Path) -> str:
    """A message about unpacked files, without the temporary folder that they were in."""
    return message.replace(f"{unpacked}{os.sep}", "").replace(str(unpacked), "the archive")


def _sample_files(name: str) -> dict[str, Path | bytes]:
    sources = Path(str(files("sample_bots")))
    contents: dict[str, Path | bytes] = {f"sample_bots/{path.name}": path for path in sources.glob("*.py")}
    build = ["python", "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", "."]
    own = [path for ending in ("py", "npz") for path in sources.glob(f"{name}/*.{ending}")]
    contents |= {f"sample_bots/{name}/{path.name}": path for path in own}
    if name == "champion":
        if find_spec("numba") is None:
            raise missing_extra("The bot 'champion'", "solver")
        contents["compiled-with.txt"] = _compiler_stamp()
        build = ["python", "-m", "sample_bots.champion.build"]
    params = import_module(f"sample_bots.{name}").DEFAULTS if name in ("steady", "bold") else {}
    contents[MANIFEST_NAME] = _manifest(params, build=build, run=["python", "-m", f"sample_bots.{name}"])
    return contents


def _compiler_stamp() -> bytes:
    """What the champion's compiled code depends on outside its package. A change there means a new build."""
    helpers = files("arena").joinpath("solver", "compiling.py").read_bytes()
    return f"numba {version('numba')}\narena.solver.compiling {sha256(helpers).hexdigest()}\n".encode()


def _manifest(params: Mapping[str, Param], **commands: list[str] | str) -> bytes:
    lines = [f"{key} = {json.dumps(words, ensure_ascii=False)}\n" for key, words in commands.items()]
    lines += [f"{line}\n" for line in toml_lines(params) if params]
    return "".join(lines).encode(errors="replace")


def _folder_files(root: Path, exclude: Sequence[str]) -> Iterator[tuple[str, Path]]:
    count = size = 0
    for path in _walk(root, root, exclusion(exclude)):
        count, size = count + 1, size + path.stat().st_size
        if count > MAX_FILES or size > MAX_BYTES:
            raise ArenaError(
                f"{root} has more than {MAX_FILES:,} files or {MAX_BYTES >> 30} GiB. "
                f"List what the bot does not need under 'exclude' in its {MANIFEST_NAME}."
            )
        yield usual_spelling(path.relative_to(root).as_posix()), path


def _walk(folder: Path, root: Path, is_left_out: Callable[[str], bool]) -> Iterator[Path]:
    for path in folder.iterdir():
        if is_left_out(path.relative_to(root).as_posix()) or is_environment(path):
            continue
        if path.is_symlink():
            # Following it would hand a stranger's bot a copy of whatever it pointed at.
            target = Path(os.path.realpath(path))
            if not target.is_relative_to(root) or folder.resolve().is_relative_to(target):
                raise ArenaError(
                    f"{path} is a link that leads out of the bot's folder, or round in a circle. "
                    f"Replace it with a copy, or list it under 'exclude' in {MANIFEST_NAME}."
                )
        if path.is_dir():
            holds_results = what_is_in(path) is Holds.STORE or (path / LOCK_NAME).exists()
            if not holds_results and path != cache_folder():
                yield from _walk(path, root, is_left_out)
        elif path.is_file() and not path.name.startswith(FILE_NAME):
            yield path
