"""What was stored with a release opens whole, and what was written against one still works.

The files in `data/released` are never changed. A new format adds a folder beside them.
"""

import csv
import gzip
import json
import lzma
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from unittest.mock import ANY

import pytest

from arena.records.formats import jsonl
from arena.records.store import database, migrations
from tests.commands import ROOT, arena, arena_here, games_of, wait_until
from tests.web.serving import serving

RELEASED = ROOT / "tests" / "data" / "released"
FORMATS = sorted(RELEASED.glob("*-log-*"))
INTERRUPTED = sorted(RELEASED.glob("interrupted-*"))

pytestmark = pytest.mark.slow


def has_all_of(new, old):
    """Later versions may add fields."""
    if isinstance(old, dict):
        return all(key in new and has_all_of(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(has_all_of, new, old))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


def unpacked(released, folder):
    (folder / database.FILE_NAME).write_bytes(gzip.decompress((released / "results.sqlite.gz").read_bytes()))
    return folder


def test_the_present_formats_have_been_kept():
    for kind in ("tournament", "competition"):
        assert RELEASED / f"{kind}-{migrations.present_format()}-log-{jsonl.FORMAT}" in FORMATS


@pytest.mark.parametrize("released", FORMATS, ids=lambda path: path.name)
def test_a_released_store_opens_whole(released, tmp_path):
    store = unpacked(released, tmp_path)
    games = [json.loads(line) for line in (released / "games.jsonl").read_text().splitlines()]
    assert has_all_of(games_of(store), games)
    assert f"OK: {len(games)} games" in arena_here("verify", store / database.FILE_NAME).stdout
    for command, printed in json.loads((released / "answers.json").read_text()):
        lines = arena_here(*(store if word == "DIR" else word for word in command)).stdout.splitlines()
        assert has_all_of(list(map(json.loads, lines)), printed), command
    arena_here("publish", store)


@pytest.mark.parametrize("released", FORMATS, ids=lambda path: path.name)
def test_a_released_log_opens_whole(released):
    log = released / "games.jsonl"
    written = [json.loads(line) for line in log.read_text().splitlines()]
    assert has_all_of(
        [json.loads(json.dumps(jsonl.as_json(game))) for _, game in jsonl.read_jsonl(log)], written
    )


@pytest.mark.parametrize("released", INTERRUPTED, ids=lambda path: path.name)
def test_an_interrupted_tournament_resumes_to_the_games_that_it_would_have_played(released, tmp_path):
    unbroken = extracted(released, tmp_path)
    still_to_play = {
        name for game in unbroken[len(games_of(tmp_path)) :] for name in game["players"].values()
    }
    assert len(still_to_play) > 8
    assert "champion" in still_to_play
    arena("resume", tmp_path, timeout=900)
    assert has_all_of(games_of(tmp_path), unbroken)
    arena_here("verify", tmp_path)


def test_the_check_on_the_protocol_notices_a_break(tmp_path):
    proto = shutil.copytree(ROOT / "proto", tmp_path / "proto")
    source = proto / "soloarena" / "v1" / "arena.proto"
    check = [Path(sys.executable).with_name("buf"), "breaking", proto, "--against", proto / "released.binpb"]
    assert subprocess.run(check, capture_output=True).returncode == 0
    source.write_text(source.read_text().replace("string note = 5;", "string note = 99;"))
    assert b"was deleted" in subprocess.run(check, capture_output=True).stdout


def extracted(released, folder):
    with tarfile.open(released / "folder.tar.xz") as archive:
        archive.extraction_filter = lambda member, path: member  # it is our own
        archive.extractall(folder)
    return list(map(json.loads, lzma.decompress((released / "games.jsonl.xz").read_bytes()).splitlines()))


def without_wording(standings):
    """A later release may put a sentence better."""
    kept = {key: value for key, value in standings.items() if key not in ("caveats", "places_in_words")}
    kept["head_to_head"] = [pair | {"more_boards": ANY} for pair in kept["head_to_head"]]
    return kept


def test_an_unfinished_staged_run_resumes_to_the_stages_and_standings_that_it_would_have_had(tmp_path):
    released = RELEASED / "staged-2"
    unbroken = extracted(released, tmp_path)
    assert len(games_of(tmp_path)) < len(unbroken)
    standings = json.loads(arena("resume", tmp_path, "--json").stdout)
    assert has_all_of(games_of(tmp_path), unbroken)
    assert has_all_of(standings, without_wording(json.loads((released / "standings.json").read_text())))
    arena_here("verify", tmp_path)


def test_a_competition_in_mid_final_plays_the_rest_of_it_and_gives_the_same_grades(tmp_path):
    released = RELEASED / "mid-final-2"
    unbroken = extracted(released, tmp_path)
    assert len(games_of(tmp_path)) < len(unbroken)
    with serving("serve", tmp_path, "--workers", 1, "--trust-entrants") as server:
        wait_until(lambda: server.ask("api/competition").json["is_final"], 300)
        assert "Owls" in server.ask("api/tables").json["bots"]  # as it was before `table_bots`
    assert has_all_of(games_of(tmp_path), unbroken)
    kept = list(csv.DictReader((released / "table.csv").read_text().splitlines()))
    for row in kept:
        del row["plays_like"], row["entered"]  # the probes may not be over, and the zone is the machine's
        row.pop("against", None)  # a newer column
    grades = arena_here("competition", "table", tmp_path).stdout
    assert has_all_of(list(csv.DictReader(grades.splitlines())), kept)
    arena_here("verify", tmp_path)
