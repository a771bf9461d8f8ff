"""Moderators' tokens, and the times at which they may act."""

import json

import pytest

from arena.competition.moderators import NoModerator, TooLate, moderating
from arena.competition.teams import changes
from tests.competition.cup import FUTURE, PAST, Cup


@pytest.fixture
def cup(tmp_path):
    return Cup(tmp_path / "cup", "Aces", "Kings", boards_each=2, final_boards=2)


def appoint(cup, name="Desk"):
    return cup.do("moderator", name).stdout.strip()


def moderate(cup, token, operation, *arguments, may_touch_a_final=True):
    with cup.open() as store, moderating(store, token, may_touch_a_final) as by:
        return operation(store, *arguments, by)


def test_a_token_ends_when_it_is_replaced_or_revoked(cup):
    first, second = appoint(cup), appoint(cup, "desk")
    with pytest.raises(NoModerator):
        moderate(cup, first, changes.withdraw, "Aces")
    moderate(cup, second, changes.withdraw, "Aces")
    assert second.encode() not in (cup.folder / "results.sqlite").read_bytes()
    cup.do("moderator", "Desk", "--revoke")
    with pytest.raises(NoModerator):
        moderate(cup, second, changes.withdraw, "Kings")
    assert cup.do("moderator").stdout.split()[-2:] == ["Desk", "revoked"]
    assert "there is no moderator 'Dusk'" in cup.do("moderator", "Dusk", "--revoke", status=2).stderr


def test_a_teams_history_says_who_gave_it_a_new_token(cup):
    moderate(cup, appoint(cup, "organiser"), changes.replace_token, "Aces")
    last = json.loads(cup.do("history", "Aces", "--json").stdout)[-1]
    assert (last["what"], last["detail"], last["by"]) == ("token", "replaced", "moderator organiser")


def while_an_extension_lasts(cup):
    cup.do("extend", "Kings", FUTURE)
    cup.do("set", "--deadline", PAST)


def in_the_final(cup):
    cup.begin(is_the_final=True)


def while_the_final_may_stand_again(cup):
    cup.play(is_the_final=True)
    cup.do("set", "--deadline", FUTURE)


@pytest.mark.parametrize("when", [while_an_extension_lasts, in_the_final, while_the_final_may_stand_again])
def test_nothing_that_could_touch_a_final_is_allowed(cup, when):
    token = appoint(cup)
    when(cup)
    with pytest.raises(TooLate, match="can only rename and announce"):
        moderate(cup, token, changes.withdraw, "Kings")
    moderate(cup, token, changes.rename, "Kings", "Queens", may_touch_a_final=False)
    assert cup.grades()["Queens"]["status"] != "withdrawn"
