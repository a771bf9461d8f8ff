"""Where this machine keeps its compilers and interpreters."""

import os
import shutil
import site
import subprocess
import sys
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import arena

SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin")
# Found on the organiser's PATH, wherever they were installed. Others must be in /usr, or in a runtime.
_TOOLS = ("node", "go", "java", "mvn", "gradle", "cargo", "g++", "protoc", "cmake", "dotnet", "deno", "jq")


class Tools(NamedTuple):
    """Folders to put before the system's on a bot's PATH, and what must be readable for them to work."""

    folders: tuple[str, ...]
    installations: tuple[Path, ...]


@cache
def toolchains(for_build: bool) -> Tools:
    programs = []
    for name in _TOOLS:
        found = shutil.which(name)
        if found and _is_rustup(Path(found)):
            # Asking rustup takes a while, and what it has built runs without it.
            found = _ask_rustup(Path(found)) if for_build else None
        if found:
            programs.append(Path(found).resolve())
    folders = [str(program.parent) for program in programs if str(program.parent) not in SYSTEM_PATH]
    return Tools(tuple(dict.fromkeys(folders)), tuple(dict.fromkeys(map(_installation, programs))))


@cache
def python_installation() -> tuple[Path, ...]:
    """What the arena's own Python needs in order to import the SDK and the sample bots."""
    folders = [Path(sys.base_prefix), Path(sys.prefix), Path(arena.__file__).parent]
    folders.append(Path(str(files("sample_bots"))))
    if site.ENABLE_USER_SITE:
        folders.append(Path(site.getusersitepackages()))
    link = Path(sys.executable)
    while link.is_symlink():  # each step on the way to the interpreter must be there too
        link = Path(os.path.normpath(link.parent / link.readlink()))
        folders.append(link)
    return tuple(folder for folder in dict.fromkeys(folders) if folder.exists())


def _is_rustup(program: Path) -> bool:
    rustup = program.with_name("rustup")
    return rustup.exists() and rustup.samefile(program)


def _ask_rustup(proxy: Path) -> str | None:
    answer = subprocess.run(
        [proxy.with_name("rustup"), "which", proxy.name], capture_output=True, text=True, cwd="/", check=False
    )
    return None if answer.returncode else answer.stdout.strip()


def _installation(program: Path) -> Path:
    """The folder above a program's `bin`, unless that would bring a person's own files with it."""
    above = program.parent.parent
    is_personal = Path.home().is_relative_to(above) or above == Path.home() / ".local"
    return above if program.parent.name == "bin" and not is_personal else program
