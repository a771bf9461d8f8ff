"""A roster, however it was saved, is read rightly or asked about."""

import os
import pty
import re
import sys
import unicodedata

import pytest
from openpyxl import Workbook

from arena.competition.teams.roster import UnclearColumn, read_roster
from arena.errors import ArenaError
from tests.commands import ARENA, arena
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


def read(folder, text, column=None):
    (folder / "roster.csv").write_bytes(text.encode() if isinstance(text, str) else text)
    return read_roster(folder / "roster.csv", column)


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
    roster = read(tmp_path, ROSTERS["merged"] + "\nSee the notes\nTotal,4")
    assert [team.details for team in roster.teams[:2]] == [{"Member": "A; B"}, {"Member": "C; D"}]
    used, note, total = roster.remarks
    assert used.endswith("read 3 teams from the column 'Team'.")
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
        ("team,room\n,4", "line 2"),
        ("team\nAlpha\n#N/A", "line 3: the column 'team' has #N/A"),
        ("Team #,Team Name\n1,Alpha\n2,\n3,Gamma", "line 3: .* 'Team #' has a new value.* --column"),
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
        ("Name,Class\nAnn Smith,7b", "'Name' may hold people's own names"),
        ("Name,Equipe\nAnn Smith,Alpha", "'Name' may hold people's own names"),
    ],
)
def test_a_roster_that_may_have_been_misread_brings_a_warning(tmp_path, text, doubt):
    assert re.search(doubt, read(tmp_path, text).remarks[1])


@pytest.mark.parametrize("case", [case for case in ROSTERS if "total" not in case])
def test_a_clear_roster_brings_no_warning(tmp_path, case):
    assert len(read(tmp_path, ROSTERS[case]).remarks) == 1


def test_a_blank_row_ends_a_team(tmp_path):
    roster = read(tmp_path, "Student,Team\nAnn,Alpha\n\nUnassigned,\nCy,\nBob,Beta\nDi,")
    assert [team.details for team in roster.teams] == [{"Student": "Ann"}, {"Student": "Bob; Di"}]
    assert ["skipped" in remark for remark in roster.remarks] == [False, True, True]


def test_the_names_are_shown_as_they_were_read(tmp_path):
    (roster := tmp_path / "roster.csv").write_text("Team\nAlpha\nBeta")
    done = arena("competition", "enrol", tmp_path / "cup", roster, "--tokens", tmp_path / "tokens.csv")
    assert "'Alpha' and 'Beta'" in done.stderr


def test_a_workbook_is_read_and_what_it_leaves_in_doubt_is_said(tmp_path):
    rows = [["Class 4"], [], ["Team", "Pupil id"], [A, 7.0], [None, 8], [2048, 9]]
    roster = read_roster(workbook(tmp_path / "r.xlsx", Notes=[["hello"]], Monday=rows, Friday=rows))
    assert [(team.name, team.details) for team in roster.teams] == [
        (A, {"Pupil id": "7; 8"}),
        ("2048", {"Pupil id": "9"}),
    ]
    assert "of the sheet 'Monday'" in roster.remarks[0]
    assert roster.remarks[1].startswith("Not read: 'Friday'")
    with pytest.raises(ArenaError, match="row 3: the column 'Team' has #FORMULA!"):
        read_roster(workbook(tmp_path / "r.xlsx", One=[["Team", "Pupil"], [A, "a"], ["=B1", "b"]]))


@pytest.mark.slow
def test_at_a_terminal_the_question_is_put(tmp_path):
    (roster := tmp_path / "roster.csv").write_text("Team,Name\n1,Alpha")
    assert "--column" in arena("competition", "enrol", tmp_path / "cup", roster, status=2).stderr
    assert not (tmp_path / "cup").exists()
    ours, terminal = pty.openpty()
    os.write(ours, b"name\n")
    enrol = [*ARENA, "competition", "enrol", tmp_path / "cup", roster, "--tokens", tmp_path / "tokens.csv"]
    assert start(enrol, stdin=terminal, stderr=terminal, stdout=sys.stderr).wait(60) == 0
    os.close(ours)
    os.close(terminal)
    assert "Alpha,solo" in (tmp_path / "tokens.csv").read_text()
