"""The wheel that a server makes of itself, and the address at which it offers that."""

import io
import shutil
import tomllib
from email import message_from_bytes
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from arena import __version__
from arena.competition.play.regulations import Regulations
from arena.errors import ArenaError
from arena.web.server.start.downloads import listed_files, own_wheel
from tests.commands import ROOT


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_an_installed_arena_gives_out_only_what_its_installer_listed(tmp_path):
    own = ["arena/__init__.py", "arena/web/static/site.css", "sample_bots/bold.py"]
    made_here = ["arena/rules/game.cpython-311.so", "arena/__pycache__/x.pyc", "../../bin/arena"]
    write(tmp_path / "lib/site", *own, *made_here, "arena/secret.py", "arena/web/static/tokens.csv")
    (info := tmp_path / "lib/site/solo_arena-1.dist-info").mkdir()
    (info / "RECORD").write_text("".join(f"{name},,\n" for name in own + made_here))
    assert listed_files(tmp_path / "lib/site") == own


def test_a_clone_gives_out_only_what_the_project_lists(tmp_path):
    own = ["arena/__init__.py", "arena/starters/go/main.go", "arena/web/__init__.py"]
    strays = ["arena/tokens.csv", "arena/cup/bots/1/bot.py", "arena/starters/go/.env", "arena/game.so"]
    write(tmp_path, *own, *strays, "cup/results.sqlite", "docs/rules.md", "docs/notes.txt")
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "arena/manual").symlink_to("../docs")
    (tmp_path / "arena/starters/go/link").symlink_to(tmp_path / "cup/results.sqlite")
    assert listed_files(tmp_path) == sorted([*own, "arena/manual/rules.md"])


def test_the_wheel_has_this_version_and_asks_for_its_libraries():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    with ZipFile(io.BytesIO(own_wheel())) as wheel:
        metadata = message_from_bytes(wheel.read(f"solo_arena-{__version__}.dist-info/METADATA"))
    asked = [Requirement(line) for line in metadata.get_all("Requires-Dist")]
    assert metadata["Version"] == __version__
    assert {each for each in asked if not each.marker} == set(map(Requirement, project["dependencies"]))
    assert set(metadata.get_all("Provides-Extra")) == set(project["optional-dependencies"])


@pytest.mark.parametrize(
    "address",
    ["example.org", 8000, "javascript:x", "https://a.org/$(x)", "https://me:pw@a.org", "http://a/start.html"],
)
def test_public_url_must_be_a_plain_address(address):
    with pytest.raises(ArenaError, match=r"public_url cannot be .* such as https://example"):
        Regulations().changed({"public_url": address})
