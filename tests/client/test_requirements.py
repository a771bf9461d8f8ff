"""Python packages, from an index that is a folder of wheels, to a server whose builds have no network."""

import json
import os
import zipfile

import pytest

from arena.bots.packaging.locate import locate
from arena.bots.packaging.python_environment import python_environment
from arena.bots.packaging.wheels import with_wheels
from arena.errors import ArenaError
from tests.commands import arena
from tests.competition.uploads import LOWEST
from tests.villains import needs_sandbox, write_manifest
from tests.web.serving import enrol, serving

pytestmark = pytest.mark.slow

USES = b"import numpy, tally\nassert numpy.loadtxt('weights.txt').sum() == tally.TOTAL"


def wheel(folder, name, *needs, version="1.0", tag="py3-none-any", source=""):
    folder.mkdir(exist_ok=True)
    facts = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    with zipfile.ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as archive:
        archive.writestr(f"{name}.py", source)
        info = f"{name}-{version}.dist-info"
        archive.writestr(f"{info}/METADATA", facts + "".join(f"Requires-Dist: {need}\n" for need in needs))
        archive.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        archive.writestr(f"{info}/RECORD", "")


@pytest.fixture
def index(tmp_path, monkeypatch):
    folder = tmp_path / "index"
    wheel(
        folder, "tally", "adder", "only_on_macos; sys_platform == 'darwin'", source="from adder import TOTAL"
    )
    wheel(folder, "adder", source="TOTAL = 6")
    wheel(folder, "numpy", version="99.0", source="raise SystemExit('the server has NumPy already')")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    return folder


def bot_in(folder, requirements, uses=USES, **keys):
    (bot := folder / "bot").mkdir()
    (bot / "bot.py").write_bytes(uses + LOWEST)
    (bot / "weights.txt").write_text("1 2 3")
    (bot / "requirements.txt").write_text(requirements, "utf-16")  # as PowerShell saves `pip freeze`
    write_manifest(bot, run=["python", "bot.py"], requirements="requirements.txt", **keys)
    return bot


@needs_sandbox
def test_a_numpy_bot_with_a_package_and_data_reaches_a_server_with_no_network(tmp_path, index):
    bot = bot_in(tmp_path, "numpy>=2  # offered\r\ntally==1.0\r\nsolo-arena==0.1\r\n")
    (bot / "train.py").write_text("import torch\ntry:\n    import tqdm\nexcept ImportError:\n    pass")
    token = enrol(tmp_path / "cup", "Alpha")["Alpha"]
    at_home = dict(os.environ)
    os.environ["PIP_FIND_LINKS"] = ""
    with serving("serve", tmp_path / "cup", "--workers", 1) as server:
        checked = arena("check", bot, "--server", server.url, "--json", env=at_home)
        arena("submit", bot, "--to", server.url, "--token", token, env=at_home)
    assert "The server has Python 3." in checked.stderr
    (lack,) = [
        step["detail"] for step in json.loads(checked.stdout)["steps"] if step["name"] == "On the server"
    ]
    assert lack.startswith("train.py imports 'torch', which the server lacks")
    sent = sorted(path.name for path in (tmp_path / "cup").glob("bots/*/wheels/*"))
    assert sent == ["adder-1.0-py3-none-any.whl", "tally-1.0-py3-none-any.whl"]


def test_wheels_are_for_the_servers_platform_and_not_for_ours(tmp_path, index):
    for tag in ("py3-none-macosx_11_0_arm64", "py3-none-win_amd64"):
        wheel(index, "only_on_macos", tag=tag)
    mac = python_environment() | {"platforms": ["macosx_11_0_arm64"]}
    mac["markers"]["sys_platform"] = "darwin"
    package = with_wheels(locate(str(bot_in(tmp_path, "tally\nnumpy>=99"))), mac)
    assert sorted(path.name for path in package.folder.glob("wheels/[no]*")) == [
        "numpy-99.0-py3-none-any.whl",
        "only_on_macos-1.0-py3-none-macosx_11_0_arm64.whl",
    ]


@pytest.mark.parametrize("sandbox", [pytest.param("on", marks=needs_sandbox), "off"])
def test_pip_in_a_build_installs_for_the_bots_own_python(tmp_path, sandbox):
    bot = bot_in(tmp_path, "numpy", b"import adder", build="pip install kept/*.whl")
    wheel(bot / "kept", "adder")
    arena("play", bot, "--sandbox", sandbox, "--no-build-network")


def test_requirements_that_cannot_be_had_are_named_with_the_remedy(tmp_path, index):
    bot = bot_in(tmp_path, "tally")
    assert "must be in the folder wheels/" in arena("check", bot, "--no-build-network", status=1).stdout
    (bot / "requirements.txt").unlink()
    assert "that file is not in the bot's folder" in arena("check", bot, status=2).stderr


@pytest.mark.parametrize("line", ["./mylib", "-e ./mylib", "mylib @ file:///elsewhere/mylib"])
def test_a_local_package_is_told_to_become_a_wheel_and_to_be_listed_by_name(tmp_path, index, line):
    with pytest.raises(ArenaError, match="list it by its name"):
        with_wheels(locate(str(bot_in(tmp_path, line))), python_environment())


def test_a_mistyped_requirement_is_not_blamed_on_a_missing_wheel(tmp_path, index):
    with pytest.raises(ArenaError, match=r"cannot read a line of requirements\.txt(?s:.*)tally=1\.0"):
        with_wheels(locate(str(bot_in(tmp_path, "tally=1.0"))), python_environment())


def test_an_editable_arena_in_a_frozen_list_is_left_out(tmp_path, index):
    frozen = "# Editable install with no version control (solo-arena==0.1.0)\n-e /elsewhere/clone\ntally"
    assert list(
        with_wheels(locate(str(bot_in(tmp_path, frozen))), python_environment()).folder.glob("wheels/tally*")
    )
