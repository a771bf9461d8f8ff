"""Strangers who sign up, and what becomes of them."""

import json
import time

import pytest
from openpyxl import load_workbook

from arena.competition.entries.refusals import HOUR, Closed
from arena.competition.entries.uploads import admit
from arena.competition.play.phases import current_final, has_closed
from arena.competition.teams import enrolment
from arena.competition.teams.joining import Crowded, join
from arena.errors import ArenaError
from arena.records.store.teams import Teams
from arena.web.server.public_routes import competition_facts
from tests.commands import arena_here
from tests.competition.cup import FUTURE, PAST, Cup
from tests.web.serving import serving


@pytest.fixture
def cup(tmp_path):
    return Cup(tmp_path / "cup", "Aces", sign_up="approval", boards_each=2, final_boards=2)


def sign_up(cup, name, contact="a@example.invalid"):
    with cup.open() as store:
        return join(store, name, contact)


def said(done):
    return " ".join(done.stderr.split())


def public_teams(cup):
    with cup.open() as store:
        return competition_facts(store, takes_uploads=True)["teams"]


def every_byte(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_nobody_can_join_by_default(tmp_path):
    with pytest.raises(Closed, match="takes no sign-ups"):
        sign_up(Cup(tmp_path / "cup", "Aces"), "Strangers")


def test_a_team_waits_until_it_is_approved(cup):
    joined = sign_up(cup, "  The   Strangers ")
    assert (joined.name, joined.status) == ("The Strangers", "waiting")
    assert public_teams(cup) == ["Aces"]
    assert "waiting, contact: a@example.invalid" in cup.do("teams").stdout
    with cup.open() as store, pytest.raises(Closed, match="waiting for approval"):
        admit(store, Teams(store).holding(joined.token))

    assert "The Strangers is approved" in said(cup.do("approve", "the strangers"))
    assert public_teams(cup) == ["Aces", "The Strangers"]
    with cup.open() as store:
        admit(store, Teams(store).holding(joined.token))
    history = json.loads(cup.do("history", "The Strangers", "--json").stdout)
    assert [(event["what"], event["by"]) for event in history] == [
        ("joined", "team"),
        ("token", "team"),
        ("approved", "organiser"),
    ]
    assert "nothing changed" in said(cup.do("approve", "The Strangers"))


def test_in_an_open_contest_a_team_is_in_at_once(cup):
    cup.do("set", "--setting=sign_up=open")
    assert sign_up(cup, "Strangers").status == "no bot"
    assert public_teams(cup) == ["Aces", "Strangers"]


def test_a_waiting_team_has_no_rank_and_is_not_published_or_named_in_a_refusal(cup, tmp_path):
    sign_up(cup, "Strangers")
    cup.play()
    assert [cup.grades()["Strangers"][column] for column in ("status", "rank")] == ["waiting", ""]
    arena_here("publish", cup.folder, "--out", tmp_path / "site")
    published = every_byte(tmp_path / "site")
    assert b"Aces" in published
    assert b"Strangers" not in published
    with pytest.raises(ArenaError, match="looks like a name that another team has"):
        sign_up(cup, "Str\u0430ngers")


def test_a_waiting_team_cannot_hold_up_the_final(cup):
    sign_up(cup, "Strangers")
    cup.do("extend", "Strangers", FUTURE)
    cup.do("set", "--deadline", PAST)
    with cup.open() as store:
        assert has_closed(store)
    cup.play(is_the_final=True)
    with pytest.raises(Closed, match="entries have closed"):
        sign_up(cup, "Latecomers")
    assert "the final is void" in said(cup.do("approve", "Strangers"))  # by the organiser's own extension
    with cup.open() as store:
        assert current_final(store) is None


@pytest.mark.parametrize(
    ("name", "contact", "reason"),
    [
        ("x" * 65, "a", "at most 64 characters"),
        ("", "a", "cannot be blank"),
        ("two\nlines", "a", "control characters"),
        ("half \ud83c", "a", "control characters"),
        ("ACES", "a", "already"),
        ("Steady", "a", "a house bot has that name"),
        ("Strangers", " ", "give a contact"),
        ("Strangers", "x" * 201, "at most 200 characters"),
        ("Strangers", "a\x1b[2J", "control characters"),
    ],
)
def test_a_bad_field_is_refused_with_its_reason(cup, name, contact, reason):
    with pytest.raises(ArenaError, match=reason):
        sign_up(cup, name, contact)
    assert list(cup.grades()) == ["Aces"]


def test_the_rate_is_limited_for_an_hour(cup, monkeypatch):
    cup.do("set", "--setting=sign_ups_an_hour=2")
    sign_up(cup, "First")
    sign_up(cup, "Second")
    with pytest.raises(Crowded, match="the limit is 2 new teams an hour") as refusal:
        sign_up(cup, "Third")
    assert HOUR - 300 < refusal.value.seconds <= HOUR
    later = time.time() + refusal.value.seconds
    monkeypatch.setattr(time, "time", lambda: later)
    sign_up(cup, "Third")


def test_a_flood_fills_the_waiting_list_and_is_turned_away_at_once(cup):
    cup.do("set", "--setting=waiting_list=20", "--setting=sign_ups_an_hour=20")
    for number in range(20):
        sign_up(cup, f"Flood {number}", "flood@example.invalid")
    with pytest.raises(Crowded, match="the waiting list is full: it holds 20 teams"):
        sign_up(cup, "Strangers")
    assert b"Flood" in every_byte(cup.folder)

    assert "Turned away 20 teams" in said(cup.do("turn-away", "--all"))
    assert b"flood" not in every_byte(cup.folder).lower()
    last = json.loads(cup.do("history", "--json").stdout)[-1]
    assert (last["what"], last["detail"], last["by"]) == ("turned away", "20 teams", "organiser")
    sign_up(cup, "Strangers")
    assert list(cup.grades()) == ["Aces", "Strangers"]


def test_only_a_team_that_signed_up_and_sent_nothing_can_be_turned_away(cup):
    cup.do("set", "--setting=sign_up=open")
    cup.do("enrol", "--team=Enrolled")
    sign_up(cup, "Idle")
    sign_up(cup, "Busy")
    cup.enter("Busy")
    for kept in ("Busy", "Enrolled"):
        assert "nobody was turned away" in said(cup.do("turn-away", "Idle", kept, status=2))
    assert "Turned away 1 team" in said(cup.do("turn-away", "Idle", "idle"))
    assert set(cup.grades()) == {"Aces", "Enrolled", "Busy"}


def test_only_teams_that_are_in_count_towards_the_cap(cup, monkeypatch):
    monkeypatch.setattr(enrolment, "MAX_TEAMS", 2)
    sign_up(cup, "First")
    sign_up(cup, "Second")
    cup.do("approve", "First")
    assert "up to 2 teams" in said(cup.do("approve", "Second", status=2))
    with pytest.raises(Closed, match="the competition is full"):
        sign_up(cup, "Third")
    cup.do("withdraw", "First")
    cup.do("approve", "Second")
    assert public_teams(cup) == ["Aces", "Second"]


def test_a_stranger_does_not_take_a_rosters_place_unnoticed(cup):
    sign_up(cup, "Kings")
    assert "somebody has signed up as Kings" in said(cup.do("enrol", "--team=Kings", status=2))
    cup.do("approve", "Kings")
    assert "Kings signed up by itself" in said(cup.do("enrol", "--team=Kings"))
    cup.do("rename", "Aces", "Deuces")
    with pytest.raises(ArenaError, match="has been called 'Aces' before"):
        sign_up(cup, "Aces")


def test_what_a_stranger_types_stays_text_in_a_spreadsheet(cup, tmp_path):
    sign_up(cup, "=1+1", "@SUM(A1)")
    assert cup.grades()["'=1+1"]["contact"] == "'@SUM(A1)"
    cup.do("table", "--out", tmp_path / "table.xlsx")
    cells = {
        cell.value: cell.data_type for row in load_workbook(tmp_path / "table.xlsx").active for cell in row
    }
    assert [cells["=1+1"], cells["@SUM(A1)"]] == ["s", "s"]


def test_open_is_refused_with_the_network_whichever_comes_second(cup, tmp_path):
    both = "--build-network", "--setting=sign_up=open"
    assert "cannot go with builds" in said(
        arena_here("competition", "set", tmp_path / "new", *both, status=2)
    )
    assert not (tmp_path / "new").exists()
    cup.do("set", "--build-network")
    assert "cannot go with builds" in said(cup.do("set", "--setting=sign_up=open", status=2))
    cup.do("set", "--no-build-network", "--setting=sign_up=open")
    assert "cannot go with builds" in said(cup.do("set", "--build-network", status=2))
    assert "no network" in cup.do("set").stdout


@pytest.mark.slow
def test_open_is_refused_with_trust_whichever_comes_second(tmp_path):
    cup = Cup(tmp_path / "cup", "Aces")
    cup.do("withdraw", "Aces")
    trusting = "serve", cup.folder, "--workers", 1, "--trust-entrants"
    with serving(*trusting):
        assert "the running server has" in said(cup.do("set", "--setting=sign_up=open", status=2))
    cup.do("set", "--setting=sign_up=open")
    assert "cannot go with sign_up=open" in said(arena_here(*trusting, "--port", 0, status=2))
    with serving("serve", cup.folder, "--workers", 1):
        cup.do("set", "--setting=sign_up=open")
