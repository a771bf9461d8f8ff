"""The organiser's commands."""

import json
import os
import time
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

import pytest

from arena.cli.commands.competition import enrol as enrol_commands
from arena.cli.commands.competition import records as record_commands
from arena.cli.commands.competition import teams as team_commands
from arena.cli.commands.competition import terms as term_commands
from arena.competition.deadlines import ambiguity_in, parse_deadline, time_words
from arena.competition.entries.refusals import Closed
from arena.competition.entries.uploads import receive
from arena.competition.entries.versions import choose_version, decide
from arena.competition.folder import open_competition
from arena.competition.organiser import Amendment, amend
from arena.competition.teams import enrolment
from arena.competition.teams.changes import rename
from arena.competition.teams.gradebook import by_team
from arena.competition.teams.roster import RosterTeam
from arena.errors import ArenaError
from arena.records.store.tables import ORGANISER
from arena.records.store.teams import Teams
from tests.commands import arena
from tests.competition.rosters import read
from tests.competition.uploads import LOWEST
from tests.web.serving import enrol


@pytest.mark.slow
def test_tokens_are_shown_once_and_never_stored(tmp_path):
    tokens = enrol(tmp_path, "=SUM(A1)", "two")
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("results.sqlite*"))
    assert len(set(tokens.values())) == 2
    assert not any(token.encode() in stored for token in tokens.values())
    assert arena("competition", "enrol", tmp_path, "--team", "TWO").stdout == ""
    arena("competition", "enrol", tmp_path, "--team", "three", "--team", "steady (house)", status=2)
    table = arena("competition", "table", tmp_path).stdout.splitlines()
    assert [line.split(",")[1:3] for line in table[1:]] == [["'=SUM(A1)", "no bot"], ["two", "no bot"]]


@pytest.mark.slow
def test_a_setting_changes_only_itself_and_a_bad_one_changes_nothing(tmp_path, finished):
    arena("competition", "set", tmp_path, "--rule", "overtrick=1", "--setting", "boards_each=7")
    for bad in (["--deadline", "soon"], ["--setting", "boards=3"], ["--setting", "tables=-1"]):
        arena("competition", "set", tmp_path, "--rule", "overtrick=2", *bad, status=2)
    printed = arena("competition", "set", tmp_path, "--limit", "memory_mib=99").stdout
    assert {"overtrick=1", "boards_each=7", "memory_mib=99"} <= set(printed.split())
    assert "not a competition" in arena("competition", "teams", finished, status=2).stderr


@pytest.fixture
def store(tmp_path):
    """A competition with the teams Alpha and Beta."""
    with open_competition(tmp_path / "cup", create=True) as store:
        enrolment.enrol(store, [RosterTeam("Alpha"), RosterTeam("Beta")])
        yield store


def test_a_first_name_is_free_again_once_the_roster_has_the_new_one(store, tmp_path):
    rename(store, "Beta", "Gamma", ORGANISER)
    assert enrolment.enrol(store, [RosterTeam("Beta")]).tokens == []
    roster = read(tmp_path, "Team,Member\nGamma,Bob\nBeta,Cy")
    assert [name for name, _ in enrolment.enrol(store, roster.teams, roster.rows).tokens] == ["Beta"]
    assert [(row[1], row[-1]) for row in by_team(store).rows[1:]] == [("Gamma", "Bob"), ("Beta", "Cy")]
    assert enrolment.enrol(store, [RosterTeam("Beta")]).first_names == {}


def test_names_that_look_the_same_are_one_name(store):
    teams = Teams(store)
    rename(store, "Alpha", "Les Mise\u0300res", ORGANISER)
    assert teams.named("Les Mise\u0300res").name == "Les Misères"
    for twin in ("Les Misères", "Les Mise\u0300res", "les \xa0misères\u200b"):
        with pytest.raises(ArenaError, match="already"):
            rename(store, "Beta", twin, ORGANISER)
        assert enrolment.enrol(store, [RosterTeam(twin)]).tokens == []


def test_a_late_choice_of_version_is_on_record_but_cannot_swell_it(store):
    teams = Teams(store)
    amend(store, Amendment(deadline="2001-01-01"), ORGANISER)
    for _ in range(101):
        with pytest.raises(Closed):
            choose_version(store, teams.named("Alpha"), 1)
    refusals = [event.detail for event in teams.history(teams.named("Alpha")) if event.what == "refused"]
    assert len(refusals) == 100
    assert refusals[0].startswith("the choice of version 1: entries closed at 2001")


def test_the_gradebook_never_replaces_the_tokens_and_no_csv_passes_for_a_workbook(store, tmp_path):
    enrol_commands.enrol(store.folder, team=["Gamma"], tokens=(tokens := tmp_path / "tokens.csv"))
    held = tokens.read_bytes()
    with pytest.raises(ArenaError, match="holds teams' tokens"):
        record_commands.table(store.folder, tokens)
    assert tokens.read_bytes() == held
    for _ in range(2):
        record_commands.table(store.folder, tmp_path / "grades.csv")
    with pytest.raises(ArenaError, match=r"ends in \.csv or \.xlsx"):
        record_commands.table(store.folder, tmp_path / "grades.XLS")
    with pytest.raises(ArenaError, match=r"ends in \.csv\.$"):
        enrol_commands.enrol(store.folder, team=["Delta"], tokens=tmp_path / "tokens.xlsx")
    assert {path.name for path in tmp_path.iterdir()} == {"cup", "tokens.csv", "grades.csv"}


def test_a_dead_token_in_the_file_is_pointed_out(store, tmp_path, capsys):
    for is_again in (False, True):
        enrol_commands.enrol(store.folder, team=["=Gamma"], tokens=tmp_path / "tokens.csv")
        assert ("an earlier row for =Gamma" in capsys.readouterr().err) == is_again
        team_commands.remove(store.folder, "=Gamma")


@pytest.mark.parametrize(
    ("command", "slip"),
    [
        (term_commands.amend, {"deadline": "garbage"}),
        (term_commands.amend, {"setting": ["boards=3"]}),
        (term_commands.amend, {"rule": ["nonsense=1"]}),
        (term_commands.amend, {"limit": ["memory_mib=-1"]}),
        (enrol_commands.enrol, {"team": ["steady (house)"]}),
        (enrol_commands.enrol, {"team": ["steady"]}),
    ],
)
def test_a_command_that_is_refused_makes_no_competition(tmp_path, command, slip):
    with pytest.raises(ArenaError):
        command(tmp_path / "cup", **slip)
    assert not (tmp_path / "cup").exists()


def test_a_disqualified_version_is_shown_as_such_and_cannot_be_sent_again(tmp_path):
    folder = tmp_path / "cup"
    enrol(folder, "team")

    def send(source):
        upload = Path(mkdtemp(dir=tmp_path), "upload")
        upload.write_bytes(source)
        return receive(store, teams.named("team"), upload)

    with open_competition(folder) as store:
        teams = Teams(store)
        decide(store, send(LOWEST), [], is_accepted=True)
        store.disqualify(*teams.entries(), "it revoked")
        with pytest.raises(ArenaError, match="version 1, which is disqualified: it revoked"):
            send(LOWEST)
        assert send(LOWEST + b"# mended").status == "waiting"
    assert "disqualified" in arena("competition", "teams", folder).stdout


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2031-03-28 17:00 UTC", "2031-03-28T17:00Z"),
        ("2031-07-01 17:00 Europe/London", "2031-07-01T16:00Z"),
        ("2031-03-28 9:00", "2031-03-28T08:00Z"),
        ("2031-03-28T9:05:30 UTC", "2031-03-28T09:05:30Z"),
        ("2031-07-01 america/new_york", "2031-07-02T04:00Z"),
        ("2031-07-01T17:00:30 UTC+05:30", "2031-07-01T11:30:30Z"),
        ("2031-07-01 17:00+02:00", "2031-07-01T15:00Z"),
        ("2031-07-01 17:00 CEST", "2031-07-01T15:00Z"),
        ("2031-10-26 02:30 CET", "2031-10-26T01:30Z"),
    ],
)
def test_a_time_may_have_a_zone_and_what_is_printed_can_be_typed_back(in_paris, text, moment):
    assert parse_deadline(text) == datetime.fromisoformat(moment).timestamp()
    assert parse_deadline(time_words(parse_deadline(text))) == parse_deadline(text)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("2031-03-28 17:00 Europe/Londn", "Did you mean 'Europe/London'"),
        ("2031-03-28 17:00 CST", "such as Europe/London"),
        ("2031-03-28 9:00 pm", "'pm' is not a time zone"),
        ("2031-03-30 02:30", "the clocks go forward"),
        ("2031-03-30 01:30 Europe/London", "the clocks go forward"),
    ],
)
def test_a_time_that_could_be_mistaken_is_refused(in_paris, text, advice):
    with pytest.raises(ArenaError, match=advice):
        parse_deadline(text)


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("2031-10-26 01:30 Europe/London", "2031-10-26 01:30 UTC+01:00", "2031-10-26 01:30 UTC"),
        ("2031-10-26 02:30", "2031-10-26 02:30 UTC+02:00", "2031-10-26 02:30 UTC+01:00"),
    ],
)
def test_a_time_that_occurs_twice_is_pointed_out_with_both_meanings(in_paris, text, first, second):
    assert ambiguity_in(text) == (
        f"{text} occurs twice, since the clocks go back then. The first was taken, which is {first}. "
        f"For the second, write '{second}'."
    )
    assert parse_deadline(text) == parse_deadline(first) == parse_deadline(second) - 3600


@pytest.mark.parametrize(
    "text", ["none", "2031-10-26", "2031-10-26 02:30 CET", "2031-10-26 02:00 Europe/London"]
)
def test_a_time_that_occurs_once_needs_no_remark(in_paris, text):
    assert ambiguity_in(text) is None


@pytest.fixture
def in_paris(monkeypatch):
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.slow
def test_commands_say_what_happened_and_the_history_keeps_it(tmp_path):
    def said(*words, status=0):
        return arena(
            "competition", *words, cwd=tmp_path, status=status, env=os.environ | {"TZ": "UTC"}
        ).stderr

    (tmp_path / "teams.csv").write_text("Team\nAlpha\nBeta\n")
    assert "a new one has been made" in said("enrol", "cup", "teams.csv", "--tokens", "tokens.csv")
    assert "now called Omega" in said("rename", "cup", "alpha", "Omega")
    tokens = (tmp_path / "tokens.csv").read_bytes()
    again = said("enrol", "cup", "teams.csv", "--team", "Gamma", "--tokens", "tokens.csv")
    assert "Enrolled 1 team;" in again
    assert "'Alpha' was taken to mean Omega" in again
    assert (tmp_path / "tokens.csv").read_bytes().removeprefix(tokens).startswith(b"Gamma,solo")
    assert "cannot be shown again" in said("enrol", "cup", "teams.csv")
    assert "not a file of tokens" in said(
        "enrol", "cup", "--team", "Delta", "--tokens", "teams.csv", status=2
    )
    assert "Did you mean cup?" in said("teams", "cpu", status=2)
    assert "a new one has been made. Did you mean cup?" in said("set", "cupp")
    assert "not in force: there is no common deadline" in said("extend", "cup", "Beta", "2031-01-01")
    assert "entries are now closed, except" in said("set", "cup", "--deadline", "2001-01-01 12:00")
    assert "still cannot submit" in said("extend", "cup", "Beta", "2002-01-01")
    said("set", "cup", "--deadline", "2040-01-01 12:00", "--setting", "boards_each=7")
    assert "not in force: the common deadline" in said("extend", "cup", "Beta", "2031-01-01")
    assert "nothing changed" in said("withdraw", "cup", "Beta", "--undo")
    assert "already" in said("rename", "cup", "Beta", "omega", status=2)
    said("remove", "cup", "Gamma")
    said("enrol", "cup", "--team", "Delta")

    history = json.loads(arena("competition", "history", tmp_path / "cup", "--json").stdout)
    assert {tuple(entry) for entry in history} == {("time", "team", "what", "detail", "by")}
    by_team = {
        team: [e["what"] for e in history if e["team"] == team] for team in {e["team"] for e in history}
    }
    assert by_team == {
        None: ["deadline", "deadline", *["setting"] * 3],  # two others follow boards_each
        "Omega": ["enrolled", "token", "renamed"],
        "Beta": ["enrolled", "token", "deadline", "deadline", "deadline"],
        "Gamma": ["enrolled", "token", "removed"],
        "Delta": ["enrolled", "token"],
    }
    assert "removed" in arena("competition", "history", tmp_path / "cup", "gamma").stdout
