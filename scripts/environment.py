"""Brings `.venv` up to date, then replaces itself with a program from it.

Usage: environment.py [--dev] PROGRAM [ARGUMENT...]

A first `arena demo` gets a lighter set-up, with no extras and nothing compiled. Any other use completes it.

This runs before anything is installed, so it uses the standard library alone.
"""

import fcntl
import hashlib
import os
import re
import shlex
import sys
import sysconfig
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
DEMO_STAMP = VENV / "installed-for-demo"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
_IMPORT = re.compile(r"^\s*(?:from|import) (arena[\w.]*)(\s+import\s+\([^)]*\)|.*)", re.MULTILINE)


def compiled_in() -> list[Path]:
    """The compiled modules, and all of ours that they import: the compiler copies in their constants."""
    found = [ROOT / name for name in PROJECT["tool"]["solo-arena"]["compiled"]]
    for path in found:  # it grows as it is read
        for module, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
            place = ROOT.joinpath(*module.split("."))
            inside = [place / f"{name}.py" for name in ("__init__", *re.findall(r"\w+", names))]
            found += [
                new for new in (place.with_suffix(".py"), *inside) if new not in found and new.is_file()
            ]
    return found


def fingerprint() -> str:
    """Changes whenever the installation would. An environment cannot be moved, so its place counts."""
    digest = hashlib.sha256(os.fsencode(ROOT) + os.environb.get(b"ARENA_COMPILE", b""))
    for path in (ROOT / "pyproject.toml", ROOT / "setup.py", *compiled_in()):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def is_current(stamp: Path) -> bool:
    return PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint()


def run(*command: str | Path, may_fail: bool = False) -> None:
    import subprocess

    done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode and not may_fail:  # otherwise it has only warnings for our own developers
        sys.stderr.buffer.write(done.stdout + done.stderr)
        print(f"error: could not set up {VENV}; the cause is above.", file=sys.stderr)
        sys.exit(2)


def pip_install(*arguments: str) -> None:
    """It writes no bytecode for the libraries, since pip would do that on one core."""
    if not (PYTHON.exists() and (VENV / "bin" / "pip").exists()):
        run(sys.executable, "-m", "venv", VENV)
    for library in (ROOT / "arena").rglob("*.so"):  # or a failed compilation would leave the old code in use
        library.unlink()
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile", *arguments)


def write_bytecode(*folders: str | Path) -> None:
    """A sandboxed bot cannot write it, and would compile whatever it imports at every start."""
    # Some libraries hold files that are not meant to compile.
    run(PYTHON, "-m", "compileall", "-q", "-j", "0", *folders, may_fail=True)


def install(dev: bool) -> None:
    print(f"Setting up {VENV}. This happens once, and takes a minute or two.", file=sys.stderr)
    extras = ",".join(PROJECT["project"].get("optional-dependencies", {}))
    pip_install(
        # A plain path entry: the default import hook would slow every bot's start.
        "--config-settings=editable_mode=compat",
        *("--editable", f".[{extras}]" if extras else "."),
        *(PROJECT["dependency-groups"]["dev"] if dev else []),
    )
    write_bytecode("arena", "sample_bots", VENV / "lib")
    demo_path_file().unlink(missing_ok=True)
    DEMO_STAMP.unlink(missing_ok=True)


def install_for_demo() -> None:
    """Only the libraries. Even to install the arena uncompiled, pip would first fetch the compiler."""
    print(f"Setting up {VENV} for the demo. The next command will complete it.", file=sys.stderr)
    for stamp in VENV.glob("installed*"):
        stamp.unlink()
    pip_install(*PROJECT["project"]["dependencies"])
    demo_path_file().write_bytes(os.fsencode(ROOT) + b"\n")
    write_bytecode("arena", "sample_bots")
    DEMO_STAMP.write_text(fingerprint())
    # For those who activate the environment. pip replaces it with the real command.
    command = VENV / "bin" / "arena"
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(str(ROOT / "scripts" / "arena"))} "$@"\n', "utf-8")
    command.chmod(0o755)


def demo_path_file() -> Path:
    return Path(sysconfig.get_path("purelib", "venv", {"base": str(VENV)}), "solo-arena-demo.pth")


def was_installed() -> bool:
    """Whether the arena itself is there, even if it is out of date."""
    return any(VENV.glob("lib/*/site-packages/solo_arena-*"))


@contextmanager
def locked() -> Iterator[None]:
    VENV.mkdir(exist_ok=True)
    with (VENV / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def main(arguments: list[str]) -> None:
    dev = arguments[0] == "--dev"
    program, *rest = arguments[1:] if dev else arguments
    if arguments[:2] == ["arena", "demo"] and not was_installed():
        with locked():
            if not (is_current(DEMO_STAMP) or was_installed()):
                install_for_demo()
        os.execve(PYTHON, [str(PYTHON), "-P", "-m", "arena", *rest], os.environ | {"ARENA_COMPILE": "no"})
    stamps = [VENV / "installed", *([VENV / "installed-dev"] if dev else [])]
    if not all(map(is_current, stamps)):
        with locked():
            if not all(map(is_current, stamps)):
                install(dev)
                for stamp in stamps:
                    stamp.write_text(fingerprint())
    path = str(VENV / "bin" / program)
    os.execv(path, [path, *rest])


if __name__ == "__main__":
    main(sys.argv[1:])
