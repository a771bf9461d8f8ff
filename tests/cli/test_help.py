"""What `--help` prints."""

import re

from typer.main import get_command

from arena.cli.app import app
from tests.commands import arena_here


def every_command(command, words=()):
    yield words
    for name, inner in getattr(command, "commands", {}).items():
        yield from every_command(inner, (*words, name))


def test_help_has_no_notation_of_the_librarys_own():
    for words in every_command(get_command(app)):
        shown = arena_here(*words, "--help").stdout
        assert not re.search(r"[{}]|\[\]|\[\[|[<>]=|<(str|int|path)", shown), words


def test_usage_and_ranges_are_written_as_in_the_manual():
    shown = " ".join(arena_here("compare", "--help").stdout.split())
    assert shown.startswith("Usage: arena compare [OPTIONS] NEW OLD Find out")
    assert "from 0 to 1,000,000,000" in shown
    assert arena_here("query", "--help").stdout.startswith("Usage: arena query [OPTIONS] DIR [SQL]\n")
