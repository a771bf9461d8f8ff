"""Every way in goes through the same functions, which apply the rules and record who did what."""

import threading

import pytest

from arena.competition import organiser
from arena.competition.entries.versions import choose_version
from arena.competition.history import as_entries, history_of
from arena.competition.look_alikes.prober import Prober
from arena.competition.play.phases import current_final
from arena.competition.runner import CompetitionRunner
from arena.competition.teams import changes
from arena.errors import ArenaError
from arena.records.store.teams import Teams
from arena.tournament.runner import Observer
from arena.workers.pools import Machines
from tests.commands import wait_until
from tests.competition.cup import FUTURE, Cup

OPERATIONS = {
    "token": lambda store, by: changes.replace_token(store, "A", by),
    "revoke": lambda store, by: changes.revoke_token(store, "A", by),
    "rename": lambda store, by: changes.rename(store, "A", "Z", by),
    "remove": lambda store, by: changes.remove(store, "C", by),
    "withdraw": lambda store, by: changes.withdraw(store, "A", by),
    "extend": lambda store, by: changes.extend(store, "A", FUTURE, by),
    "set": lambda store, by: organiser.amend(store, organiser.Amendment(deadline=FUTURE), by),
    "abandon": organiser.abandon_round,
    "again": organiser.replay_final,
}


@pytest.fixture
def store(tmp_path):
    cup = Cup(tmp_path, "A", "B")
    cup.do("enrol", "--team", "C")
    cup.begin(is_the_final=True)
    with cup.open() as store:
        yield store


def history(store):
    return as_entries(store, history_of(store, None))


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_records_who_did_it_and_follows_the_rules_of_the_final(store, name):
    before = len(history(store))
    OPERATIONS[name](store, "moderator")
    assert {event["by"] for event in history(store)[before:]} == {"moderator"}
    assert (current_final(store) is None) == (name in ("extend", "set", "abandon", "again"))
    assert not store.db.in_transaction


def test_an_operation_that_is_refused_leaves_nothing_behind(store):
    before = history(store), store.settings_json
    with pytest.raises(ArenaError, match="once the final has begun"):
        organiser.amend(store, organiser.Amendment(settings={"final_places": 0, "tables": 1}), "moderator")
    store.reload()
    assert (history(store), store.settings_json) == before


def test_what_a_team_or_the_arena_does_is_put_down_to_them(tmp_path):
    cup = Cup(tmp_path, "A", "B")
    cup.enter("A", "second")
    cup.play(crashing="A")
    with cup.open() as store:
        choose_version(store, Teams(store).named("A"), 1)
        by = {event["what"]: event["by"] for event in history(store)}
    assert (by["enrolled"], by["accepted"], by["entry"], by["disqualified"]) == (
        "organiser",
        "team",
        "team",
        "arena",
    )


def test_a_fault_in_a_side_job_is_reported_and_the_job_is_tried_again(store, monkeypatch):
    notices, observer = [], Observer()
    observer.notice = notices.append
    monkeypatch.setattr(Prober, "catch_up", lambda *_: 1 / 0)
    monkeypatch.setattr("arena.competition.runner._RETRY_SECONDS", 0)
    runner = CompetitionRunner(store.folder, "off", Machines(), observer, runs_entries=True)
    duty = threading.Thread(target=runner.probe_entries)
    duty.start()
    try:
        wait_until(lambda: len(notices) > 1 or not duty.is_alive())
        assert duty.is_alive()
    finally:
        runner.stopping.set()
        duty.join()
    assert "ZeroDivisionError" in notices[0]
