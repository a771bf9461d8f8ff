"""The check names each usual mistake and its remedy."""

import json

import pytest

from tests.commands import arena
from tests.competition.uploads import LOWEST
from tests.villains import needs_sandbox

pytestmark = [pytest.mark.slow, needs_sandbox]

PLAIN = {"bot.toml": b'run = ["python", "bot.py"]', "bot.py": LOWEST}
BINARY = {"bot.toml": b'run = ["./player"]'}
MISTAKES = {
    "neighbour": (
        {"bot.py": b"import helper" + LOWEST, "helper.py": b""},
        "Name its folder in place of the file",
    ),
    "data left behind": (
        {"bot.py": b"open('weights.txt')" + LOWEST, "weights.txt": b""},
        "Name its folder in place of the file",
    ),
    "shadowing folder": (
        PLAIN | {"bot.py": b"from random import choice" + LOWEST, "random/__init__.py": b""},
        "random/ hides",
    ),
    "database": (
        PLAIN
        | {"bot.py": b"import sqlite3\nsqlite3.connect('seen.db').execute('create table t(a)')" + LOWEST},
        "$TMPDIR",
    ),
    "macos, by a script": (
        {"bot.toml": b'run = ["./run.sh"]', "run.sh": b"#!/bin/sh\nexec bin/player"}
        | {"bin/player": b"\xcf\xfa\xed\xfe" + bytes(60)},
        "built for macOS",
    ),
    "undeclared": (
        PLAIN | {"bot.py": b"import absent" + LOWEST, "requirements.txt": b"absent"},
        'requirements = "',
    ),
    "missing": (PLAIN | {"bot.py": b"import absent" + LOWEST}, "list that in requirements.txt"),
    "shadow": (
        PLAIN | {"bot.py": b"from random import choice" + LOWEST, "random.py": b""},
        "random.py hides",
    ),
    "log file": (PLAIN | {"bot.py": b"open('bot.log', 'w')" + LOWEST}, "$TMPDIR"),
    "windows": (BINARY | {"player": b"MZ\x90\0" + bytes(60)}, "built for Windows"),
    "macos": (BINARY | {"player": b"\xcf\xfa\xed\xfe" + bytes(60)}, "built for macOS"),
    "risc-v": (
        BINARY | {"player": b"\x7fELF\2\1\1" + bytes(9) + b"\2\0\xf3\0" + bytes(60)},
        "Linux on riscv64",
    ),
}


def last_step(folder, files, status=1, **options):
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    bot = folder if "bot.toml" in files else folder / "bot.py"
    return json.loads(arena("check", bot, "--json", status=status, **options).stdout)["steps"][-1]


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_usual_mistake_is_given_its_remedy(tmp_path, mistake):
    files, remedy = MISTAKES[mistake]
    assert remedy in last_step(tmp_path, files)["evidence"][-1]


@pytest.mark.parametrize(
    ("source", "headline"),
    [
        (b"1 / 0", "it raised ZeroDivisionError: division by zero"),
        (b"def broken(:", "bot.py, line 1: SyntaxError: invalid syntax"),
        (LOWEST.replace(b"view.legal_cards[0]", b"{}['x']"), "`play` raised KeyError: 'x'"),
    ],
)
def test_an_exception_is_the_headline(tmp_path, source, headline):
    assert last_step(tmp_path, PLAIN | {"bot.py": source})["detail"] == headline


def test_a_bot_knows_who_it_is_and_a_build_may_leave_its_folder_read_only(tmp_path):
    asks = b"import os, pwd, subprocess\npwd.getpwuid(os.getuid())\nsubprocess.run('whoami', check=True)"
    manifest = PLAIN["bot.toml"] + b'\nbuild = "whoami && chmod -R a-w ."'
    assert last_step(tmp_path, {"bot.toml": manifest, "bot.py": asks + LOWEST}, 0)["mark"] == "ok"
