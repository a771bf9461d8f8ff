"""Reasons with evidence come first, and small ones join their kin."""

import pytest

from arena.analysis.ratings.reasons import reasons_in
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.steady import Steady
from tests.analysis.test_first_difference import NoMisere, compared

BOARDS = 250


@pytest.fixture(scope="module")
def records():
    return list(compared(Novice(), Bold(), BOARDS))


@pytest.fixture(scope="module")
def reasons(records):
    return reasons_in(records, BOARDS)


def test_reasons_with_evidence_come_first(reasons):
    has_evidence = [reason.games >= 10 and not reason.low <= 0 <= reason.high for reason in reasons]
    assert has_evidence[0]
    assert has_evidence == sorted(has_evidence, reverse=True)
    sizes = [abs(reason.difference) for reason in reasons if reason.clear]
    assert sizes == sorted(sizes, reverse=True)


def test_small_reasons_join_their_kin(reasons):
    assert len(reasons) <= 20
    parts = {reason.what: [part.what for part in reason.parts] for reason in reasons}
    assert "passed where OLD called royal abundance" in parts["other calls where OLD went higher"]
    assert all("lead" in what or "led " in what for what in parts["other leads, defending"])
    assert all(", defending " in what for what in parts["other leads, defending"])


def test_joined_reasons_still_add_up(records, reasons):
    whole = sum((-1) ** record.arm * record.game.scores[record.leg] for record in records) / (4 * BOARDS)
    assert sum(reason.difference for reason in reasons) == pytest.approx(whole)
    joined = [reason for reason in reasons if reason.parts]
    assert joined
    for reason in joined:
        assert sum(part.difference for part in reason.parts) == pytest.approx(reason.difference)
        assert sum(part.games for part in reason.parts) == reason.games


def test_a_small_reason_with_no_kin_keeps_its_name_and_claims_nothing():
    (only,) = reasons_in(compared(NoMisere(), Steady(), 60), 60)
    assert only.what == "passed where OLD called misère"
    assert only.too_few_boards
    assert not only.clear
