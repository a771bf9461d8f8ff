"""`arena verify` claims what it has checked, and names the rest."""

import json
import lzma
import random
import re
from collections import defaultdict
from functools import cache

import pytest

from arena.cli.commands.verify import verify
from arena.errors import ArenaError, CheckFailed
from arena.records.formats.jsonl import read_jsonl
from arena.records.results_folder import FILE_NAME
from arena.records.store import Store
from arena.records.validate import validate
from arena.results import run_of
from tests.commands import games_of
from tests.promises.test_promises import RELEASED
from tests.tournament import made_up

# For each table: the run that it is from, and what `verify` calls it.
TABLES = {
    "tournament": ("tournament", "the table of all the boards"),
    "unfinished": ("unfinished", "the table of all the boards so far"),
    "staged": ("staged", "the table of all the boards"),
    "comparison": ("comparison", "the table of all the boards"),
    "gauntlet": ("gauntlet", "the table of all the boards"),
    "gauntlet-final": ("gauntlet_final", "the table of the final"),
    "provisional": ("competition", "the provisional table"),
    "final": ("competition", "the table of the final"),
    "final-1": ("competition", "the table of a void final (final-1)"),
}
ALWAYS_CHECKED = {
    "table": "boards games kind table winners anchors rated_boards first_rated_board duplicate_gain "
    "settled_places open_places places_in_words",
    "standings": "rank score low high games faults team_rank",
    "head_to_head": "ahead behind difference low high",
    "rounds": "round first_board boards_played",
}
# A lie that is within what machines may differ by passes, and is named. The truth is checked.
RANGES = {("standings", f"{end}_{rank}") for end in ("best", "worst") for rank in ("rank", "team_rank")}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Each is a folder, with its log in it."""
    parent = tmp_path_factory.mktemp("runs")
    made_up.tournament(parent / "tournament", ("mine (house)", "(house mine)", "x", "x v2"))
    made_up.tournament(parent / "unfinished", played=[1, 2, 3, 4, 7, 9, 10])
    for make in (
        made_up.staged,
        made_up.comparison,
        made_up.competition,
        made_up.gauntlet,
        made_up.gauntlet_final,
    ):
        make(parent / make.__name__)
    for folder in parent.iterdir():
        write_log(folder / "games.jsonl", games_of(folder))
    return parent


def write_log(path, games):
    path.write_text("".join(json.dumps(game) + "\n" for game in games))
    return path


def published(runs, table):
    """The log, and the standings as they are in JSON."""
    folder = runs / TABLES[table][0]
    with Store.open(folder) as store:
        run = run_of(store)
        standings = run.other_tables().get(table, run).standings().as_json()
    return folder / "games.jsonl", json.loads(json.dumps(standings))


@pytest.fixture
def said(capsys, tmp_path):
    def run_verify(source, standings=None, secrets=None):
        (tmp_path / "standings.json").write_text(json.dumps(standings))
        if source.is_dir():  # a made-up run has no bots' files
            source /= FILE_NAME
        verify(source, secrets, standings and tmp_path / "standings.json")
        return capsys.readouterr().out

    return run_verify


def not_checked(output):
    """For each part of the file and field that is named, the items that it is named for. Empty means all."""
    named = {}
    for part, fields in re.findall(r"^Not checked: these fields of (?:the|its) (\w+): (.*)\.$", output, re.M):
        for field, items in re.findall(r"(\w+)(?: \(of (.*?)\)(?=, |$))?", fields):
            named[part, field] = items
    return named


def fields_of(standings):
    """For each part of the file and field, the objects that have it."""
    holders = defaultdict(list)
    for key, value in standings.items():
        if key in ("standings", "head_to_head", "rounds") and value:
            for item in value:
                for field in item:
                    holders[key, field].append(item)
        else:
            holders["table", key].append(standings)
    return holders


def other_values(value, names, chance):
    """Lies that could be told in the place of a value."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [value + chance.choice([-1, 1]), None]
    if isinstance(value, str):
        return [chance.choice([name for name in names if name != value]), None]
    if isinstance(value, dict):
        return [value | {chance.choice(names): {"nerve": 2}}]
    if isinstance(value, list) and value:
        return [value[1:], [other_values(value[0], names, chance)[0], *value[1:]]]
    if isinstance(value, list):
        return [[chance.choice(names)], [1]]
    return [1, chance.choice(names)]


@pytest.fixture
def refereed_once(monkeypatch):
    """The log does not change from one lie to the next, and refereeing it takes most of the time."""
    monkeypatch.setattr("arena.audit.games.validate", cache(validate))
    read_once = cache(lambda path: list(read_jsonl(path)))
    monkeypatch.setattr("arena.records.formats.log_sittings.read_jsonl", lambda path: iter(read_once(path)))


@pytest.mark.slow
@pytest.mark.parametrize("table", TABLES)
def test_a_change_to_any_field_fails_or_is_named_as_not_checked(runs, said, refereed_once, table):
    log, standings = published(runs, table)
    chance, names = random.Random(table), [row["name"] for row in standings["standings"]]
    said(log, standings)
    passed = set()
    for (part, field), holders in fields_of(standings).items():
        holder = chance.choice(holders)
        truth = holder[field]
        for lie in other_values(truth, names, chance):
            holder[field] = lie
            try:
                named = not_checked(said(log, standings))
            except ArenaError:
                continue
            passed.add((part, field))
            assert (part, field) in named, f"{field} of {part} passed as {lie!r}, and was {truth!r}"
            label = f"round {holder['round']}" if part == "rounds" else holder.get("name", "")
            assert not named[part, field] or label in named[part, field]
        holder[field] = truth
    assert ("table", "name") in passed  # so the lies did not all fail for some other reason
    for part, fields in ALWAYS_CHECKED.items():
        assert passed & {(part, field) for field in fields.split()} == set()


@pytest.mark.parametrize("table", TABLES)
def test_an_honest_table_passes_and_is_named(runs, said, table):
    log, standings = published(runs, table)
    for source, params in ((log, {}), (log, standings["params"]), (log.parent, standings["params"])):
        output = said(source, standings | {"params": params})
        assert f"is {TABLES[table][1]}. Its ratings" in output
        assert not set(not_checked(output)) & RANGES
        for part, fields in ALWAYS_CHECKED.items():
            assert not set(not_checked(output)) & {(part, field) for field in fields.split()}


def test_a_field_that_nothing_knows_is_named_as_not_checked(runs, said):
    log, standings = published(runs, "final")
    standings["motto"] = {"deep": [1]}
    for part in ("standings", "head_to_head", "rounds"):
        for item in standings[part]:
            item["colour"] = "red"
    for source in (log, log.parent):
        named = not_checked(said(source, standings))
        assert {("table", "motto"), ("standings", "colour"), ("head_to_head", "colour")} <= set(named)
        assert ("rounds", "colour") in named


@pytest.mark.parametrize("table", ["provisional", "final-1", "unfinished", "comparison"])
def test_a_table_that_decides_nothing_has_no_winner(runs, said, table):
    log, standings = published(runs, table)
    leaders = [row["team"] for row in standings["standings"] if row["team_rank"] == 1]
    with pytest.raises(CheckFailed, match="the winners"):
        said(log, standings | {"winners": leaders})


def test_unranked_must_be_given_to_those_that_are_and_to_no_others(runs, said):
    for name, lie in (("Larks", "it left before the final was over"), ("Rooks", None)):
        log, standings = published(runs, "final")
        next(row for row in standings["standings"] if row["name"] == name)["unranked"] = lie
        with pytest.raises(CheckFailed, match=f"'{name}'.* unranked"):
            said(log, standings)


def test_the_places_in_words_must_be_those_of_the_games(runs, said):
    log, standings = published(runs, "staged")
    with pytest.raises(CheckFailed, match="places_in_words"):
        said(log, standings | {"places_in_words": "Places 1, 2 and 3 are settled."})


@pytest.mark.parametrize("field", ["secret", "secret_hash", "last_board", "voided"])
def test_the_rounds_are_held_to_those_of_a_store(runs, said, field):
    log, standings = published(runs, "tournament")
    standings["rounds"][0][field] = 13 if field == "last_board" else "other"
    with pytest.raises(CheckFailed, match=f"round 1 the {field}"):
        said(log.parent, standings)


def test_a_competition_that_ended_with_no_final_passes_and_its_end_is_not_vouched_for(said):
    released = RELEASED / "competition-1-log-1"
    answers = json.loads((released / "answers.json").read_text())
    ((standings,),) = [printed for command, printed in answers if command[0] == "standings"]
    output = said(released / "games.jsonl", standings | {"table": "final", "winners": ["first"]})
    assert {("table", "table"), ("table", "winners")} <= set(not_checked(output))
    assert "the table of the final" not in output


def test_roles_in_the_standings_must_be_those_in_the_log(runs, said):
    log, standings = published(runs, "tournament")
    standings["standings"] = [row for row in standings["standings"] if row["name"] != "(house mine)"]
    with pytest.raises(CheckFailed, match="has the role 'ranked', and the standings give it 'substitute'"):
        said(log, standings | {"substitutes": ["(house mine)"]})


@pytest.mark.parametrize("table", ["tournament", "staged", "final"])
def test_a_log_without_roles_passes_too(runs, said, tmp_path, table):
    log, standings = published(runs, table)
    games = [game | {"roles": None} for game in games_of(log.parent)]
    assert f"OK: {len(games)} games" in said(write_log(tmp_path / "old.jsonl", games), standings)


@pytest.mark.parametrize("name", ["staged-2", "mid-final-2"])
def test_a_site_of_the_second_release_passes(said, tmp_path, name):
    log = tmp_path / "games.jsonl"
    log.write_bytes(lzma.decompress((RELEASED / name / "games.jsonl.xz").read_bytes()))
    assert "follow from these games" in said(
        log, json.loads((RELEASED / name / "standings.json").read_text())
    )


def test_only_the_boards_that_were_seen_are_said_to_match_the_secret(runs, said):
    log, standings = published(runs, "comparison")
    for output in (said(log.parent), said(log, standings), said(log, secrets=["secret"])):
        assert "Boards 1 to 10 match the secret whose" in output
        assert "complete" not in output
    log, standings = published(runs, "unfinished")
    assert "Boards 1 to 4, 7 and 9 to 10 match the secret, not yet revealed," in said(log.parent)
    assert "match the secret" not in said(log, standings)


def test_a_secret_that_dealt_none_of_the_games_is_not_vouched_for(runs, said):
    output = said(runs / "tournament" / "games.jsonl", secrets=["secret", "other"])
    assert output.count("match the secret") == 1
    assert "No board here was dealt from the secret whose" in output
