import pytest

from arena.rules import AllPass, Contract, HouseRules, Role, Seat
from arena.rules.house import parse_rules
from arena.rules.settlement import settle, worst_score
from tests.positions import ONE_SUIT_EACH, game_from, play_out

PENNY_A_TRICK = HouseRules(overtrick=1, undertrick=1)


def scores(contract, tricks, rules=PENNY_A_TRICK):
    """North declares, with east as his partner in prop and cop."""
    declarers = (0, 1) if contract == "prop_and_cop" else (0,)
    return settle(Contract.parse(contract), declarers, (tricks, 0, 13 - tricks, 0), 0, rules)


@pytest.mark.parametrize(
    ("contract", "tricks", "expected"),
    [
        ("prop_and_cop", 8, (6, 6, -6, -6)),
        ("prop_and_cop", 7, (-7, -7, 7, 7)),
        ("solo", 5, (18, -6, -6, -6)),
        ("solo", 4, (-21, 7, 7, 7)),
        ("misere", 0, (36, -12, -12, -12)),
        ("misere", 1, (-36, 12, 12, 12)),
        ("abundance", 8, (-57, 19, 19, 19)),
    ],
)
def test_hoffmanns_figures_come_out(contract, tricks, expected):
    assert scores(contract, tricks) == expected


@pytest.mark.parametrize(
    ("contract", "tricks", "expected"),
    [
        ("prop_and_cop", 10, 10 + 2 * 2),
        ("prop_and_cop", 5, -(10 + 3 * 3)),
        ("solo", 7, 3 * (12 + 2 * 2)),
        ("solo", 0, -3 * (12 + 5 * 3)),
        ("abundance", 9, 3 * 30),
        ("royal_abundance", 13, 3 * (30 + 4 * 2)),
        ("royal_abundance", 7, -3 * (30 + 2 * 3)),
        ("misere", 1, -3 * 20),
        ("open_misere", 0, 3 * 40),
        ("open_misere", 1, -3 * 40),
        ("declared_abundance", 13, 3 * 60),
        ("declared_abundance", 2, -3 * 60),
        ("royal_declared_abundance", 12, -3 * 60),
    ],
)
def test_only_four_contracts_pay_by_the_trick(contract, tricks, expected):
    assert scores(contract, tricks, HouseRules(10, 12, 2, 3))[0] == expected


def test_the_tricks_of_partners_count_together():
    assert settle(Contract.PROP_AND_COP, (1, 3), (5, 4, 0, 4), 0, HouseRules()) == (-6, 6, -6, 6)


@pytest.mark.parametrize(
    ("all_pass", "tricks", "expected"),
    [
        (AllPass.MOST_TRICKS, (2, 6, 4, 1), (6, -18, 6, 6)),
        (AllPass.MOST_TRICKS, (5, 2, 5, 1), (-12, 12, -12, 12)),
        (AllPass.MOST_TRICKS, (4, 4, 4, 1), (-6, -6, -6, 18)),
        (AllPass.LAST_TRICK, (4, 4, 4, 1), (6, 6, 6, -18)),
    ],
)
def test_each_loser_of_a_general_misere_pays_each_of_the_rest(all_pass, tricks, expected):
    assert settle(Contract.GENERAL_MISERE, (), tricks, Seat.WEST, HouseRules(all_pass=all_pass)) == expected


@pytest.mark.parametrize(
    ("calls", "rules", "totals"),
    [
        ("solo", {}, [-24, -12, -12, -12]),
        ("pass pass pass solo", {}, [-12, -12, -12, -24]),
        ("", {}, [-6, -6, -6, -6]),
        ("", {"all_pass": AllPass.MOST_TRICKS}, [-24, -24, -24, -24]),
        ("", {"all_pass": AllPass.LAST_TRICK}, [-24, -24, -24, -24]),
        ("propose accept", {}, [-12, -12, -12, -12]),
        ("misere", {}, [-42, -18, -18, -18]),
    ],
)
def test_an_offender_ends_a_unit_below_the_worst_for_his_role(calls, rules, totals):
    finished = play_out(game_from(calls, ONE_SUIT_EACH, **rules))
    assert [finished.scores[seat] + finished.penalty_for(seat) for seat in Seat] == totals


@pytest.mark.parametrize(
    ("contract", "role", "worst"),
    [
        (Contract.SOLO, Role.CALLER, -3 * (6 + 5)),
        (Contract.SOLO, Role.DEFENDER, -(6 + 8)),
        (Contract.PROP_AND_COP, Role.PARTNER, -(6 + 8)),
        (Contract.PROP_AND_COP, Role.DEFENDER, -(6 + 5)),
        (Contract.DECLARED_ABUNDANCE, Role.CALLER, -108),
    ],
)
def test_the_worst_score_counts_every_trick_that_can_be_paid_for(contract, role, worst):
    assert worst_score(contract, role, PENNY_A_TRICK) == worst


def test_house_rules_that_are_left_out_have_their_defaults():
    assert parse_rules({"all_pass": "last_trick"}) == (6, 6, 0, 0, AllPass.LAST_TRICK, "threes")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"overtricks": 1}, "no rule 'overtricks'.*overtrick"),
        ({"all_pass": "last_tricks"}, "cannot be 'last_tricks'.*last_trick"),
        ({"unit": 0}, "from 1 to"),
        ({"overtrick": -1}, "from 0 to"),
        ({"unit": True}, "whole number"),
        ({"unit": 1.5}, "whole number"),
        ({"solo_stake": 10**7}, "1,000,000"),
    ],
)
def test_a_bad_house_rule_is_explained(settings, message):
    with pytest.raises(ValueError, match=message):
        parse_rules(settings)
