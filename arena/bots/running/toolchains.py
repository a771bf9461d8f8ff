"""Where this machine keeps its compilers and interpreters."""

import os
import re
import shutil
import site
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import arena

SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin")
# Found on the organiser's PATH, wherever they were installed. Others must be in /usr, or in a runtime.
_TOOLS = ("node", "go", "java", "mvn", "gradle", "cargo", "g++", "protoc", "cmake", "dotnet", "deno", "jq")
# Version managers put a shim on the PATH, which needs the organiser's home. Each says where the real tool is.
_MANAGER_IN_A_SHIM = re.compile(rb"([^\s\"']*\b(?:asdf|mise|nodenv|goenv|jenv))[\"']? (?:exec|x) ")


class Tools(NamedTuple):
    """Folders to put before the system's on a bot's PATH, and what must be readable for them to work."""

    folders: tuple[str, ...]
    installations: tuple[Path, ...]


@cache
def toolchains(for_build: bool) -> Tools:
    programs = []
    for name in _TOOLS:
        found = shutil.which(name)
        manager = _manager_of(Path(found)) if found else None
        if manager:
            # Asking takes a while, and what Cargo has built runs without it.
            found = _ask(manager, name) if for_build or name != "cargo" else None
        if found:
            programs.append(Path(found).resolve())
    folders = [str(program.parent) for program in programs if str(program.parent) not in SYSTEM_PATH]
    return Tools(tuple(dict.fromkeys(folders)), tuple(dict.fromkeys(map(installation_of, programs))))


@cache
def python_installation() -> tuple[Path, ...]:
    """What the arena's own Python needs in order to import the SDK."""
    folders = [Path(sys.base_prefix), Path(sys.prefix), Path(arena.__file__).parent]
    folders += python_library_path()
    if site.ENABLE_USER_SITE:
        folders.append(Path(site.getusersitepackages()))
    link = Path(sys.executable)
    while link.is_symlink():  # each step on the way to the interpreter must be there too
        link = Path(os.path.normpath(link.parent / link.readlink()))
        folders.append(link)
    return tuple(folder for folder in dict.fromkeys(folders) if folder.exists())


def sample_bots_folder() -> Path:
    return Path(str(files("sample_bots")))


@cache
def python_library_path() -> tuple[Path, ...]:
    """The folders of LD_LIBRARY_PATH, if this Python has needed any. A cluster's modules are often so."""
    listed = [Path(entry) for entry in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)]
    folders = [f for f in listed if f.is_absolute() and f.is_dir() and not Path.home().is_relative_to(f)]
    with suppress(OSError):
        loaded = Path("/proc/self/maps").read_bytes() if folders else b""
        if any(bytes(folder.resolve()) + b"/lib" in loaded for folder in folders):
            return tuple(folders)
    return ()


def _manager_of(program: Path) -> str | None:
    rustup, target = program.with_name("rustup"), program.resolve()
    if rustup.exists() and rustup.samefile(program):
        return str(rustup)
    if target.name in ("mise", "volta-shim"):
        return str(target.with_name(target.name.removesuffix("-shim")))
    if program.parent.name != "shims":
        return None
    named = _MANAGER_IN_A_SHIM.search(program.read_bytes())
    return os.fsdecode(named[1]) if named else None


def _ask(manager: str, tool: str) -> str | None:
    # A Rust project's own choice of toolchain is no guide to the machine's.
    folder = "/" if manager.endswith("rustup") else None
    with suppress(OSError):
        answer = subprocess.run([manager, "which", tool], capture_output=True, text=True, cwd=folder)
        return None if answer.returncode else answer.stdout.strip()
    return None


def installation_of(program: Path) -> Path:
    """The folder above a program's `bin`, unless that would bring a person's own files with it."""
    above = program.parent.parent
    is_personal = Path.home().is_relative_to(above) or above == Path.home() / ".local"
    return above if program.parent.name == "bin" and not is_personal else program
