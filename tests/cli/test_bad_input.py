import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from arena.bots.packaging.locate import locate, locate_all
from arena.errors import ArenaError
from arena.records.results_folder import FILE_NAME
from arena.tournament.plan import RunOptions, make_plan
from tests.commands import arena, arena_here, games_of, standings_of

AWKWARD = ["my bot", 'it\'s "mine"', "Misère", "[bold]x :smile:", "lr=0.1"]


def refused(*arguments, **options):
    done = arena_here(*arguments, status=2, **options)
    assert done.stderr.lower().count("error:") == 1
    assert not done.stdout
    return done.stderr


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run stedy bold", "Did you mean 'steady'?"),
        ("run steady bold --rule overtrik=1", "Did you mean 'overtrick'?"),
        ("run steady bold --rule unit", "KEY=VALUE"),
        ("run steady steady", "steady2=steady"),
        ("run steady bold --boards 0", "boards must be from 1"),
        ("run steady bold --boards many", "--boards"),
        ("run missing.toml", "cannot read missing.toml"),
        ("play a b c d e", "a table seats four"),
        ("resume nowhere", "no tournament in nowhere"),
        ("verify missing.jsonl", "cannot read missing.jsonl"),
    ],
)
def test_bad_usage_gets_one_message_and_leaves_nothing_behind(tmp_path, arguments, message):
    assert message in refused(*arguments.split(), cwd=tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bots": ["steady"]}, "2 to 200 bots, not 1"),
        ({"bots": [f"{n}=steady" for n in range(201)]}, "not 201"),
        ({"bots": ["=steady", "bold"]}, "cannot be blank"),
        ({"bots": ["a\x1b[2J=steady", "bold"]}, "control characters"),
        ({"bots": ["mine=", "bold"]}, "there is no bot"),
        ({"boards": -5}, "boards must be"),
        ({"boards": 10**30}, "boards must be"),
        ({"workers": 0}, "workers must be"),
        ({"in_flight": 0}, "in-flight must be"),
        ({"seed": ""}, "seed is empty"),
        ({"rules": {"unit": 1.5}}, "whole number of pence"),
        ({"rules": {"all_pass": "most-tricks"}}, "Did you mean 'most_tricks'"),
        ({"limits": {"bank_seconds": float("nan")}}, "bank_seconds must be"),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(changes, message):
    with pytest.raises(ArenaError, match=message):
        make_plan(RunOptions(**{"bots": ["steady", "bold"]} | changes))


def test_a_broken_tournament_file_is_named_with_its_line_and_key(tmp_path):
    (tmp_path / "cup.toml").write_text('bots = ["steady", "bold"]\nboards = "ten"\n')
    assert "cup.toml, line 2, key 'boards'" in refused("run", "cup.toml", cwd=tmp_path)


def test_an_output_folder_in_use_is_left_alone(finished, tmp_path):
    shutil.copytree(finished, tmp_path / "old")
    (tmp_path / "old" / "run.lock").unlink(missing_ok=True)
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)
    for out, message in (
        ("old", "already holds a tournament"),
        (".", "has files"),
        ("notes.txt", "is a file"),
    ):
        assert message in refused("run", "steady", "bold", "--out", out, cwd=tmp_path)
    assert before.items() <= contents(tmp_path).items()


@pytest.mark.parametrize("command", ["standings", "export", "verify", "resume"])
def test_a_store_from_a_newer_format_is_left_alone(finished, tmp_path, command):
    with closing(sqlite3.connect(shutil.copy(finished / FILE_NAME, tmp_path))) as db:
        db.execute("PRAGMA user_version = 99")
    before = contents(tmp_path)
    assert "newer arena" in refused(command, tmp_path)
    assert contents(tmp_path) == before


def test_an_export_never_overwrites_a_store(finished, tmp_path):
    store = shutil.copy(finished / FILE_NAME, tmp_path)
    before = contents(tmp_path)
    assert "will not be overwritten" in refused("export", tmp_path, "--out", store)
    assert contents(tmp_path) == before


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_an_export_to_a_full_disk_says_so(finished):
    assert "the disk is full" in refused("export", finished, "--out", "/dev/full")


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_names_and_paths_find_their_bot(tmp_path, name):
    (tmp_path / f"{name}.py").touch()
    found = locate_all([f"{name}.py", f"{name}2={name}.py", f"{name}3=steady"], tmp_path)
    assert [package.name for package in found] == [name, f"{name}2", f"{name}3"]


def test_what_is_not_a_bot_is_told_what_one_is(tmp_path):
    (tmp_path / "bot.js").touch()
    with pytest.raises(ArenaError, match=r"has no bot\.toml"):
        locate(str(tmp_path))
    with pytest.raises(ArenaError, match="is not a bot"):
        locate("bot.js", tmp_path)


@pytest.mark.slow
def test_awkward_names_and_paths_survive_a_tournament(tmp_path):
    out = tmp_path / 'it\'s "a" [café] ?x=1#%20'
    names = AWKWARD[1:]
    done = arena("run", *(f"{name}=novice" for name in names), "--boards", 2, "--workers", 1, "--out", out)
    assert all(name in done.stdout for name in names)
    assert set(standings_of(out)) == set(games_of(out)[0]["players"].values()) == set(names)
    arena_here("verify", out)
