"""A published log, against its published standings."""

import gzip
import json
import random

import pytest

from arena.audit.games import audit_store
from arena.audit.published import read_published
from arena.audit.ratings import audit_standings
from arena.audit.rebuilding import rebuilt_store
from arena.errors import CheckFailed
from tests.commands import arena, games_of
from tests.promises.test_promises import FORMATS


@pytest.fixture(scope="module")
def honest(finished):
    return json.dumps([games_of(finished), json.loads(arena("standings", finished, "--json").stdout)])


def write(folder, games, standings):
    (folder / "log").write_text("".join(json.dumps(game) + "\n" for game in games))
    (folder / "standings.json").write_text(json.dumps(standings))
    return folder / "log", folder / "standings.json"


def audit(log, standings):
    published = read_published(standings)
    with rebuilt_store(log, published) as store:
        games = len(list(audit_store(store)))
        audit_standings(store, published, standings, is_rebuilt=True)
    return games


def without_losses(games, _):
    games[:] = [
        g for g in games if all(g["scores"][s] >= 0 for s, name in g["players"].items() if name == "bold")
    ]


def swapping(boards):
    def swap(games, _):
        other = {"bold": "steady", "steady": "bold"}
        for game in games[: int(4 * boards)]:
            game["players"] = {seat: other.get(name, name) for seat, name in game["players"].items()}

    return swap


def renumbering(games, _):
    games[4:8] = [game | {"board": 2} for game in games[:4]]


def crowning_the_last(_, table):
    del table["table"]  # as if it were from the first release
    table["winners"] = [table["standings"][-1]["name"]]


def reranking_teams(_, table):
    del table["table"]
    table["standings"][-1]["team_rank"] = 1


FORGERIES = {
    "a false winner": (crowning_the_last, "the winners"),
    "no winner": (lambda _, table: table.update(winners=[]), "the winners"),
    "a team's rank changed": (reranking_teams, "the team_rank 1"),
    "a row for another team": (lambda _, table: table["standings"][0].update(team="x"), "the team 'x'"),
    "more boards planned": (lambda _, table: table.update(boards_planned=61), "the boards_planned 61"),
    "a round without end": (lambda _, table: table["rounds"][0].update(last_board=10**11), "is board 61"),
    "a rating past all floats": (lambda _, table: table["standings"][0].update(score=10**400), "the score"),
    "lost games removed": (without_losses, "of the 4 games"),
    "a board removed": (lambda games, _: games.__delitem__(slice(8, 12)), "missing is board 3"),
    "the end removed": (lambda games, _: games.__delitem__(slice(-4, None)), "missing is board 60"),
    "a game repeated": (
        lambda games, _: games.extend(games[5:6] * 50),
        "line 241: leg 1 of board 2 is in the log twice",
    ),
    "a board repeated": (lambda games, _: games.extend(games[:4]), "in the log twice"),
    "a board under another number": (renumbering, "board 2 has seeds"),
    "a board added": (lambda games, _: games.extend(g | {"board": 61} for g in games[:4]), "in no round"),
    "names swapped in a game": (swapping(0.25), "of the 4 games"),
    "names swapped on a board": (swapping(1), "not in the seats"),
    "names swapped everywhere": (swapping(60), "not in the seats"),
    "another secret": (lambda _, table: table["rounds"][0].update(secret="other"), "secret does not give"),
    "another hash": (
        lambda _, table: table["rounds"][0].update(secret_hash="0" * 64),
        "hash that was published",
    ),
    "a rating raised": (lambda _, table: table["standings"][1].update(score=99), "the score 99"),
    "an interval narrowed": (lambda _, table: table["standings"][0].update(low=0.001), "the low 0.001"),
    "a rank changed": (lambda _, table: table["standings"][1].update(rank=1), "the rank 1"),
    "a range narrowed": (lambda _, table: table["standings"][0].update(worst_rank=1), "the worst_rank 1"),
    "a row removed": (lambda _, table: table["standings"].pop(0), "no row for"),
    "rows reordered": (lambda _, table: table["standings"].reverse(), "order of their ranks"),
    "a gap widened": (lambda _, table: table["head_to_head"][0].update(low=50), "the low 50"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forgery_is_found_and_named(honest, tmp_path, forgery):
    (games, standings), (forge, message) = json.loads(honest), FORGERIES[forgery]
    forge(games, standings)
    with pytest.raises(CheckFailed, match=message):
        audit(*write(tmp_path, games, standings))


def test_an_honest_log_passes_in_any_order(honest, tmp_path):
    games, standings = json.loads(honest)
    random.Random(0).shuffle(games)
    assert audit(*write(tmp_path, games, standings)) == 240


@pytest.mark.parametrize("released", FORMATS, ids=lambda path: path.name)
def test_standings_that_a_release_published_pass(released, tmp_path):
    answers = json.loads((released / "answers.json").read_text())
    ((standings,),) = [printed for command, printed in answers if command[0] == "standings"]
    (tmp_path / "standings.json").write_text(json.dumps(standings), "utf-16")
    games = len((released / "games.jsonl").read_text().splitlines())
    assert audit(released / "games.jsonl", tmp_path / "standings.json") == games


@pytest.mark.slow
def test_the_commands_read_a_log_and_say_what_was_not_checked(honest, tmp_path, finished):
    games, standings = json.loads(honest)
    log, published = write(tmp_path, games, standings)
    said = arena("verify", log, "--standings", published).stdout
    assert [line for line in said.splitlines() if line.startswith("Not checked")] == [
        "Not checked: these fields of the table: name, substitutes, disqualified, isolated, caveats, params.",
        "Not checked: these fields of its standings: content_hash.",
        "Not checked: these fields of its head_to_head: more_boards.",
    ]
    assert "follow from these games" in arena("verify", finished, "--standings", published).stdout
    assert (
        "not a run's standings"
        in arena("verify", log, "--standings", write(tmp_path, games, [])[1], status=2).stderr
    )

    rows = json.loads(arena("standings", log, "--json").stdout)["standings"]
    for row, stored in zip(rows, standings["standings"], strict=True):
        assert row == pytest.approx(stored | {"content_hash": ""})
    from_log, from_store = (
        json.loads(arena("stats", at, "bold", "--json").stdout)["bots"][0] for at in (log, finished)
    )
    not_in_a_log = {"thinking": None, "share_of_time": None}
    assert from_log | {"thinking": None} == from_store | not_in_a_log

    write(tmp_path, games[:-1], standings)
    said = arena("verify", log).stdout
    assert ("complete" in said, "Not checked: the deals, who sat where" in said) == (False, True)
    assert "Left out: 3 games" in arena("standings", log).stdout
    assert "results.sqlite" not in arena("standings", tmp_path / "lost.jsonl.gz", status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["mixed deals", "comparison", "filled"])
def test_every_kind_of_run_passes_with_the_command_that_its_site_prints(tmp_path, finished, kind):
    out = tmp_path / "out"
    if kind == "comparison":
        arena("compare", "steady", "random", "--max-boards", 12, "--out", out)
    else:
        arena("run", "steady", "bold", "--boards", 12, *["--fill=novice"] * (kind == "filled"), "--out", out)
    if kind == "mixed deals":
        arena("export", finished, "--out", tmp_path / "club.pbn")
        arena("extend", out, "--deals", tmp_path / "club.pbn", "--boards", 5)
    arena("publish", out)
    site = out / "site"
    assert "arena verify games.jsonl.gz --standings standings.json" in (site / "index.html").read_text()
    said = arena("verify", site / "logs/games.jsonl.gz", "--standings", site / "standings.json").stdout
    assert ("the deals of round 2, which came from a file" in said) == (kind == "mixed deals")

    standings = json.loads((site / "standings.json").read_text())
    assert any("Copies of one bot shared" in text for text in standings["caveats"]) == (kind == "mixed deals")
    games = list(map(json.loads, gzip.decompress((site / "logs/games.jsonl.gz").read_bytes()).splitlines()))
    if kind == "filled":
        assert {row["name"] for row in standings["standings"]} == {"steady", "bold"}
        assert all(
            sorted(g["players"].values()) == ["(house novice)"] * 2 + ["bold", "steady"] for g in games
        )
    with pytest.raises(CheckFailed):
        audit(*write(tmp_path, games[:-4], standings))
