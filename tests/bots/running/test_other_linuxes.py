"""Machines unlike ours, each by a stand-in made of files and scripts."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena.bots.running.sandbox.bubblewrap import diagnosis
from arena.bots.running.sandbox.mounts import linked_from
from tests.commands import arena
from tests.competition.uploads import LOWEST
from tests.villains import needs_sandbox, write_manifest

REFUSED = "bwrap: setting up uid map: Permission denied"


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def path_with(*folders):
    return os.environ | {"PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]])}


def bot_in(folder, **keys):
    (bot := folder / "bot").mkdir()
    (bot / "bot.py").write_bytes(LOWEST)
    write_manifest(bot, run=["python", "bot.py"], **keys)
    return bot


@pytest.mark.parametrize(
    ("file", "text", "remedy"),
    [
        ("proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n", "bwrap-userns-restrict"),
        ("proc/sys/user/max_user_namespaces", "0\n", "sysctl user.max_user_namespaces="),
        ("proc/sys/kernel/unprivileged_userns_clone", "0\n", "unprivileged_userns_clone=1"),
        (".dockerenv", "", "--security-opt"),
    ],
)
def test_a_sandbox_that_cannot_start_has_its_cause_named(tmp_path, file, text, remedy):
    assert diagnosis(REFUSED, tmp_path) == f"it cannot start here ({REFUSED})"
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(text)
    assert remedy in diagnosis(REFUSED, tmp_path)
    assert remedy not in diagnosis("its Python must be readable", tmp_path)


def test_an_old_bubblewrap_is_named_and_a_newer_one_on_the_path_is_preferred(tmp_path):
    old = script(tmp_path / "system/bwrap", "echo bubblewrap 0.6.1")
    new = script(tmp_path / "own/bwrap", "echo bubblewrap 0.11.0")
    find = (
        f"from arena.bots.running.sandbox import bubblewrap as b; b.SYSTEM_PATH = [{str(old.parent)!r}]; "
        "print(b.find_bubblewrap())"
    )
    alone, both = (
        subprocess.check_output([sys.executable, "-c", find], env={"PATH": str(path)}, text=True)
        for path in (tmp_path, new.parent)
    )
    assert f"{old} is too old (bubblewrap 0.6.1)" in alone
    assert both.strip() == repr((str(new), None))


def test_links_out_of_the_settings_are_followed_step_by_step(tmp_path):
    for folder in ("etc/certs", "extracted", "store", "many", "shown"):
        (tmp_path / folder).mkdir(parents=True)
    for target in ("store/bundle", "shown/known", *(f"many/{number}" for number in range(9))):
        (tmp_path / target).touch()
        if target != "store/bundle":
            (tmp_path / "etc/certs" / Path(target).name).symlink_to(tmp_path / target)
    (tmp_path / "extracted/bundle").symlink_to("../store/bundle")
    (tmp_path / "etc/certs/bundle").symlink_to("../../extracted/bundle")
    (tmp_path / "etc/certs/loop").symlink_to("loop")
    found = linked_from([tmp_path / "etc/certs"], [tmp_path / "shown"])
    assert found == [tmp_path / name for name in ("extracted/bundle", "many", "store/bundle")]


@pytest.mark.slow
@needs_sandbox
def test_a_tool_behind_a_shim_is_found(tmp_path):
    real = script(tmp_path / "installs/deno/1.0/bin/deno", "exit 0")
    script(tmp_path / "bin/asdf", f'test "$*" = "which deno" && echo "{real}"')
    script(tmp_path / "shims/deno", 'exec asdf exec "deno" "$@"')
    bot = bot_in(tmp_path, build=["deno"])
    arena("play", bot, "--sandbox", "on", env=path_with(tmp_path / "shims", tmp_path / "bin"))


@pytest.mark.slow
def test_a_toolchain_that_is_too_old_is_named(tmp_path):
    script(tmp_path / "old/bin/go", 'test "$1" = version && echo go version go1.19.8 linux/amd64')
    ((bot := bot_in(tmp_path, build="go build")) / "go.mod").touch()
    said = arena("check", bot, env=path_with(tmp_path / "old/bin"), status=1).stdout
    assert "This machine has Go 1.19.8, and the starter needs 1.22 or later" in said


@pytest.mark.slow
@needs_sandbox
def test_a_python_that_needs_a_library_path_keeps_it(tmp_path):
    maps = Path("/proc/self/maps").read_text().split()
    (libraries := tmp_path / "lib").mkdir()
    shutil.copy(next(word for word in maps if word.endswith("/libm.so.6")), libraries)
    bot = bot_in(
        tmp_path, build=["python", "-c", f"assert {str(libraries)!r} in open('/proc/self/maps').read()"]
    )
    arena("play", bot, "--sandbox", "on", env=os.environ | {"LD_LIBRARY_PATH": str(libraries)})
