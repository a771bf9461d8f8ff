"""Posting notices, and taking them down."""

import json

import pytest

from arena.competition import notices
from arena.errors import ArenaError
from tests.competition.cup import Cup


@pytest.fixture
def cup(tmp_path):
    return Cup(tmp_path / "cup", "Alpha")


def texts(cup):
    with cup.open() as store:
        return {notice["number"]: notice["text"] for notice in notices.notices_of(store)}


def test_notices_are_listed_newest_first_until_they_are_taken_down(cup):
    assert "No notice is up" in cup.do("announce").stderr
    for text in ("First", "Second", "Third"):
        cup.do("announce", text)
    assert "Notice 2 is taken down" in cup.do("announce", "--take-down", 2).stderr
    listed = cup.do("announce").stdout
    assert "Second" not in listed
    assert listed.index("Third") < listed.index("First")


def test_a_number_is_never_used_twice(cup):
    cup.do("announce", "Wrong")
    cup.do("announce", "--take-down", 1)
    cup.do("announce", "Right")
    assert "notice 1 is not up. These are: 2." in cup.do("announce", "--take-down", 1, status=2).stderr
    assert texts(cup) == {2: "Right"}


def test_history_says_who_posted_and_who_took_down(cup):
    with cup.open() as store:
        notices.announce(store, "Prizes", by="a moderator")
    cup.do("announce", "--take-down", 1)
    history = json.loads(cup.do("history", "--json").stdout)
    assert [(event["detail"], event["by"]) for event in history if event["what"] == "notice"] == [
        ("1 posted: Prizes", "a moderator"),
        ("1 taken down", "organiser"),
    ]


def test_lines_are_kept_and_control_characters_are_spelled_out(cup):
    cup.do("announce", " One\r\nTwo \x1b[2J \udcff\n")
    assert texts(cup) == {1: "One\nTwo \\x1b[2J \\udcff"}


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [([" \n"], "is empty"), (["x" * 1001], "1,000 characters"), (["New", "--take-down", 1], "not both")],
)
def test_a_bad_notice_changes_nothing(cup, arguments, reason):
    cup.do("announce", "Old")
    assert reason in cup.do("announce", *arguments, status=2).stderr
    assert texts(cup) == {1: "Old"}


def test_only_so_many_are_up_at_once(cup):
    with cup.open() as store:
        for _ in range(notices.MOST_NOTICES):
            notices.announce(store, "Again", by="organiser")
        with pytest.raises(ArenaError, match="Take one down first"):
            notices.announce(store, "Again", by="organiser")
