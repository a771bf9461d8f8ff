import pytest

from arena.bots.limits import Limits
from arena.referee.clock import Clock


def asked(decisions=1, startup_cpu=0.0):
    clock = Clock(Limits())
    clock.open_bank(startup_cpu)
    clock.begin_request(decisions)
    return clock


def time_up(clock, is_busy=False, core_share=1.0, cpu_a_second=0.0):
    """The second of waiting in which time is up, and why."""
    for second in range(1, 10_000):
        if reason := clock.charge(second * cpu_a_second) or clock.wait(1, is_busy, core_share):
            return second, reason
    raise AssertionError("time was never up")


def test_a_slow_start_is_not_a_hang():
    assert time_up(Clock(Limits())) == (31, "it did not say hello within 30 s")


def test_starting_has_a_cpu_budget_too():
    assert "without saying hello" in Clock(Limits()).charge(30.1)


def test_the_cpu_used_in_starting_does_not_come_out_of_the_bank():
    assert asked(0, startup_cpu=20).balance == 5


def test_the_bank_gains_an_allowance_for_each_decision_and_keeps_what_is_saved():
    clock = asked(10)
    assert clock.charge(0.5) is None
    clock.begin_request(20)
    assert clock.balance == pytest.approx(7.5)
    assert clock.charge(7.99) is None
    assert "CPU time" in clock.charge(8.01)


@pytest.mark.parametrize("trickle", [0, 0.01])
def test_a_spell_with_no_answer_and_next_to_no_cpu_is_a_hang(trickle):
    second, reason = time_up(asked(1000), cpu_a_second=trickle)
    assert second == 11
    assert "hung" in reason


def test_each_request_begins_a_new_spell():
    clock = asked()
    for _ in range(20):
        assert clock.wait(9, False, 1.0) is None
        clock.begin_request(1)


def test_a_bot_that_works_between_naps_meets_only_the_backstop():
    assert time_up(asked(100), cpu_a_second=0.1) == (106, "it did not answer within 105 s")


def test_the_backstop_grows_with_the_batch():
    assert time_up(asked(1), is_busy=True)[0] == 66
    assert time_up(asked(1000), is_busy=True)[0] == 466


def test_a_bot_waiting_for_a_core_is_charged_only_its_share_of_the_time():
    assert time_up(asked(0), is_busy=True, core_share=0.25)[0] == 4 * 65 + 1
