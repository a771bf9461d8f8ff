"""Nobody is put in a team that is not theirs, however the roster changes."""

import csv
import io
import random
import tarfile
from pathlib import Path

import pytest
from openpyxl import load_workbook

from arena.cli.commands.competition.enrol import enrol
from arena.cli.commands.competition.records import table
from arena.competition.folder import open_competition
from arena.competition.teams import enrolment
from arena.competition.teams.changes import rename
from arena.competition.teams.gradebook import COLUMNS, by_student, by_team
from arena.errors import ArenaError
from arena.records.store.rosters import kept_rows
from arena.records.store.tables import ORGANISER
from arena.records.store.teams import Teams
from tests.competition.rosters import CANVAS, read
from tests.web.serving import serving

WEEK_1 = "Team,Student\nOwls,A\nLarks,B\nWrens,C"


@pytest.fixture
def store(tmp_path):
    with open_competition(tmp_path / "cup", create=True) as store:
        yield store


@pytest.fixture
def enrolled(store, tmp_path, capsys):
    """Enrols a roster, and returns what was said after its teams had been read."""

    def run(text, **options):
        (tmp_path / "roster.csv").write_text(text)
        enrol(store.folder, tmp_path / "roster.csv", tokens=tmp_path / "tokens.csv", **options)
        said = " ".join(capsys.readouterr().err.split())
        return said[said.index("Enrolled") :]

    return run


def rows_of(gradebook):
    return [dict(zip(gradebook.headings, row, strict=True)) for row in gradebook.rows]


def places(store, heading="Student"):
    return sorted((row[heading], row["team"] or "-") for row in rows_of(by_student(store)))


def members(store, heading="Student"):
    return {row["team"]: row[heading] for row in rows_of(by_team(store))}


@pytest.mark.parametrize("heading", ["Student", "Email", "Élève"])
def test_a_changed_roster_says_what_changed_and_leaves_nobody_in_two_teams(store, enrolled, heading):
    enrolled(WEEK_1.replace("Student", heading) + "\nOwls,D")
    Teams(store).set_withdrawn(Teams(store).named("Larks"), True)
    said = enrolled(f"Team,{heading}\nOwls,A\nOwls,C\nLarks,B\nOwls,E")
    assert "C has moved from Wrens to Owls." in said
    assert "New: E (Owls)." in said
    assert "from the gradebook: D (Owls)." in said
    assert "Wrens is gone from the roster" in said
    assert "Larks is withdrawn" in said
    assert places(store, heading) == [("A", "Owls"), ("B", "Larks"), ("C", "Owls"), ("E", "Owls")]
    assert members(store, heading) == {"Owls": "A; C; E", "Larks": "B", "Wrens": None}


def test_another_section_and_a_team_by_name_lose_nothing(store, enrolled):
    first = "Team,Student\nOwls,A\nOwls,Sam\n,X"
    second = "Team,Student\nKites,B\nKites,Sam\n,Y"
    enrolled(first)
    assert "Sam (Kites) was taken to be another person than Sam (Owls)" in enrolled(second)
    enrol(store.folder, team=["Owls", "Jays"])
    for roster in (first, second):
        assert enrolled(roster).endswith("Enrolled 0 teams; 1 had a place already.")
    assert places(store) == [
        *[("A", "Owls"), ("B", "Kites"), ("Sam", "Kites"), ("Sam", "Owls")],
        *[("X", "-"), ("Y", "-")],
    ]


def test_an_address_tells_a_student_who_changes_section_from_a_namesake(store, enrolled):
    enrolled("Team,Student,Email\nOwls,Sam,s1@x\nOwls,Jo,jo@x")
    said = enrolled("E-mail address,Student,Team\ns2@x,Sam,Kites\nJO@x,Jo,Kites\nb@x,B,Kites")
    assert said.endswith("Jo has moved from Owls to Kites.")
    assert places(store) == [("B", "Kites"), ("Jo", "Kites"), ("Sam", "Kites"), ("Sam", "Owls")]


def test_a_class_may_be_put_into_new_teams_altogether(store, enrolled):
    enrolled(WEEK_1)
    assert enrolled("Team,Student\nKites,A\nKites,B\nJays,C").count("is gone from the roster") == 3
    assert places(store) == [("A", "Kites"), ("B", "Kites"), ("C", "Jays")]


def test_a_part_of_the_roster_leaves_the_rest_and_the_whole_of_it_does_not(store, enrolled):
    enrolled(WEEK_1 + "\n,X", blank="none")
    said = enrolled("Team,Student\nOwls,A\nOwls,D")
    assert "still in the gradebook: B (Larks), C (Wrens) and X (no team)." in said
    assert len(places(store)) == 5
    assert "from the gradebook: X (no team) and D (Owls)." in enrolled(WEEK_1)
    assert len(places(store)) == 3


def test_a_corrected_address_is_no_new_student_and_a_team_s_own_row_may_change(enrolled):
    enrolled("Team,Student,Email\nOwls,A,a@y")
    assert enrolled("Team,Student,Email\nOwls,A,a@x").endswith("had a place already.")
    enrolled("Team,Members,Room\nKites,B and C,4\nJays,D,4")
    assert enrolled("Team,Members,Room\nKites,B,4\nJays,D,4").endswith("The row of Kites has changed.")


def test_after_any_run_of_rosters_each_student_is_where_the_last_to_list_them_says(store, tmp_path):
    chance = random.Random(1)
    for _ in range(60):
        listed = {
            f"s{number}@x": chance.choice(["Owls", "Larks", "Wrens", "Kites", ""])
            for number in chance.sample(range(12), chance.randint(1, 12))
        }
        listed["first@x"] = chance.choice(["Owls", "Jays"])
        text = "Email,Team\n" + "\n".join(f"{email},{team}" for email, team in listed.items())
        before = {row.cells.text() for row in kept_rows(store)}
        roster = read(tmp_path, text, blank="none")
        changes = enrolment.enrol(store, roster.teams, roster.rows).changes
        now = dict(places(store, "Email"))
        assert len(now) == len(places(store, "Email"))
        assert {email: now[email].strip("-") for email in listed} == listed
        assert before - now.keys() == {student.name for student in changes.gone}


def test_a_new_team_does_not_inherit_the_members_of_one_that_was_removed(store, enrolled):
    enrolled(WEEK_1)
    Teams(store).remove(Teams(store).named("Wrens"))
    enrol(store.folder, team=["Jays"])
    assert places(store) == [("A", "Owls"), ("B", "Larks"), ("C", "-")]


def test_nothing_is_stored_if_the_tokens_cannot_be_handed_out(store, tmp_path):
    roster = read(tmp_path, WEEK_1)

    def fail(tokens):
        raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        enrolment.enrol(store, roster.teams, roster.rows, fail)
    assert (Teams(store).all(), kept_rows(store)) == ([], [])


def test_a_house_bot_s_name_is_refused_unless_the_team_has_it_already(store, enrolled):
    old = Teams(store).add("steady")
    assert "1 had a place already" in enrolled("Team,Student\nsteady,A\nOwls,B")
    with pytest.raises(ArenaError, match="a house bot has that name"):
        enrol(store.folder, team=["Bold"])
    with pytest.raises(ArenaError, match="a house bot has that name"):
        rename(store, "Owls", "novice", ORGANISER)
    rename(store, old.name, "Larks", ORGANISER)
    enrolled("Team,Student\nsteady,A\nOwls,B")
    assert places(store) == [("A", "Larks"), ("B", "Owls")]


def test_each_member_s_cells_stay_lined_up(store, enrolled):
    enrolled("Team,First name,Surname,Login,Class,Note\nOwls,A,Z,,7b,x; y\nOwls,B,Z,b1,7b,\nOwls,C,Z,,7b,z")
    (row,) = by_team(store).rows
    assert row[len(COLUMNS) :] == ["A; B; C", "Z; Z; Z", "; b1; ", "7b", '"x; y"; ; z']


def test_the_table_by_student_has_the_roster_s_columns_and_then_the_team_s(store, enrolled, capsys):
    enrolled(f"{CANVAS},score,Note,Note\nA,007,a@x,Owls,5,1,=1+1,p\nX,008,x@x,,,2,,q,extra")
    table(store.folder, by="student")
    headings, first, second = csv.reader(io.StringIO(capsys.readouterr().out))
    assert headings[:12] == [*CANVAS.split(","), "score", "Note", "Note", "", "rank", "team", "status"]
    assert "score (arena)" in headings
    assert first[:12] == ["A", "007", "a@x", "Owls", "5", "1", "'=1+1", "p", "", "", "Owls", "no bot"]
    assert second[:12] == ["X", "008", "x@x", "", "", "2", "", "q", "extra", "", "", "no team"]

    table(store.folder, store.folder / "grades.xlsx", by="student")
    assert "Wrote 2 students" in capsys.readouterr().err
    sheet = load_workbook(store.folder / "grades.xlsx").active
    assert [(sheet[at].value, sheet[at].data_type) for at in ("B2", "G2")] == [("007", "s"), ("=1+1", "s")]


def test_the_table_by_student_says_what_it_lacks(store, enrolled):
    enrolled("Team,Members\nOwls,A and B", team=["Jays"])
    no_student, whole_teams = by_student(store).doubts
    assert "no student of Jays" in no_student
    assert "a row for each team" in whole_teams


def test_a_store_with_only_joined_details_gets_its_rows_from_the_roster(store, enrolled):
    teams = Teams(store)
    teams.set_details(teams.add("Owls"), {"Student": "A; X", "Class": "7b"})
    teams.set_details(teams.add("Wrens"), {"Student": "C; D", "Class": "7c"})
    with pytest.raises(ArenaError, match="enrol the roster again"):
        by_student(store)
    assert members(store) == {"Owls": "A; X", "Wrens": "C; D"}

    said = enrolled("Team,Student,Class\nOwls,A,7b\nOwls,C,7c\n,X,7b")
    assert "C has moved from Wrens to Owls. X has moved from Owls to no team." in said
    assert members(store) == {"Owls": "A; C", "Wrens": "D"}
    assert members(store, "Class")["Wrens"] == "7c"
    assert "no student of Wrens" in by_student(store).doubts[0]


def test_each_student_has_the_results_of_their_own_team(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "data/released/mid-final-2/folder.tar.xz") as archive:
        archive.extractall(tmp_path / "old")
    (results,) = (tmp_path / "old").rglob("results.sqlite")
    with open_competition(results.parent) as store:
        teams = {row["team"]: row for row in rows_of(by_team(store))}
        assert len({row["score"] for row in teams.values()}) > 1
        lines = [f"{name},{name} {number}" for number in (1, 2) for name in sorted(teams)]
        roster = read(tmp_path, "\n".join(["Team,Pupil", *lines]))
        enrolment.enrol(store, roster.teams, roster.rows)
        students = rows_of(by_student(store))
    assert len(students) == 2 * len(teams)
    for student in students:
        of_team = teams[student["Team"]]
        assert [student[column] for column in COLUMNS] == [of_team[column] for column in COLUMNS]


@pytest.mark.slow
def test_the_server_is_told_what_a_blank_means_too(store, tmp_path):
    (tmp_path / "roster.csv").write_text("Team,Student\nOwls,A\n,X")
    with serving("serve", store.folder, "--roster", tmp_path / "roster.csv", "--blank", "none"):
        pass
    assert places(store) == [("A", "Owls"), ("X", "-")]
