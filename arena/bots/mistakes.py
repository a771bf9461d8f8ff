"""The usual mistakes of a bot's author, each recognised from its files or its output, with the remedy."""

import os
import platform
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from arena.bots.packaging.package import MANIFEST_NAME, Package
from arena.bots.running.tool_versions import outdated_tools

_EXCEPTION = re.compile(r"^Traceback \(most recent call last\):\n((?:[ \t].*\n)+)(\w.*)", re.MULTILINE)
_SYNTAX_ERROR = re.compile(r'^  File "(.*)", line (\d+)\n(?:[ \t].*\n)*(\w+Error: .*)', re.MULTILINE)
_MISSING_MODULE = re.compile(r"^ModuleNotFoundError: No module named '(\w{1,100})", re.MULTILINE)
_MISSING_FILE = re.compile(r"^FileNotFoundError: .*?([^'/ ]{1,100})(?:'| not found\.)$", re.MULTILINE)
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_ELF_MACHINES = {0x3E: "x86_64", 0xB7: "aarch64", 0x28: "32-bit ARM", 0xF3: "riscv64"}
_SEND_THE_FOLDER = "A lone .py file is sent without its neighbours. Name its folder in place of the file."
_BUILD_IT = "Send its source, with a `build` command in bot.toml that makes the program."


def exception_in(printed: str) -> str | None:
    """The Python exception that ended a bot or spoiled its answer, as a headline."""
    found = _EXCEPTION.findall(printed)
    if found:
        frames, exception = found[-1]
        method = re.search(r", in (call|name_trumps|play)$", frames, re.MULTILINE)
        who = f"`{method[1]}`" if method else "it"
        return f"{who} raised {exception[:300]}"
    broken = _SYNTAX_ERROR.search(printed)
    if broken:
        return f"{Path(broken[1]).name[:100]}, line {broken[2][:9]}: {broken[3][:300]}"
    return None


def remedies(package: Package, built: Path, printed: str) -> list[str]:
    """What to do, for a bot that has failed."""
    found = [
        *hidden_modules(package),
        *_foreign_programs(package, built, printed),
        *outdated_tools(package.folder),
    ]
    missing_modules = _MISSING_MODULE.findall(printed)
    if missing_modules:
        found.append(_missing_module(package, missing_modules[-1]))
    missing_files = _MISSING_FILE.findall(printed)
    if missing_files:
        found += _left_behind(package, missing_files[-1])
    if re.search(r"(?i)read-only file system|unable to open database file|readonly database", printed):
        found.append(
            "A bot's folder is read-only while it plays. Print what you want to keep, since that goes to "
            "its log. Put temporary files in the folder that $TMPDIR names."
        )
    if re.search(r"GLIBC(XX)?_[\d.]+' not found|error while loading shared libraries", printed):
        found.append(f"The program was built against libraries that this machine lacks. {_BUILD_IT}")
    return found


def hidden_modules(package: Package) -> list[str]:
    """Python looks in a bot's own folder first, unless it is run with -P."""
    command = " ".join(package.manifest.run)
    if "python" not in command or "-P" in package.manifest.run:
        return []
    taken = {*sys.stdlib_module_names, "arena", "numpy"}
    modules = {path.name: path.stem for path in package.folder.glob("*.py")}
    modules |= {f"{path.parent.name}/": path.parent.name for path in package.folder.glob("*/__init__.py")}
    return [
        f"{name} hides the module '{module}' from the bot and its libraries. Give it another name."
        for name, module in sorted(modules.items())
        if module in taken
    ]


def _is_lone(package: Package) -> bool:
    return "-P" in package.manifest.run


def _left_behind(package: Package, *names: str) -> list[str]:
    origin = package.origin
    if _is_lone(package) and origin and any(os.path.exists(origin.parent / name) for name in names):
        return [f"'{names[0]}' lies beside {origin.name}, and was left behind. {_SEND_THE_FOLDER}"]
    return []


def _missing_module(package: Package, module: str) -> str:
    left = _left_behind(package, module, f"{module}.py")
    if left:
        return left[0]
    listed = package.manifest.requirements
    if listed:
        return f"Add the package that provides '{module}' to {listed}."
    line = f'add this line to {MANIFEST_NAME}: requirements = "requirements.txt"'
    if (package.folder / "requirements.txt").exists():
        return f"requirements.txt is not used unless you {line}"
    own = f" If it is a file of your own: {_SEND_THE_FOLDER}" if _is_lone(package) else ""
    return f"If '{module}' comes from a package, list that in requirements.txt, and {line}.{own}"


def _foreign_programs(package: Package, built: Path, printed: str) -> Iterator[str]:
    """Among those that `run` names, and those that a shell has said it could not start."""
    refused = re.findall(r"(\S{1,200}): (?:cannot execute|Exec format error|Permission denied)", printed)
    for word in dict.fromkeys([*" ".join(package.manifest.run).split()[:50], *refused[:5]]):
        path = built / word
        is_own = len(word) < 200 and path.is_file() and path.resolve().is_relative_to(built.resolve())
        system = _foreign_system(path) if is_own else None
        if system:
            yield (
                f"{word} was built for {system}, and this is {platform.system()} on {platform.machine()}. "
                f"{_BUILD_IT}"
            )


def _foreign_system(program: Path) -> str | None:
    with program.open("rb") as file:
        start = file.read(20)
    if start.startswith(b"MZ"):
        return "Windows"
    if start.startswith(_MACH_O) and sys.platform != "darwin" and program.suffix != ".class":
        return "macOS"
    if not start.startswith(b"\x7fELF"):
        return None
    machine = _ELF_MACHINES.get(int.from_bytes(start[18:], "little"))
    is_foreign = machine and (sys.platform != "linux" or machine != platform.machine())
    return f"Linux on {machine}" if is_foreign else None
