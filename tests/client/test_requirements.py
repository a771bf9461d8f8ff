"""Python packages, from an index that is a folder of wheels, to a server whose builds have no network."""

import json
import os
import platform
import random
import shutil
import sys
import zipfile

import pytest

from arena.bots.building.build import BuildFailed, build
from arena.bots.packaging.locate import locate
from arena.bots.packaging.package import INSTALLED
from arena.bots.packaging.python_environment import python_environment
from arena.bots.packaging.wheels import with_wheels
from arena.client.server_requirements import packed_for
from arena.errors import ArenaError
from arena.referee.conditions import PlayConditions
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
    assert wheels_sent(bot_in(tmp_path, frozen)) == ["adder-1.0", "tally-1.0"]


def wheels_sent(bot, server=None):
    package = with_wheels(locate(str(bot)), server or python_environment())
    return sorted(path.name.removesuffix("-py3-none-any.whl") for path in package.folder.glob("wheels/*"))


def test_what_only_our_own_system_needs_is_not_looked_for(tmp_path, index):
    here = f"sys_platform == {sys.platform!r}"
    wheel(index, "colours", f"has_no_wheel; {here}")
    server = python_environment()
    server["markers"]["sys_platform"] = "another"
    bot = bot_in(tmp_path, f"colours\nnor_has_this ; {here}\n./nor-this ; {here}")
    assert wheels_sent(bot, server) == ["colours-1.0"]


def test_a_numpy_that_the_server_has_is_not_sent_for_the_sake_of_another_python(tmp_path, index):
    lines = "numpy==1.0 ; python_version < '3'\nnumpy>=2 ; python_version >= '3'"
    assert wheels_sent(bot_in(tmp_path, lines)) == []


def test_an_earlier_version_is_chosen_if_the_latest_conflicts(tmp_path, index):
    wheel(index, "tally", "adder>=2", version="2.0")
    wheel(index, "adder", version="2.0")
    wheel(index, "zero", "adder<2")
    assert wheels_sent(bot_in(tmp_path, "tally\nzero")) == ["adder-1.0", "tally-1.0", "zero-1.0"]


def test_a_conflict_names_both_sides(tmp_path, index):
    wheel(index, "zero", "adder>=2")
    with pytest.raises(ArenaError, match=r"the bot needs adder<2; zero 1\.0 needs adder>=2"):
        wheels_sent(bot_in(tmp_path, "zero\nadder<2"))


def test_extras_bring_their_own_packages(tmp_path, index):
    wheel(index, "zero", "adder; extra == 'sums'", "has_no_wheel; extra == 'other'")
    assert wheels_sent(bot_in(tmp_path, "zero[sums]")) == ["adder-1.0", "zero-1.0"]


def test_a_list_may_have_options_hashes_constraints_paths_and_other_lists(tmp_path, index):
    lines = "--find-links own\n-r more/list.txt\n-c limits.txt\n./kept/zero-1.0-py3-none-any.whl"
    bot = bot_in(tmp_path, lines)
    wheel(bot / "kept", "zero", "adder")
    wheel(bot / "own", "mine")
    wheel(index, "adder", version="2.0")
    (bot / "more").mkdir()
    (bot / "more/list.txt").write_text(f"mine==1.0 \\\n    --hash=sha256:{'0' * 64}\n    # via nothing")
    (bot / "limits.txt").write_text("adder<2\ntally==1.0")
    assert wheels_sent(bot) == ["adder-1.0", "mine-1.0", "zero-1.0"]


@pytest.mark.parametrize(
    ("line", "words"), [("-r requirements.txt", "includes itself"), ("-r absent.txt", "has no such file")]
)
def test_a_list_that_cannot_be_included_is_named(tmp_path, line, words):
    with pytest.raises(ArenaError, match=words):
        wheels_sent(bot_in(tmp_path, line))


def test_a_list_from_uv_export_sends_nothing_that_the_server_has(tmp_path, index):
    ours, hashed = python_environment()["packages"]["numpy"], f" \\\n    --hash=sha256:{'0' * 64}\n"
    wheel(index, "numpy", version=ours)
    lines = f"numpy==99.0 ; python_full_version < '3.11'{hashed}"
    lines += f"numpy=={ours} ; python_full_version >= '3.11'{hashed}    # via my-bot"
    assert wheels_sent(bot_in(tmp_path, lines)) == []


async def built_offline(package):
    return await build(package, PlayConditions(build_network=False).settled(print).host)


@pytest.mark.parametrize("line", ["adder @ {url}", "{url}", "{path}", "-r more.txt"])
async def test_a_wheel_by_its_address_is_sent_and_then_builds_with_no_network(tmp_path, index, line):
    url = (index / "adder-1.0-py3-none-any.whl").as_uri()
    bot = bot_in(tmp_path, line.format(url=url, path=index / "adder-1.0-py3-none-any.whl"))
    (bot / "more.txt").write_text(f"adder @ {url}")
    package = with_wheels(locate(str(bot)), python_environment())
    shutil.rmtree(index)
    assert (await built_offline(package) / INSTALLED / "adder.py").exists()


def test_a_package_that_needs_another_by_its_address_is_refused_at_home(tmp_path, index):
    wheel(index, "zero", f"adder @ {(index / 'adder-1.0-py3-none-any.whl').as_uri()}")
    with pytest.raises(ArenaError, match=r"zero 1\.0 needs adder from an address"):
        wheels_sent(bot_in(tmp_path, "zero"))


def test_a_git_repository_is_refused_at_home(tmp_path, index):
    with pytest.raises(ArenaError, match="list it by its name"):
        wheels_sent(bot_in(tmp_path, "mylib @ git+https://example.invalid/mylib.git@main"))


@pytest.mark.parametrize(
    ("line", "what_to_write"),
    [
        ("colorama @ file:///C:/b/work", "`colorama`"),
        ("colorama @ file:///C:/b/colorama-0.4-py3-none-any.whl#sha256=00", "`colorama`"),
        ("pywin32==306", f'`pywin32==306 ; platform_system != "{platform.system()}"`'),
    ],
)
async def test_a_line_from_another_machine_is_named_with_what_to_write(tmp_path, index, line, what_to_write):
    bot = bot_in(tmp_path, line)
    with pytest.raises(ArenaError) as in_sending:
        wheels_sent(bot)
    with pytest.raises(BuildFailed) as in_building:
        await built_offline(locate(str(bot)))
    for said in str(in_sending.value), str(in_building.value):
        assert line in said
        assert what_to_write in said
        assert "Traceback" not in said


def test_a_package_that_is_too_large_is_named_with_the_real_remedies(tmp_path, index):
    wheel(index, "large", source=random.Random(1).randbytes(2 << 20))
    limits = {"upload_mib": 1, "unpacked_mib": 100, "upload_files": 100}
    facts = {"offers": python_environment(), "build_network": False, "regulations": limits}
    bot = bot_in(tmp_path, "large\nadder")
    with pytest.raises(ArenaError, match=r"large 1\.0 has 2 MiB.* runtime.* upload_mib") as refusal:
        packed_for(locate(str(bot)), facts)
    assert "exclude" not in str(refusal.value)
    (bot / "games.bin").write_bytes(random.Random(2).randbytes(2 << 20))
    with pytest.raises(ArenaError, match=r"games\.bin has 2 MiB.* 'exclude'"):
        packed_for(locate(str(bot)), facts)
