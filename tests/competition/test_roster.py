"""A roster, however it was saved, is read rightly or asked about."""

import os
import pty
import re
import sys
import unicodedata
import zipfile

import pytest
from openpyxl import Workbook

from arena.competition.teams.headings import UnclearColumn
from arena.competition.teams.roster import read_roster
from arena.errors import ArenaError
from tests.commands import ARENA, arena_here
from tests.competition.rosters import CANVAS, read
from tests.processes import start

TEAMS = ["Les Misères", "Prop, Cop & Co"]
A, B = "Les Misères", '"Prop, Cop & Co"'
ROSTERS = {
    "clean": f"team\n{A}\n{B}\n",
    "unquoted": "Team\nLes Misères\nProp, Cop & Co\n",
    "excel": "\ufeffClass 4;\r\n;\r\nNo.;TEAM Name\r\n1;Les Misères\r\n;\r\n2;Prop, Cop & Co\r\n",
    "sep line": "sep=;\r\nTeam;Room\r\nLes Misères;1\r\nProp, Cop & Co;2".encode("cp1252"),
    "unicode text": "Team\tRoom\r\nLes Misères\t1\r\nProp, Cop & Co\t2\r\n".encode("utf-16"),
    "members": f"name,team\nA, Les Misères \nB,les misères\nC,{B}\n",
    "numbered": f"Team #,Team Name,Members\n1,{A},A and B\n2,{B},C and D\n",
    "titled": f"Teams\nName,Members\n{A},A and B\n{B},C and D\n",
    "titled and padded": f"Teams,\nName,Members\n{A},A and B\n{B},C and D\n",
    "form": f"Timestamp,Name,What is your team name?\n1,Member A,{A}\n2,Member C,{B}\n",
    "groups": f"Name,Group\nMember A,{A}\nMember C,{B}\n",
    "merged": f"Team,Member\n{A},A\n,B\n{B},C\n,D\n",
    "total": f"Team,Pupils\n{A},2\n{B},3\nTotal,5\n",
    "total in words": f"Team,Pupils\n{A},2\n{B},3\nTotal: 2 teams,5\n",
    "numbered and merged": f"Team #,Team Name,Member\n1,{A},A\n1,,B\n,,C\n2,{B},D\n",
    "numbered groups": f"Team #,Group name\n1,{A}\n2,{B}\n",
    "tutor groups": f"Team name,Group,Member\n{A},Monday,A\n,Friday,B\n{B},Monday,C\n",
    "header again": f"Team,Member\n{A},A\nTEAM,MEMBER,\n{B},C\n",
    "lines in a cell": f'Team,Members\n{A},"A ""Ace""\nB"\n{B},"C\nD"\n',
    "markdown": "| Team | Room |\n|---|---|\n| Les Misères | 1 |\n| Prop, Cop & Co | 2 |\n",
    "macos": unicodedata.normalize("NFD", f"team\n{A}\n{B}\n"),
}


def members(roster):
    return [(row.cells.text(), row.team) for row in roster.rows]


def names(roster):
    return [team.name for team in roster.teams]


def workbook(path, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("case", ROSTERS)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, case):
    assert names(read(tmp_path, ROSTERS[case])) == TEAMS


def test_it_says_how_it_was_read_and_keeps_the_other_columns(tmp_path):
    roster = read(tmp_path, ROSTERS["merged"] + "\nSee the notes\nTotal,4", blank="above")
    assert members(roster)[:4] == [("A", A), ("B", A), ("C", TEAMS[1]), ("D", TEAMS[1])]
    assert roster.summary.endswith("read 3 teams from the column 'Team'.")
    note, total = roster.doubts
    assert "line 7: 'See the notes' was taken as a team" in note
    assert "line 8: skipped" in total


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Side,Room\nAlpha,1\nBeta,2", "side"),
        ("Name,Email,Side\nA,a,Alpha\nB,b,Beta", "Side"),
        ("Team,Name\n1,Alpha\n2,Beta", "name"),
        ("Team,Group\nAlpha,Monday\nBeta,Monday", "Team"),
        ("Group name,Team,Member\nMonday,Alpha,A\nFriday,Beta,C", "Team"),
        ("Group,Team ID\nMonday,Alpha\nMonday,Beta", "Team ID"),
        ("Name,Group,Members\nAlpha,Monday,A and B\nBeta,Monday,C and D", "Name"),
        ("Teams\nSide,Room\nAlpha,1\nBeta,2", "Side"),
    ],
)
def test_an_unclear_roster_is_asked_about_and_the_answer_is_followed(tmp_path, text, column):
    with pytest.raises(UnclearColumn, match=f"(?i)cannot tell .* Its columns are .*'{column}'"):
        read(tmp_path, text)
    assert names(read(tmp_path, text, column)) == ["Alpha", "Beta"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("team\n\n", "no teams"),
        (CANVAS, "no teams"),
        ("", "is empty"),
        ("team,room\n,4", "no teams .* in the column 'team'"),
        ("team\nAlpha\n#N/A", "line 3: the column 'team' has #N/A"),
        ("Team #,Team Name\n1,Alpha\n2,\n3,Gamma", "line 3: .* 'Team #' has a new value.* --column"),
        ("Team #,Team Name\n1,Alpha\n1,Alpha\n2,", "line 4: .* 'Team #' has a new value.* --blank none"),
        ("Team,Team name (optional)\nAlpha,Aces\nBeta,", "line 3: .* 'Team' has a new value"),
        ('Team,Members\nAlpha,"A and B\nBeta,C', "line 2: a quotation mark"),
        ('Team;Members\nAlpha;"A and B\nBeta;C\nGamma;"D"', "line 2: a quotation mark"),
        ("Team,Member,Email\nAlpha,A,a\nTeam,Pupil\nBeta,B", "line 3: .* second header"),
        ("Team,Member\nAlpha,A\nMember,Team\nB,Beta", "line 3: .* second header"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old Excel file"),
        (b"PK\3\4" + bytes(99), "cannot be read as an Excel workbook"),
    ],
)
def test_a_bad_roster_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(ArenaError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Team,Member\nAlpha,A\n\nSection 2\nTeam,Member,Email\nGamma,C,c", "line 1: .* were not read"),
        ("Team\nAlpha\nTeam,Member\nGamma,C", "line 1: .* were not read"),
        (
            'Student,Group\nA,"Lab 1, Owls"\nB,"Lab 2, Owls"',
            "several groups.*'Lab 1, Owls' and 'Lab 2, Owls'",
        ),
        ('Student,Group\nA,Owls\nB,"Lab 2, Owls"', "line 3: a cell may list several groups"),
        ('First name,Last name,Email address,Groups\nA,B,a@x,"Lab 1, Owls"', "several groups"),
        ("Team,Student\nOwls,A\nLarks,a", "lines 2 and 3: a is listed in Owls and in Larks"),
        ("Name,Class\nAnn Smith,7b", "'Name' may hold people's own names"),
        ("Name,Equipe\nAnn Smith,Alpha", "'Name' may hold people's own names"),
    ],
)
def test_a_roster_that_may_have_been_misread_brings_a_warning(tmp_path, text, doubt):
    assert re.search(doubt, read(tmp_path, text).doubts[0])


@pytest.mark.parametrize("case", [case for case in ROSTERS if "total" not in case])
def test_a_clear_roster_brings_no_warning(tmp_path, case):
    continues_teams = "\n," in ROSTERS[case] if isinstance(ROSTERS[case], str) else False
    assert read(tmp_path, ROSTERS[case], blank="above" if continues_teams else None).doubts == []


def test_a_blank_row_ends_a_team(tmp_path):
    roster = read(tmp_path, "Student,Team\nAnn,Alpha\n\nCy,\nBob,Beta\nDi,", blank="above")
    assert members(roster) == [("Ann", "Alpha"), ("Cy", None), ("Bob", "Beta"), ("Di", "Beta")]
    assert "line 4: Cy is in no team" in roster.doubts[0]


@pytest.mark.parametrize(
    ("text", "teams", "line"),
    [
        ("Student,Team\nA,Owls\nB,owls\nX,", ["Owls", "Owls", None], 4),
        ("Student,Team\nX,\nA,Owls", [None, "Owls"], 2),
        (f"{CANVAS}\nA,1,a@x,Owls,5\nX,2,x@x,,\nC,3,c@x,Larks,6", ["Owls", None, "Larks"], 3),
        ("First name,Surname,Email address,Groups\nA,,a@x,Owls\nX,,x@x,", ["Owls", None], 3),
        ("identifier,github_username,group_name\nA,a1,Owls\nX,x1,", ["Owls", None], 3),
    ],
)
def test_where_the_file_shows_that_a_blank_is_no_team_the_student_is_in_none(tmp_path, text, teams, line):
    roster = read(tmp_path, text)
    assert [row.team for row in roster.rows] == teams
    (doubt,) = roster.doubts
    assert f"line {line}: X is in no team" in doubt


def test_a_blank_that_may_continue_the_team_above_does_so_and_is_named(tmp_path):
    roster = read(tmp_path, "Team,Member\nOwls,A\n,B\nLarks,C\n,D")
    assert [row.team for row in roster.rows] == ["Owls", "Owls", "Larks", "Larks"]
    (doubt,) = roster.doubts
    assert re.search("lines 3 and 5: .* B in Owls and D in Larks.* --blank above.* --blank none", doubt)


def test_a_team_s_number_shows_that_a_blank_continues_it_even_where_names_are_repeated(tmp_path):
    roster = read(tmp_path, "Team #,Team name,Member\n1,Owls,A\n1,Owls,B\n1,,C\n,,D")
    assert [row.team for row in roster.rows] == ["Owls", "Owls", "Owls", None]


@pytest.mark.parametrize("text", ["Team,Member\nOwls,A\n,X", "Team,Member\nOwls,A\nOwls,B\n,X"])
def test_the_organiser_settles_what_a_blank_means(tmp_path, text):
    continued = read(tmp_path, text, blank="above")
    assert (members(continued)[-1], continued.doubts) == (("X", "Owls"), [])
    assert members(read(tmp_path, text, blank="none"))[-1] == ("X", None)


def test_the_names_are_shown_as_they_were_read(tmp_path):
    (roster := tmp_path / "roster.csv").write_text("Team\nAlpha\nBeta")
    done = arena_here("competition", "enrol", tmp_path / "cup", roster, "--tokens", tmp_path / "tokens.csv")
    assert "'Alpha' and 'Beta'" in done.stderr


def test_a_workbook_is_read_and_what_it_leaves_in_doubt_is_said(tmp_path):
    rows = [["Class 4"], [], ["Team", "Pupil id"], [A, 7.0], [None, 8], [2048, 9]]
    roster = read_roster(workbook(tmp_path / "r.xlsx", Notes=[["hello"]], Monday=rows, Friday=rows))
    assert members(roster) == [("7", A), ("8", A), ("9", "2048")]
    assert "of the sheet 'Monday'" in roster.summary
    assert roster.doubts[-1].startswith("Not read: 'Friday'")
    with pytest.raises(ArenaError, match="row 3: the column 'Team' has #FORMULA!"):
        read_roster(workbook(tmp_path / "r.xlsx", One=[["Team", "Pupil"], [A, "a"], ["=B1", "b"]]))


def test_formulas_that_are_filled_down_past_the_last_student_are_no_teams(tmp_path):
    rows = [["Student", "Team"], ["A", "Owls"], ["B", "Owls"], [None, '=IF(A4="","",B3)']]
    never_calculated = read_roster(workbook(tmp_path / "r.xlsx", One=rows))
    assert members(never_calculated) == [("A", "Owls"), ("B", "Owls")]
    assert "row 4: from here on there are only formulas" in never_calculated.doubts[0]

    # A spreadsheet stores an empty result by marking the cell as text.
    workbook(tmp_path / "r.xlsx", One=[*rows, ["X", '=IF(A5="X","",B4)']])
    with zipfile.ZipFile(tmp_path / "r.xlsx") as plain, zipfile.ZipFile(tmp_path / "s.xlsx", "w") as saved:
        for name in plain.namelist():
            saved.writestr(name, re.sub(rb'(<c r="B[45]")', rb'\1 t="str"', plain.read(name)))
    calculated = read_roster(tmp_path / "s.xlsx")
    assert members(calculated) == [("A", "Owls"), ("B", "Owls"), ("X", None)]
    assert len(calculated.doubts) == 1


@pytest.mark.slow
def test_at_a_terminal_the_question_is_put(tmp_path):
    (roster := tmp_path / "roster.csv").write_text("Team,Name\n1,Alpha")
    assert "--column" in arena_here("competition", "enrol", tmp_path / "cup", roster, status=2).stderr
    assert not (tmp_path / "cup").exists()
    ours, terminal = pty.openpty()
    os.write(ours, b"name\n")
    enrol = [*ARENA, "competition", "enrol", tmp_path / "cup", roster, "--tokens", tmp_path / "tokens.csv"]
    assert start(enrol, stdin=terminal, stderr=terminal, stdout=sys.stderr).wait(60) == 0
    os.close(ours)
    os.close(terminal)
    assert "Alpha,solo" in (tmp_path / "tokens.csv").read_text()
