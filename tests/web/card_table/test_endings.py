"""What comes with the end of a game, and with the end of a table."""

import re

import pytest
from playwright.sync_api import expect

from arena.referee.casual import MAX_REDEALS
from tests.web.card_table.test_card_table import play_a_game
from tests.web.card_table.test_mishaps import send_each_post_twice, sit_with
from tests.web.serving import serving

pytestmark = pytest.mark.slow

BOT = """
import os, threading
from arena.sdk import Bot, Call, run

class Mine(Bot):
    games = 0

    def call(self, view):
        self.games += 1
        %s
        return Call.PASS

    def play(self, view):
        return view.legal_cards[0]

    def game_over(self, view):
        print(f"ending {self.games}")

run(Mine())
"""
BOTS = {
    "quiet": "pass",
    "late": "threading.Timer(0.02, print, [f'game {self.games}']).start()",
    "chatty": "print('.' * (70_000 if self.games == 2 else 10), f'game {self.games}')",
    "dying": "self.games == 3 and os._exit(3)",
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots")
    for name, line in BOTS.items():
        (folder / f"{name}.py").write_text(BOT % line)
    with serving("sit", *folder.glob("*.py"), "--limit=restarts=0", "--limit=bank_seconds=60") as served:
        yield served


def test_a_settlement_has_all_the_output_of_its_own_game_and_no_other(room):
    table = room.ask("api/tables", body={"bots": ["late", "chatty", "dying"]}).json
    turn = table["scenes"][-1]
    for game in range(1, 5):
        _, ending, turn = play_a_game(room, f"api/tables/{table['id']}", turn, "pass")
        late, chatty, dying = ending["reports"]
        for report in (late, chatty):
            assert re.findall(r"game \d", report["printed"]) == [f"game {game}"]
            assert re.findall(r"ending \d", report["printed"]) == [f"ending {game}"]
        assert dying["isOut"] == (game >= 3)


def test_a_table_that_breaks_up_says_why_after_its_last_settlement(page, room):
    answers = send_each_post_twice(page)
    sit_with(page, room)
    for game in range(1, MAX_REDEALS + 1):
        page.locator("[data-move=pass]").press("Enter")
        expect(page.locator(".report pre")).to_have_text([f"ending {game}"] * 3)
        page.get_by_role("button", name="Next game").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("20 deals in a row were passed out")
    expect(page.get_by_role("heading", name="Take a seat")).to_be_visible()
    first, second = answers[-1]
    assert first == second
