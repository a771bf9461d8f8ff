"""Two tabs, reloads, double clicks, slow and broken bots, and odd house rules, at the card table."""

import http.client
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.card_table.test_card_table import CHOICES, hand_on, showing_part
from tests.web.card_table.test_card_table import leave as leave_by_route
from tests.web.server.test_team_page import excuse
from tests.web.serving import serving
from tests.web.site.test_any_screen import SPOILED

pytestmark = pytest.mark.slow

BOT = """
import os, time
from arena.sdk import Bot, Call, run

class Mine(Bot):
    def call(self, view):
        return %s

    def play(self, view):
        view.note = "my note"
        %s
        return view.legal_cards[0]

run(Mine())
"""
PROPOSES = "Call.PROPOSE if Call.PROPOSE in view.legal and view.seat == (view.dealer + 2) % 4 else Call.PASS"
BOTS = {
    "quiet": ("Call.PASS", "pass"),
    "slow": ("Call.PASS", "time.sleep(1.5 * (len(view.hand) == 1))"),
    "broken": ("Call.PASS", "print('looking\\n' * 40); {}['oops']"),
    "dying": ("Call.PASS", "os._exit(3)"),
    "proposer": (PROPOSES, "pass"),
}
# Whether some words in an element are on the screen, and not scrolled out of the element's own box.
IS_IN_SIGHT = """(element, words) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), ink = new Range();
    while (texts.nextNode() && !texts.currentNode.data.includes(words));
    const start = texts.currentNode.data.indexOf(words);
    ink.setStart(texts.currentNode, start);
    ink.setEnd(texts.currentNode, start + words.length);
    const box = ink.getBoundingClientRect();
    return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""


@pytest.fixture(scope="module")
def bots(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots")
    for name, parts in BOTS.items():
        (folder / f"{name}.py").write_text(BOT % parts)
    return folder


@pytest.fixture(scope="module")
def room(bots):
    rules = (
        "--rule=undertrick=2",
        "--rule=all_pass=last_trick",
        "--limit=restarts=0",
        "--limit=bank_seconds=60",
    )
    with serving("sit", *sorted(bots.glob("*.py")), *rules) as served:
        yield served


def sit_with(page, room, *names):
    page.goto(room.url)
    for place, name in zip(("First", "Second", "Third"), (*names, "quiet", "quiet", "quiet"), strict=False):
        page.get_by_label(f"{place} opponent").select_option(name)
    page.get_by_role("button", name="Cut for seats and deal").dblclick()
    page.wait_for_selector(".offer")


def play_until(page, cards_left):
    while page.wait_for_selector(CHOICES) and not page.locator(".verdict").count():
        if len(hand_on(page)) == cards_left:
            return
        page.locator(".offer, .fan button:enabled").first.press("Enter")


def leave(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Leave the table").click()
    expect(page.get_by_role("heading", name="Take a seat")).to_be_visible()


def send_each_post_twice(page):
    """As a browser does when an answer is lost. The list that it gives grows by both answers to each."""
    answers = []

    def send_twice(route):
        if route.request.method != "POST":
            return route.continue_()
        lost, kept = route.fetch(), route.fetch()
        answers.append([(answer.status, answer.json()) for answer in (lost, kept)])
        return route.fulfill(response=kept)

    page.route(re.compile("/api/tables"), send_twice)
    return answers


def test_a_seat_or_a_move_that_is_asked_for_twice_is_answered_twice_alike(page, room):
    answers = send_each_post_twice(page)
    sit_with(page, room)
    play_until(page, 11)
    expect(page.locator("#trouble")).to_be_empty()
    assert [first[0] for first, _ in answers] == [201, 200, 200, 200]
    for first, second in answers:
        assert first == second
    leave(page)


def test_a_repeat_may_come_before_the_first_answer_and_no_other_late_move_is_taken(room):
    def twice_at_once(path, body, **headers):
        with ThreadPoolExecutor() as threads:
            first, second = threads.map(lambda _: room.ask(path, body=body, **headers), range(2))
        assert first == second
        return first.json

    table = twice_at_once("api/tables", {"bots": ["quiet"] * 3}, **{"Idempotency-Key": "k" * 16})
    path, call = f"api/tables/{table['id']}", {"move": "pass", "turn": table["scenes"][-1]["number"]}
    (turn,) = twice_at_once(path, call)["scenes"]
    assert room.ask(path, body=call | {"move": "solo"}).status == 409
    twice_at_once(path, {"move": turn["legal"][0], "turn": turn["number"]})
    assert room.ask(path, body=call).status == 409
    assert len(room.ask(path).json["scenes"][-1]["hand"]) == 12
    assert room.ask("api/tables", body={}, **{"Idempotency-Key": "1"}).status == 400
    assert leave_by_route(room, path) == 204


def test_the_lobby_remembers_the_opponents(page, room):
    def chosen():
        expect(page.get_by_role("heading", name="Take a seat")).to_be_visible()
        return [menu.input_value() for menu in page.locator("#lobby select").all()]

    sit_with(page, room, "slow", "quiet", "proposer")
    leave(page)
    assert chosen() == ["slow", "quiet", "proposer"]
    page.reload()
    assert chosen() == ["slow", "quiet", "proposer"]


def test_look_back_shows_the_table_and_has_a_way_back_to_the_result(page, room):
    page.set_viewport_size({"width": 390, "height": 720})
    sit_with(page, room, "dying")
    play_until(page, 0)
    verdict = page.locator(".verdict h2").inner_text()
    for _ in range(2):
        page.get_by_role("button", name="Look back").press("Enter")
        for part in (".card-table", ".transport"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        page.get_by_role("button", name="Back to the result").press("Space", timeout=5_000)
        expect(page.locator(".verdict h2")).to_have_text(verdict)
        expect(page.locator(".verdict")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Next game").press("Enter")
    expect(page.locator("[data-move=pass]")).to_be_visible()
    leave(page)


def test_a_traceback_is_in_view_when_the_game_ends(page, room):
    sit_with(page, room, "quiet", "quiet", "broken")
    play_until(page, 0)
    for width, height in [(390, 720), (1280, 720)]:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        page.reload()
        expect(page.locator(".verdict")).to_be_in_viewport(ratio=0.99)
        assert page.locator(".report", has_text="broken").locator("pre").evaluate(IS_IN_SIGHT, "KeyError")
    leave(page)


def test_a_new_tab_rejoins_and_a_stale_one_catches_up_without_moving(page, room):
    sit_with(page, room)
    play_until(page, 12)
    other = page.context.new_page()
    other.goto(room.url)
    other.wait_for_selector(".fan button:enabled")
    assert hand_on(other) == hand_on(page)
    play_until(other, 10)
    page.locator(".fan button:enabled").last.dispatch_event("click")
    expect(page.get_by_role("alert")).to_contain_text("this move was not made")
    assert hand_on(page) == hand_on(other)
    assert page.locator(".middle").inner_html() == other.locator(".middle").inner_html()
    play_until(page, 9)
    other.evaluate("dispatchEvent(new Event('focus'))")
    expect(other.locator(".mine [data-card]")).to_have_count(9)
    leave(page)
    other.evaluate("dispatchEvent(new Event('focus'))")
    expect(other.get_by_role("alert")).to_contain_text("because you left it")
    excuse(page, 409)


def test_a_reload_while_the_bots_finish_keeps_the_settlement(page, room):
    sit_with(page, room, "slow", "slow", "slow")
    expect(page.locator(".offers")).to_contain_text("whoever takes the last trick pays 6d")
    # He must play before some bot in the last trick, and he cannot arrange that in every game.
    for _ in range(20):
        play_until(page, 1)
        is_last = page.locator(".middle [data-card]").count() == 3
        expect(page.locator(".sheets")).to_contain_text("whoever takes the last trick pays")
        page.locator(".fan button:enabled").press("Enter")
        if not is_last:
            break
        page.get_by_role("button", name="Next game").press("Enter")
    expect(page.locator(".commentary")).to_contain_text("is thinking")
    page.reload()
    expect(page.locator(".verdict h2")).to_contain_text("You ", timeout=20_000)
    page.get_by_role("button", name="Next game").click()
    page.reload()
    expect(page.locator("[data-move=pass]")).to_be_visible()
    leave(page)


def test_an_ending_is_not_handed_to_a_dead_request(room):
    table = room.ask("api/tables", body={"bots": ["slow"] * 3}).json
    path, turn = f"api/tables/{table['id']}", table["scenes"][-1]
    while len(turn["hand"]) > 1 or len(turn["trick"]) == 3:
        turn = room.ask(path, body={"move": turn["legal"][0]}).json["scenes"][-1]
    with closing(http.client.HTTPConnection(urlsplit(room.url).netloc)) as dead:
        dead.request(
            "POST", f"/{path}", json.dumps({"move": turn["legal"][0]}), {"Content-Type": "application/json"}
        )
        time.sleep(0.5)
    assert [scene["kind"] for scene in room.ask(path).json["scenes"]] == ["end", "turn"]
    assert room.ask(path, body={"move": "pass", "turn": turn["number"]}).status == 409


def test_a_double_click_does_one_thing(page, room):
    moves, dialogs = [], []
    page.on("request", lambda request: request.method != "GET" and moves.append(request.post_data_json))
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    sit_with(page, room)
    solo = page.locator("[data-move=solo]")
    expect(solo).to_contain_text("Each trick short costs 6d more.")
    solo.dblclick(delay=150)
    card = page.locator(".fan button:enabled").last
    card.dblclick(delay=150, position=showing_part(card))
    page.wait_for_selector(".fan button:enabled")
    assert (len(moves), dialogs, len(hand_on(page))) == (3, [], 12)
    page.get_by_role("button", name="Leave the table").click()
    assert dialogs == ["Leave the table? This game will not be finished."]
    play_until(page, 0)
    made = len(moves)
    page.get_by_role("button", name="Next game").dblclick(delay=150)
    expect(page.locator("[data-move=pass]")).to_be_visible()
    assert len(moves) == made


def test_an_author_sees_why_his_bot_failed_and_his_edit_plays_at_the_next_table(page, room, bots):
    sit_with(page, room, "broken", "dying")
    play_until(page, 0)
    broken = page.locator(".report", has_text="broken")
    for text in ("Traceback", "KeyError: 'oops'", "line 11"):
        expect(broken.locator("pre")).to_contain_text(text)
    expect(page.locator(".report", has_text="dying")).to_contain_text("no restarts left")
    expect(page.locator(".report", has_text="quiet")).to_contain_text("my note")
    (bots / "broken.py").write_text("import mistyped")
    leave(page)
    page.get_by_label("First opponent").select_option("broken")
    page.get_by_role("button", name="Cut for seats and deal").click()
    expect(page.get_by_role("alert")).to_contain_text("No module named 'mistyped'")
    excuse(page, 503)


def test_a_newcomer_is_told_of_proposals_and_can_read_the_rules(page, room):
    sit_with(page, room, "proposer", "proposer", "proposer")
    heard = ""
    for _ in range(4):  # he is in each place once
        while page.wait_for_selector(CHOICES) and page.locator(".offer").count():
            heard += page.inner_text(".commentary")
            is_second = page.locator(".spoken").all_inner_texts() == ["pass"]
            page.locator("[data-move=propose]" if is_second else "[data-move=pass]").press("Enter")
        play_until(page, 0)
        expect(page.locator(".verdict")).to_contain_text("Nobody accepted the proposal")
        page.get_by_role("button", name="Next game").press("Enter")
    assert "As eldest, you have a second chance" in heard
    assert "Nobody accepted your proposal" in heard
    page.goto(room.url + page.get_by_role("link", name="The rules", exact=True).get_attribute("href"))
    expect(page.locator("#stakes")).to_contain_text("Each undertrick2d")


def test_a_phone_held_sideways_shows_the_trick_the_hand_and_the_prompt(page, room):
    sit_with(page, room)
    for cards, (width, height) in enumerate([(844, 390), (667, 375), (915, 412), (568, 320)]):
        page.set_viewport_size({"width": width, "height": height})
        play_until(page, 12 - cards)
        for part in (".middle", ".mine", ".commentary"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.98)
    leave(page)


def test_a_settlement_with_a_penalty_breaks_no_name_on_a_phone(page, room):
    page.set_viewport_size({"width": 320, "height": 600})
    sit_with(page, room, "dying", "proposer")
    play_until(page, 0)
    expect(page.locator(".of-scores")).to_contain_text("Penalty")
    assert page.evaluate(SPOILED, ".of-scores tbody th, .plate .player") == []
    leave(page)
