"""Names that look like another team's, or like a house bot's."""

import pytest

from arena.competition.teams.names import require_distinct, require_fit
from arena.errors import ArenaError
from arena.records.store.tables import Team
from tests.competition.cup import Cup

CYRILLIC_A, CYRILLIC_E, CYRILLIC_O = "\u0410", "\u0435", "\u043e"


@pytest.mark.parametrize(
    ("taken", "name"),
    [
        ("Aces", f"{CYRILLIC_A}ces"),
        ("Aces", f"AC{CYRILLIC_E.upper()}S"),
        ("Aces", "\uff21\uff43\uff45\uff53"),  # full width
        ("Aces", "A\u200dces\ufe0f"),
        ("Aces", "Aces\u3164"),
        ("Aces", "Aces\u2800"),
        ("Solo", "SoIo"),
        ("Solo", "So1o"),
        ("Solo", "So\u05d5o"),  # a Hebrew letter
        ("SOLO", "S0L0"),
        ("Trumps", "Trurnps"),
        ("Misère", f"Mis{CYRILLIC_E}\u0300re"),
        ("Jack's", "Jack\u2019s"),
    ],
)
def test_a_name_that_looks_like_another_is_refused_either_way_round(taken, name):
    for first, second in ((taken, name), (name, taken)):
        with pytest.raises(ArenaError, match=r"looks like .* that another team has"):
            require_distinct(second, [Team(1, first)])


def test_names_that_can_be_told_apart_are_taken():
    names = [f"Team {mark}" for mark in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    names += [f"Group {number}" for number in range(120)]
    names += ["Misère", "Misere", "Тузы", "王牌", "王将", "אסים", "Bolder", "House of Cards", "🂡", "🂱", "vI"]
    teams = []
    for name in names:
        require_fit(name)
        require_distinct(name, teams)
        teams.append(Team(len(teams), name))


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        (f"st{CYRILLIC_E}ady", "looks like the name of the house bot steady"),
        ("BoId", "looks like the name of the house bot bold"),
        ("N0VICE", "looks like the name of the house bot novice"),
        (f"bold (h{CYRILLIC_O}use)", "taken for a house bot"),
        ("bold(house)\u200b", "taken for a house bot"),
        ("Aces v\uff12\u2060", "or a version"),
        ("\u3164\u200b", "cannot be blank"),
    ],
)
def test_a_name_that_looks_like_a_house_bots_is_refused(name, reason):
    with pytest.raises(ArenaError, match=reason):
        require_fit(name)


def test_the_organiser_meets_the_same_rule(tmp_path):
    cup = Cup(tmp_path / "cup", "Aces", "Solo")
    assert "looks like 'Solo'" in cup.do("rename", "Aces", "SoIo", status=2).stderr
    assert "looks like 'Solo'" in cup.do("enrol", "--team=SoIo", status=2).stderr
    assert "looks like 'Kill'" in cup.do("enrol", "--team=Kill", "--team=Ki11", status=2).stderr
    cup.do("rename", "Solo", "SoIo")
    assert set(cup.grades()) == {"Aces", "SoIo"}
