"""`view.seconds`: the time that a bot is offered for a decision."""

import pickle

import pytest

from arena.bots.limits import Limits
from arena.referee.clock import Clock
from arena.sdk.practice import Table
from tests.processes import crowd_the_machine
from tests.referee.legs import offers_to, real_player
from tests.villains import scripted


def offers_of(limits, batch, overhead, requests):
    """To a bot that spends each offer, and this much more for each decision. It must not run out."""
    clock, used, offers = Clock(limits), 0.0, []
    clock.open_bank(used)
    for _ in range(requests):
        offers.append(clock.offer())
        clock.begin_request(batch)
        used += batch * (offers[-1] + overhead)
        assert clock.charge(used) is None
    return offers


@pytest.mark.parametrize("batch", [1, 50, 2048])
@pytest.mark.parametrize("decision_seconds", [0.005, 0.1, 10])
def test_a_bot_may_stop_late_by_a_quarter_of_its_allowance_for_ever(batch, decision_seconds):
    limits = Limits(decision_seconds=decision_seconds)
    offers = offers_of(limits, batch, overhead=0.24 * decision_seconds, requests=1000)
    assert set(offers) == {0.75 * decision_seconds}


def test_a_bot_with_costly_messages_is_offered_less_but_never_under_half():
    offers = offers_of(Limits(decision_seconds=0.004), batch=1, overhead=0.0019, requests=20_000)
    assert (offers[0], min(offers)) == (0.003, 0.002)


def test_in_practice_it_is_the_default_allowance():
    view = Table.from_seed().view()
    assert view.seconds == Limits().decision_seconds == 0.1
    view.seconds = 0.25
    view.metrics["tries"] = 3
    copy = pickle.loads(pickle.dumps(view))
    assert (copy.seconds, copy.metrics) == (0.25, {"tries": 3})


@pytest.mark.slow
async def test_with_clocks_off_it_is_the_default_allowance(tmp_path):
    player = await real_player(scripted(tmp_path, "spender"), is_timed=False, decision_seconds=0.002)
    assert await offers_to(player, batch=1, decisions=2) == [0.1, 0.1]


@pytest.mark.slow
@pytest.mark.parametrize(("batch", "decisions"), [(1, 400), (2048, 2048)])
async def test_a_bot_that_spends_it_all_has_no_fault_on_a_crowded_machine(tmp_path, batch, decisions):
    allowance = 4 / decisions
    player = await real_player(scripted(tmp_path, "spender"), bank_seconds=0.5, decision_seconds=allowance)
    crowd_the_machine(for_each_core=2)
    offers = await offers_to(player, batch, decisions)
    assert allowance / 2 <= min(offers) <= max(offers) <= allowance
    assert player.usage.cpu_seconds > 0.9 * sum(offers)
