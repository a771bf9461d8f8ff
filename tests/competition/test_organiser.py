"""The roster, and the organiser's commands."""

from pathlib import Path
from tempfile import mkdtemp

import pytest

from arena.competition.roster import read_roster
from arena.competition.setup import open_competition
from arena.competition.uploads import receive
from arena.errors import ArenaError
from arena.records.store.teams import Teams
from tests.commands import arena
from tests.competition.uploads import LOWEST
from tests.web.serving import enrol

TEAMS = ["Les Misères", "Prop, Cop & Co"]
ROSTERS = {
    "clean": 'team\nLes Misères\n"Prop, Cop & Co"\n'.encode(),
    "unquoted": "Team\nLes Misères\nProp, Cop & Co\n".encode(),
    "excel": "\ufeffClass 4;\r\n;\r\nNo.;TEAM Name\r\n1;Les Misères\r\n;\r\n2;Prop, Cop & Co\r\n".encode(),
    "sep line": "sep=;\r\nTeam;Room\r\nLes Misères;1\r\nProp, Cop & Co;2".encode("cp1252"),
    "unicode text": "Team\tRoom\r\nLes Misères\t1\r\nProp, Cop & Co\t2\r\n".encode("utf-16"),
    "members": 'name,team\nA, Les Misères \nB,les misères\nC,"Prop, Cop & Co"\n'.encode(),
}


@pytest.mark.parametrize("case", ROSTERS)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, case):
    (tmp_path / "roster.csv").write_bytes(ROSTERS[case])
    assert [name for _, name in read_roster(tmp_path / "roster.csv")] == TEAMS


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,b\n1,2", "no column headed 'team'"), ("team\n\n", "no teams"), ("team,room\n,4", "line 2")],
)
def test_a_bad_roster_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "roster.csv").write_text(text)
    with pytest.raises(ArenaError, match=cause):
        read_roster(tmp_path / "roster.csv")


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


def test_a_disqualified_version_is_shown_as_such_and_cannot_be_sent_again(tmp_path):
    folder = tmp_path / "cup"
    enrol(folder, "team")

    def send(source):
        upload = Path(mkdtemp(dir=tmp_path), "upload")
        upload.write_bytes(source)
        return receive(store, teams.named("team"), upload)

    with open_competition(folder) as store:
        teams = Teams(store)
        teams.decide(send(LOWEST), [], is_accepted=True)
        store.disqualify(*teams.entries(), "it revoked")
        with pytest.raises(ArenaError, match="version 1, which is disqualified: it revoked"):
            send(LOWEST)
        assert send(LOWEST + b"# mended").status == "waiting"
    assert "disqualified" in arena("competition", "teams", folder).stdout
