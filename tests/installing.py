"""Packages the arena and installs it, as users do."""

import os
import shutil
import site
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

from tests.commands import ROOT
from tests.sharing import once

# The sandbox shows a bot only the arena's own environment, so what the SDK imports cannot be borrowed.
_SDK_LIBRARIES = ("grpc", "google.protobuf", "google._upb", "librt", "mypy_extensions", "typing_extensions")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def repository(shared):
    """The project's files as they stand, committed to a repository of their own."""

    def commit(folder):
        names = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines()
        for name in names:
            if (ROOT / name).is_file() or (ROOT / name).is_symlink():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
        identity = ["-c", "user.name=tests", "-c", "user.email=tests@example.invalid"]
        for command in (["init"], ["add", "."], [*identity, "commit", "--message", "All"]):
            run("git", *command, cwd=folder)

    return once(shared / "repository", commit)


def wheel(shared):
    def build(folder):
        command = sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, repository(shared)
        run(*command, env=os.environ | {"ARENA_COMPILE": "quickly"})

    (built,) = once(shared / "wheels", build).glob("solo_arena-*.whl")
    return built


def installed_wheel(shared):
    """The `arena` command of an environment that has the wheel."""
    return once(shared / "an environment", lambda folder: install(wheel(shared), folder)) / "bin" / "arena"


def install(requirement, folder, **variables):
    """Installs into a new environment that borrows this one's libraries, but not its link to the checkout."""
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        requirement,
        env=os.environ | variables,
    )
    lend_libraries(folder)
    assert run(python, "-c", "import arena; print(arena.__file__)", cwd=folder).startswith(str(folder))
    return folder / "bin" / "arena"


def lend_libraries(folder):
    """Gives a new environment all that the arena depends on, so that nothing need be downloaded."""
    (libraries,) = folder.glob("lib/python*/site-packages")
    (libraries / "borrowed.pth").write_text(os.linesep.join(site.getsitepackages()))
    for name in _SDK_LIBRARIES:
        module = find_spec(name)
        if module.submodule_search_locations:
            shutil.copytree(next(iter(module.submodule_search_locations)), Path(libraries, *name.split(".")))
        else:
            shutil.copy(module.origin, libraries)
