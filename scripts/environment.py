"""Brings `.venv` up to date, then replaces itself with a program from it.

Usage: environment.py [--dev] PROGRAM [ARGUMENT...]

This runs before anything is installed, so it uses the standard library alone.
"""

import fcntl
import hashlib
import os
import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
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


def install(dev: bool) -> None:
    import subprocess

    def run(*command: str | Path) -> None:
        done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode:  # otherwise it has only warnings for our own developers
            sys.stderr.buffer.write(done.stdout + done.stderr)
            print(f"error: could not set up {VENV}; the cause is above.", file=sys.stderr)
            sys.exit(2)

    print(f"Setting up {VENV}. This happens once, and takes a minute or two.", file=sys.stderr)
    extras = ",".join(PROJECT["project"].get("optional-dependencies", {}))
    if not (PYTHON.exists() and (VENV / "bin" / "pip").exists()):
        run(sys.executable, "-m", "venv", VENV)
    for library in (ROOT / "arena").rglob("*.so"):  # or a failed compilation would leave the old code in use
        library.unlink()
    run(
        PYTHON,
        *("-m", "pip", "install", "--quiet", "--disable-pip-version-check"),
        # A plain path entry: the default import hook would slow every bot's start.
        "--config-settings=editable_mode=compat",
        *("--editable", f".[{extras}]" if extras else "."),
        *(PROJECT["dependency-groups"]["dev"] if dev else []),
    )
    # A sandboxed bot cannot write bytecode, and would compile the SDK at every start.
    run(PYTHON, "-m", "compileall", "-q", "arena", "sample_bots")


def main(arguments: list[str]) -> None:
    dev = arguments[0] == "--dev"
    program, *rest = arguments[1:] if dev else arguments
    stamps = [VENV / "installed", *([VENV / "installed-dev"] if dev else [])]
    if not all(map(is_current, stamps)):
        VENV.mkdir(exist_ok=True)
        with (VENV / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not all(map(is_current, stamps)):
                install(dev)
                for stamp in stamps:
                    stamp.write_text(fingerprint())
    path = str(VENV / "bin" / program)
    os.execv(path, [path, *rest])


if __name__ == "__main__":
    main(sys.argv[1:])
