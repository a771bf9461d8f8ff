"""Declaring parameters, setting them, and how they reach a bot and the results."""

import json
import subprocess
import sys
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.bots.packaging.locate import locate
from arena.bots.packaging.parameters import changed, toml_lines, with_params
from arena.errors import ArenaError
from tests.commands import arena, arena_here, games_of

DECLARED = """
[params]
depth = 3
greed = 0.5
is_shy = false
motto = "none"
"""
TELLER = """
import os
from arena.sdk import run
from sample_bots.novice import Novice

class Teller(Novice):
    def call(self, view):
        view.note = os.environ["ARENA_PARAMS"]
        return super().call(view)

run(Teller())
"""


def teller(parent, declared=DECLARED):
    (folder := parent / "teller").mkdir()
    (folder / "bot.py").write_text(TELLER)
    (folder / "bot.toml").write_text(f'run = ["python", "bot.py"]\n{declared}')
    return folder


def test_text_becomes_the_kind_that_was_declared_and_needs_no_new_build(tmp_path):
    package = locate(str(teller(tmp_path)))
    set_up = changed(package, {"depth": "-4", "greed": "2", "is_shy": "True", "motto": "5"})
    assert json.dumps(set_up.params) == '{"depth": -4, "greed": 2.0, "is_shy": true, "motto": "5"}'
    assert set_up.content_hash == package.content_hash


@pytest.mark.parametrize(
    ("name", "key", "value", "said"),
    [
        ("teller", "dept", "1", "no parameter 'dept'. Did you mean 'depth'"),
        ("teler", "depth", "1", "Did you mean 'teller'"),
        ("teller", "depth", "1.5", "a whole number, not '1.5'. To allow fractions, declare it as 3.0"),
        ("teller", "depth", True, "a whole number"),
        ("teller", "depth", "9" * 20, "at most"),
        ("teller", "greed", "nan", "cannot be nan"),
        ("teller", "greed", "", "a number"),
        ("teller", "is_shy", "maybe", "true or false"),
        ("teller", "motto", "x" * 40_000, "32,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_setting_is_named(tmp_path, name, key, value, said):
    with pytest.raises(ArenaError, match=said):
        with_params([locate(str(teller(tmp_path)))], {name: {key: value}})


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("sizes = [1, 2]", "line 3, key 'params.sizes': a parameter is a number"),
        ("x = inf", "cannot be inf"),
        ('"a.b" = 1', "only letters"),
        ("run = 1", "above \\[params]"),
    ],
)
def test_a_bad_declaration_is_named(tmp_path, line, said):
    with pytest.raises(ArenaError, match=said):
        locate(str(teller(tmp_path, f"[params]\n{line}")))


def test_a_key_that_is_added_to_the_end_of_the_file_is_still_a_key(tmp_path):
    manifest = locate(str(teller(tmp_path, f"{DECLARED}max_batch = 7"))).manifest
    assert (manifest.max_batch, len(manifest.params)) == (7, 4)


def test_a_lone_file_declares_them_without_being_run(tmp_path):
    (bot := tmp_path / "lone.py").write_text(
        "from arena.sdk import params, run\nP = params(a=-1.5, b=True)\nrun(1 / 0)"
    )
    assert locate(str(bot)).params == locate(str(tmp_path)).params == {"a": -1.5, "b": True}
    bot.write_text("from arena.sdk import params\nP = params(a=1 / 3)")
    with pytest.raises(ArenaError, match=r"line 2: .* plain values"):
        locate(str(bot))
    for arguments, said in (("**{'a': 1}", "plain values"), ("run=2", "'run' is a key of bot.toml")):
        bot.write_text(f"from arena.sdk import params\nP = params({arguments})")
        with pytest.raises(ArenaError, match=rf"lone\.py, line 2: .*{said}"):
            locate(str(bot))
    bot.write_text("def params(a): ...\nparams(a=1 / 3)")  # its own function, as a released bot may have
    assert locate(str(bot)).params == {}


def test_outside_the_arena_they_come_from_the_manifest(tmp_path):
    (script := teller(tmp_path) / "bot.py").write_text(
        "from arena.sdk import params\nprint(params(depth=1)['depth'])"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "3\n"


@settings(derandomize=True)
@given(st.text() | st.booleans() | st.integers(-9, 9) | st.floats(allow_nan=False, allow_infinity=False))
def test_the_lines_for_the_manifest_read_back(value):
    assert repr(tomllib.loads("\n".join(toml_lines({"x": value})))) == repr({"params": {"x": value}})


def test_a_folder_called_scholar_is_still_the_users_own(tmp_path):
    teller(tmp_path).rename(tmp_path / "scholar")
    assert locate("scholar", tmp_path).origin == tmp_path / "scholar"


@pytest.mark.slow
def test_each_entrant_has_its_own_and_they_last_through_an_extension(tmp_path):
    bot, out = teller(tmp_path), tmp_path / "out"
    (cup := tmp_path / "cup.toml").write_text(
        f'bots = ["a={bot}", "v1.2={bot}", "steady", "bold"]\n[params.a]\ndepth = 7\ngreed = 1'
    )
    motto = 'é $(x) = "y.z=1"\n'
    settings = "--param", f"v1.2.motto={motto}", "--param", "a.depth=8"
    arena("run", cup, *settings, "--boards", 2, "--workers", 1, "--out", out)
    arena("extend", out, "--boards", 1, "--workers", 1)
    usual = {"depth": 3, "greed": 0.5, "is_shy": False, "motto": "none"}
    expected = {"a": usual | {"depth": 8, "greed": 1.0}, "v1.2": usual | {"motto": motto}}
    notes = [
        (game["players"][note["seat"]], note["text"]) for game in games_of(out) for note in game["notes"]
    ]
    assert len(notes) >= 24
    assert all(json.loads(text) == expected[name] for name, text in notes)
    stored = json.loads(arena_here("standings", out, "--json").stdout)["params"]
    assert {name: stored[name] for name in expected} == expected
    assert locate(f"{out}:a").params == expected["a"]
    assert '"depth": 8' in arena_here("query", out, "SELECT params FROM bots WHERE bot = 'a'").stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [["run", "steady", "bold"], ["compare", "steady", "bold"], ["check", "steady"], ["play"], ["sit"]],
    ids=lambda words: words[0],
)
def test_every_command_refuses_an_unknown_one_before_any_play(command, tmp_path):
    said = arena(*command, "--param", "steady.solo_trick=5", status=2, cwd=tmp_path).stderr
    assert "Did you mean 'solo_tricks'" in said
    assert not any(tmp_path.iterdir())
