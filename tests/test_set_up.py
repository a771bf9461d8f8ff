"""Which set-up `scripts/arena` chooses. Installing takes minutes, so that is left to `scripts/bench`."""

import os
import runpy
import shutil

import pytest

from tests.commands import ROOT


class Started(Exception):
    pass


@pytest.fixture
def installs_for(tmp_path, monkeypatch):
    """Gives what pip is asked to install before a command starts, in a fresh clone."""
    (tmp_path / "scripts").mkdir()
    for name in ("scripts/environment.py", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "arena").mkdir()
    script = runpy.run_path(tmp_path / "scripts/environment.py")["main"].__globals__
    libraries = script["demo_path_file"]().parent
    asked = []

    def run(*command, may_fail=False):
        libraries.mkdir(parents=True, exist_ok=True)
        script["PYTHON"].parent.mkdir(exist_ok=True)
        script["PYTHON"].touch()
        if "install" in command:
            asked.extend(command)
        if "--editable" in command:
            (libraries / "solo_arena-0.dist-info").touch()

    def start(*_):
        raise Started

    def installs_for(*arguments):
        asked.clear()
        with pytest.raises(Started):
            script["main"](list(arguments))
        return asked

    script.update(run=run, compiled_in=list)
    monkeypatch.setattr(os, "execv", start)
    monkeypatch.setattr(os, "execve", start)
    return installs_for


EVERY_EXTRA = ".[cluster,env,parquet,solver]"


def test_only_the_demo_takes_the_lighter_set_up(installs_for):
    for_the_demo = installs_for("arena", "demo")
    assert "numpy>=2" in for_the_demo
    assert "--editable" not in for_the_demo
    assert installs_for("arena", "demo", "--out", "again") == []
    assert EVERY_EXTRA in installs_for("arena", "run", "demo")
    assert installs_for("arena", "demo") == []


def test_the_demo_keeps_a_full_set_up_full(installs_for, tmp_path):
    assert EVERY_EXTRA in installs_for("arena", "--version")
    (tmp_path / "setup.py").write_text("changed")
    assert EVERY_EXTRA in installs_for("arena", "demo")
