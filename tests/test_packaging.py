"""The arena as users install it, run from outside the checkout."""

import os
import shutil
import site
import subprocess
import sys
import venv

import pytest

from tests.commands import ROOT

pytestmark = pytest.mark.slow


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The project's files as they stand, committed to a repository of their own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=tests", "-c", "user.email=tests@example.invalid"]
    for command in (["init"], ["add", "."], [*identity, "commit", "--message", "All"]):
        run("git", *command, cwd=folder)
    return folder


def install(requirement, folder):
    """Installs into a new environment that borrows this one's libraries, but not its link to the checkout."""
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", requirement)
    (libraries,) = folder.glob("lib/python*/site-packages")
    (libraries / "borrowed.pth").write_text(os.linesep.join(site.getsitepackages()))
    assert run(python, "-c", "import arena; print(arena.__file__)", cwd=folder).startswith(str(folder))
    return folder / "bin" / "arena"


def test_a_wheel_plays_a_tournament(repository, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
    (wheel,) = tmp_path.glob("solo_arena-*.whl")
    arena = install(wheel, tmp_path / "an environment")
    assert "12 boards, 48 games" in run(arena, "run", "steady", "bold", "--boards", 12, cwd=tmp_path)
    assert run(arena, "verify", "runs/run-1", cwd=tmp_path).startswith("OK: 48 games")


def test_a_git_url_plays_a_tournament(repository, tmp_path):
    arena = install(f"git+{repository.as_uri()}", tmp_path / "environment")
    assert "12 boards, 48 games" in run(arena, "run", "steady", "bold", "--boards", 12, cwd=tmp_path)
