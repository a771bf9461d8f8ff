"""A final is void only on purpose, and then wholly."""

import time
from datetime import datetime

import pytest

from arena.competition.entries.refusals import Closed
from arena.competition.entries.uploads import admit
from arena.competition.entries.versions import choose_version
from arena.competition.play.run import CompetitionRun
from arena.records.results_folder import FILE_NAME
from arena.records.store.teams import Teams
from tests.commands import arena_here
from tests.competition.cup import FUTURE, PAST, Cup, play_board

SLIPS = {
    "an extension": (("extend", "A", FUTURE), ("extend", "A", "none")),
    "a later deadline": (("set", "--deadline", FUTURE), ("set", "--deadline", PAST)),
    "no deadline": (("set", "--deadline", "none"), ("set", "--deadline", PAST)),
    "an extension, and its team leaves": (("extend", "C", FUTURE), ("withdraw", "C")),
}


@pytest.fixture
def cup(tmp_path):
    cup = Cup(tmp_path, "A", "B")
    cup.do("enrol", "--team", "C")
    cup.play()
    return cup


def set_clock(monkeypatch, year):
    monkeypatch.setattr(time, "time", datetime(year, 1, 1).timestamp)


@pytest.mark.parametrize(("slip", "undo"), SLIPS.values(), ids=SLIPS)
def test_a_slip_that_is_taken_back_leaves_the_result_as_it_was(cup, slip, undo):
    cup.play(is_the_final=True, crashing="B")
    before = cup.standings()
    assert (before.winners, before.disqualified) == (["A"], ["B"])
    assert "the final is void" in cup.do(*slip).stderr
    assert (cup.standings().table, cup.standings().disqualified) == ("provisional", [])
    assert "the final stands again" in cup.do(*undo).stderr
    assert cup.standings() == before


def test_a_slip_only_pauses_a_final_that_is_in_play(cup):
    cup.begin(is_the_final=True)
    cup.do("extend", "A", FUTURE)
    assert cup.standings().rounds[-1]["secret"] is None
    cup.do("extend", "A", "none")
    cup.finish()
    assert cup.standings().winners
    arena_here("verify", cup.folder / FILE_NAME)


@pytest.mark.parametrize("is_over", [True, False])
@pytest.mark.parametrize(
    "change", ["entry", "--limit=bank_seconds=9", "--setting=final_places=0", "--build-network"]
)
def test_a_change_meanwhile_voids_it_for_good_even_if_that_is_taken_back_too(cup, change, is_over):
    (cup.play if is_over else cup.begin)(is_the_final=True)
    cup.do("extend", "A", FUTURE)
    if change == "entry":
        cup.enter("A", "second")
        cup.enter("A", "first")
    else:
        assert "void for good" in cup.do("set", change).stderr
        cup.do("set", "--limit=bank_seconds=5", "--setting=final_places=3", "--no-build-network")
    assert "stands again" not in cup.do("extend", "A", "none").stderr
    table = cup.standings()
    assert (table.table, table.winners, bool(table.rounds[-1]["secret"])) == ("provisional", [], True)
    arena_here("verify", cup.folder / FILE_NAME)


def test_an_upload_that_came_in_time_is_checked_before_the_final_can_stand_again(cup):
    cup.play(is_the_final=True)
    cup.do("extend", "A", FUTURE)
    with cup.open() as store:
        Teams(store).submit(Teams(store).named("A"), "late work")
    assert "still to be checked" in cup.do("extend", "A", "none").stderr
    assert cup.standings().table == "provisional"


@pytest.mark.parametrize(
    "command",
    [("token", "B"), ("revoke", "B"), ("rename", "C", "D"), ("remove", "C"), ("set", "--name", "New")],
    ids=lambda command: command[0],
)
def test_a_clock_that_is_set_back_reopens_nothing(cup, monkeypatch, command):
    cup.play(is_the_final=True)
    set_clock(monkeypatch, 2000)
    assert "void" not in cup.do(*command).stderr
    assert cup.standings().table == "final"
    with cup.open() as store, pytest.raises(Closed, match="entries closed"):
        admit(store, Teams(store).named("A"))


@pytest.mark.parametrize("how", ["abandon", "appeal", "reopen"])
def test_nothing_in_a_void_final_counts_against_anyone(cup, how):
    provisional = cup.grades()["B"]
    cup.begin(is_the_final=True)
    if how == "abandon":
        with cup.open() as store:
            for board in store.rounds()[-1].boards[:-1]:
                play_board(store, store.rounds()[-1], board, crashing="B")
    else:
        cup.finish(crashing="B")
    assert cup.grades()["B"]["status"] == "disqualified"
    voiding = {
        "abandon": ["abandon"],
        "appeal": ["final", "--again"],
        "reopen": ["set", "--deadline", FUTURE],
    }
    assert "void" in cup.do(*voiding[how]).stderr
    assert cup.grades()["B"] == provisional
    cup.do("set", "--limit=memory_mib=2048")

    cup.play()
    assert cup.grades()["B"]["faults"] == "0"
    cup.begin(is_the_final=True)
    with cup.open() as store:  # a few incidents, which are too few by themselves
        final = store.rounds()[-1]
        for board in final.boards[:2]:
            play_board(store, final, board, crashing="B")
    cup.finish()
    assert (cup.grades()["B"]["status"], cup.grades()["B"]["faults"] != "0") == ("ranked", True)


def test_a_disqualification_in_a_provisional_round_outlasts_a_void_final(cup):
    cup.play(crashing="B")
    cup.play(is_the_final=True)
    cup.do("final", "--again")
    assert cup.grades()["B"]["status"] == "disqualified"


def test_until_an_entry_has_played_the_table_shows_the_entry_before_it(cup):
    cup.enter("A", "second")
    cup.play(crashing="A")
    with cup.open() as store:
        choose_version(store, Teams(store).named("A"), 1)
    cup.enter("A", "third")
    assert (cup.grades()["A"]["version"], cup.grades()["A"]["status"]) == ("1", "ranked")
    cup.play()
    with cup.open() as store:
        choose_version(store, Teams(store).named("A"), 1)
    cup.enter("A", "fourth")
    assert cup.grades()["A"]["version"] == "1"


def test_the_forecast_goes_by_cpu_time_and_the_servers_workers(cup):
    def forecast(workers, cpu_seconds, startup_seconds):
        with cup.open() as store:
            store.record_workers(workers)
            store.db.execute(
                "UPDATE effort SET cpu_seconds = ? * games, starts = 4, startup_seconds = ?",
                (cpu_seconds, startup_seconds),
            )
        return cup.do("final").stdout.partition("take about ")[2].strip()

    cup.do("set", "--setting=final_boards=1000", "--setting=final_places=0")
    # Two teams play 4,000 games each.
    assert forecast(1, 0.3, 1) == forecast(1, 0.3, 1000) == "40 minutes with 1 worker."
    assert forecast(5, 0.3, 1) == "8 minutes with 5 workers."


@pytest.mark.parametrize("command", [("set", "--deadline"), ("extend", "A")], ids=["set", "extend"])
def test_a_deadline_that_occurs_twice_says_so(cup, command):
    assert "twice" in cup.do(*command, "2031-10-26 01:30 Europe/London").stderr


def verify_site(cup, table):
    arena_here("publish", cup.folder)
    site = cup.folder / "site"
    return arena_here("verify", site / "logs/games.jsonl.gz", "--standings", site / table).stdout


def test_a_void_final_still_verifies_when_a_finalist_is_disqualified_afterwards(cup):
    cup.play(is_the_final=True)
    cup.do("set", "--deadline", FUTURE, "--limit=bank_seconds=9", "--setting=boards_each=20")
    cup.play(crashing="B")
    assert "the table of a void final" in verify_site(cup, "tables/final-1.json")


def test_a_provisional_table_that_counted_a_void_final_verifies_and_is_named_as_such(cup, monkeypatch):
    cup.do("set", "--setting=enough_boards=0")  # which that release did not have
    cup.play(is_the_final=True)
    cup.do("set", "--deadline", FUTURE, "--limit=bank_seconds=9")
    cup.play()
    assert "void final count" not in verify_site(cup, "standings.json")
    with monkeypatch.context() as as_in_the_second_release:
        as_in_the_second_release.delattr(CompetitionRun, "sittings")
        arena_here("publish", cup.folder, "--out", cup.folder / "old")
    checked = arena_here("verify", cup.folder / FILE_NAME, "--standings", cup.folder / "old/standings.json")
    assert "in which the boards of a void final count" in checked.stdout
