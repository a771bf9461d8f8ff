import gzip
import json

import pytest

from arena.bots.packaging.manifest import read_manifest
from arena.errors import ArenaError
from arena.inputs.text import MAX_LINE_LENGTH, printable, read_lines
from arena.records.formats.jsonl import read_jsonl
from arena.tournament.plan import RunOptions, make_plan
from tests.records.books import fosters_solo

SAVED_AS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mac roman": lambda text: text.replace("\n", "\r").encode("mac-roman"),
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16, big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines and spaces": lambda text: ("\n" + text.replace("\n", " \t\n\n")).encode(),
    "ctrl-z": lambda text: text.encode() + b"\x1a",
    "joined": lambda text: b"".join(line.encode("utf-8-sig") for line in text.splitlines(keepends=True)),
    "gzip": lambda text: gzip.compress(text.encode()),
}
BOTS = 'bots = ["steady", "bold"]\n'


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_files_read_alike_however_they_were_saved(tmp_path, save):
    (tmp_path / "cup.toml").write_bytes(save(f'name = "Café"\n{BOTS}[rules]\nunit = 3\n'))
    plan = make_plan(RunOptions(), tmp_path / "cup.toml")
    assert (plan.name, plan.settings.conditions.rules.unit) == ("Café", 3)

    (tmp_path / "bot.toml").write_bytes(save('name = "Zoë"\nrun = ["python", "bot.py"]\n'))
    manifest = read_manifest(tmp_path)
    assert (manifest.name, manifest.run) == ("Zoë", ("python", "bot.py"))

    line = json.dumps(fosters_solo(players={"N": "Zoë"}), ensure_ascii=False) + "\n"
    (tmp_path / "log").write_bytes(save(line * 2))
    assert [record.players[0] for _, record in read_jsonl(tmp_path / "log")] == ["Zoë", "Zoë"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOTS + "bords = 5", "line 2, key 'bords'.*Did you mean 'boards'"),
        (BOTS + "# boards = 5\nboards = 0", "line 3, key 'boards'"),
        (BOTS + "boards = true", "line 2, key 'boards': it must be a whole number"),
        (BOTS + "boards = 1,000", "line 2: not valid TOML.*\n  boards = 1,000"),
        (BOTS + "name = “Cup”", "(?s)line 2.*straight quotes"),
        (BOTS + "boards =\xa05", "(?s)line 2.*no-break space"),
        (BOTS + "[rules]\nunit = 6\nunits = 6", "line 4, key 'rules.units'.*Did you mean 'unit'"),
        (BOTS + "unit = 6", r"line 2, key 'unit'.*under \[rules\]"),
        (BOTS + "[rules]\nboards = 6", r"line 3, key 'rules.boards'.*above \[rules\]"),
        ('bots = ["C:\\Users\\bot"]', "(?s)line 1.*single quotes"),
        ('bots = "steady"', "line 1, key 'bots': it must be a list"),
        ('\nbots = ["steady", "./gone"]', "line 2, key 'bots'.*nothing at .*gone"),
        ("", "key 'bots'.*not 0"),
    ],
)
def test_a_mistake_in_a_tournament_file_is_placed(tmp_path, text, message):
    (tmp_path / "cup.toml").write_text(text, encoding="utf-8")
    with pytest.raises(ArenaError, match=message) as caught:
        make_plan(RunOptions(), tmp_path / "cup.toml")
    assert "cup.toml" in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('name = "x"', "has no key 'run'"),
        ('rnu = "x"', "line 1, key 'rnu'.*Did you mean 'run'"),
        ("run = []", "line 1, key 'run'"),
        ('run = "x"\nprotocol = "http"', "line 2, key 'protocol'"),
        ('run = "x"\nmax_batch = 0', "line 2, key 'max_batch'"),
        ('run = "x"\nname = " "', "line 2, key 'name'"),
    ],
)
def test_a_mistake_in_a_manifest_is_placed(tmp_path, text, message):
    (tmp_path / "bot.toml").write_text(text)
    with pytest.raises(ArenaError, match=message):
        read_manifest(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-32", "utf-32-be", "utf-16-le", "utf-16-be"])
def test_a_form_that_no_desktop_saves_is_refused_with_the_remedy(tmp_path, encoding):
    (tmp_path / "bot.toml").write_text('run = "x"', encoding)
    with pytest.raises(ArenaError, match="Save it as UTF-8"):
        read_manifest(tmp_path)


@pytest.mark.parametrize("shift", range(4))
@pytest.mark.parametrize(
    ("line", "encoding"), [("♠🂡é" * 99, "utf-8"), ("🂡" * 299, "utf-16"), ("café " * 199, "cp1252")]
)
def test_a_long_file_reads_alike_wherever_its_sample_ends(tmp_path, line, encoding, shift):
    lines = ["x" * shift, *[line] * 1500]
    (tmp_path / "log").write_text("\n".join(lines), encoding)
    assert [text for _, text in read_lines(tmp_path / "log")] == lines


def test_a_log_whose_encoding_changes_late_is_refused_and_not_misread(tmp_path):
    (tmp_path / "log").write_bytes("Zoë\n".encode() * 300_000 + "Zoë\n".encode("cp1252"))
    with pytest.raises(ArenaError, match="Save it as UTF-8"):
        list(read_lines(tmp_path / "log"))


def test_an_endless_line_is_refused(tmp_path):
    (tmp_path / "log").write_text("x" * (MAX_LINE_LENGTH + 1))
    with pytest.raises(ArenaError, match="line 1: longer than"):
        list(read_lines(tmp_path / "log"))


def test_control_characters_are_spelled_out_and_accents_are_not():
    assert printable("Zoë\x1b[2J\u202e") == "Zoë\\x1b[2J\\u202e"
