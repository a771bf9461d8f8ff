"""A person at a table of `arena sit`, in a browser and through its routes."""

import http.client
import json
import re
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.serving import serving

pytestmark = pytest.mark.slow

CHOICES = ".offer, .fan button:enabled, .verdict"


@pytest.fixture(scope="module")
def room():
    with serving("sit") as served:
        yield served


def leave(room, path):
    with closing(http.client.HTTPConnection(urlsplit(room.url).netloc)) as connection:
        connection.request("DELETE", f"/{path}")
        return connection.getresponse().status


@contextmanager
def seated(room):
    reply = room.ask("api/tables", body={"bots": ["steady", "novice", "steady"]})
    assert reply.status == 201, reply.body
    path = f"api/tables/{reply.json['id']}"
    yield path, reply.json["seat"], reply.json["scenes"]
    assert leave(room, path) == 204


def play_a_game(room, path, turn, call):
    """Makes this call if he can. Gives his turns, the ending, and the next game's first turn."""
    turns = []
    while turn["kind"] == "turn":
        turns.append(turn)
        move = call if call in turn["legal"] else turn["legal"][0]
        turn, *rest = room.ask(path, body={"move": move}).json["scenes"]
    return turns, turn, rest[0]


def cards_of(scene):
    return set(re.findall(r'"([SHDC][2-9TJQKA])"', json.dumps(scene)))


def hand_on(page):
    return page.locator(".mine [data-card]").evaluate_all("all => all.map(card => card.dataset.card)")


def showing_part(card):
    """Where to click. Cards lean and overlap, so the place depends on the deal."""
    return card.evaluate("""card => {
        card.scrollIntoView({block: "nearest"});
        const box = card.getBoundingClientRect(), y = box.height / 3;
        const xs = [...Array(Math.floor(box.width)).keys()].filter(
            x => card.contains(document.elementFromPoint(box.x + x, box.y + y)));
        return {x: xs[xs.length >> 1], y};
    }""")


def sit_down(page, room):
    page.goto(room.url)
    page.get_by_label("Third opponent").select_option("steady")
    page.get_by_role("button", name="Cut for seats and deal").click()


def test_a_person_plays_a_whole_game_on_a_phone_and_looks_back(page, room):
    page.set_viewport_size({"width": 375, "height": 700})
    sit_down(page, room)
    # The sample bots may outcall him, but hardly ever.
    while page.wait_for_selector(CHOICES) and not page.locator("[data-move=S]").count():
        wanted = page.locator("[data-move=abundance]")
        (wanted if wanted.count() else page.locator(".offers button, .fan button:enabled").first).press(
            "Enter"
        )
    page.locator("[data-move=H]").click()
    expect(page.locator(".sheets")).to_contain_text("You need 9 tricks.")
    played = []
    for trick in range(13):
        page.wait_for_selector(".fan button:enabled")
        expect(page.locator(".middle")).to_be_in_viewport(ratio=0.99)
        hand = hand_on(page)
        assert len(hand) == 13 - trick
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        if trick == 5:
            page.reload()
            page.wait_for_selector(".fan button:enabled")
            assert hand_on(page) == hand
            assert not page.locator(".small-card:not(.trump-marker *)").count(), "a turned trick is shown"
        if trick % 2:
            page.keyboard.press("ArrowLeft")
            played.append(page.locator(":focus").get_attribute("data-card"))
            page.keyboard.press("Enter")
        else:
            card = page.locator(".fan button:enabled").first
            played.append(card.get_attribute("data-card"))
            card.click(position=showing_part(card))
    verdict = page.locator(".verdict h2").inner_text()
    assert verdict in ("You win 54d.", "You pay 54d.")
    total = page.locator(".of-scores tr", has_text="You").locator("td").last.inner_text()
    page.reload()
    expect(page.locator(".verdict h2")).to_have_text(verdict)
    page.get_by_role("button", name="Look back").click()
    for card in played:
        while not page.locator(".middle .takes").count():
            page.keyboard.press("ArrowDown")
        expect(page.locator(".middle .near")).to_have_attribute("data-card", card)
        page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Next game").click()
    expect(page.locator("[data-move=pass]")).to_be_visible()
    expect(page.locator(".of-scores tr", has_text="You")).to_contain_text(total)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Leave the table").click()
    expect(page.get_by_role("heading", name="Take a seat")).to_be_visible()


@pytest.mark.parametrize("call", ["solo", "open_misere", "pass"])
def test_no_scene_gives_away_a_hidden_card_or_repeats_a_turned_trick(room, call):
    with seated(room) as (path, seat, (turn,)):
        for _ in range(3):
            turns, ending, turn = play_a_game(room, path, turn, call)
            board, told = ending["board"], []
            (game,) = board["games"]
            hands, plays = [set(hand.split()) for hand in board["hands"]], game["plays"].split()
            for scene in turns:
                news = [card for _, card in scene["plays"]]
                told += news
                allowed = hands[seat] - set(told) | set(news) | set(told[len(told) & ~3 :])
                if len(told) < 4:
                    allowed.add(board["turnUp"])
                elif game["contract"].startswith("open misère"):
                    allowed |= hands[game["declarers"][0]] - set(told)
                assert cards_of(scene) <= allowed
                assert set(scene["hand"]) == hands[seat] - set(told)
                assert sum(scene["held"]) == 52 - len(told)
            assert told + [card for _, card in ending["plays"]] == plays


def test_an_illegal_move_is_refused_and_is_no_fault(room):
    with seated(room) as (path, _, (turn,)):
        for move in (turn["hand"][0], "grand slam", 7, None, ["pass"]):
            refusal = room.ask(path, body={"move": move})
            assert refusal.status == 400
            assert "The legal ones are: pass" in refusal.json["error"]
        assert room.ask(path).json["scenes"] == [turn]
        while turn["phase"] != "play" or turn["legal"] == turn["hand"]:
            move = "solo" if "solo" in turn["legal"] else turn["legal"][0]
            turn = room.ask(path, body={"move": move}).json["scenes"][-1]
        revoke = next(card for card in turn["hand"] if card not in turn["legal"])
        assert room.ask(path, body={"move": revoke}).status == 400
        (game,) = play_a_game(room, path, turn, "pass")[1]["board"]["games"]
        assert (game["penalties"], game["remarks"]) == ([0, 0, 0, 0], [])


@pytest.mark.parametrize(
    ("path", "body", "status", "reason"),
    [
        ("api/tables", {"bots": ["steady"]}, 400, "a list of three names"),
        ("api/tables", {"bots": "abc"}, 400, "a list of three names"),
        ("api/tables", {"bots": ["stedy", "bold", "bold"]}, 400, "no bot 'stedy' here"),
        ("api/tables", {"bots": ["x" * 20_000] * 3}, 413, "too long"),
        ("api/tables", b"bots=steady", 415, "send JSON"),
        ("api/tables/nobodys", None, 404, "broken up"),
        ("api/tables/nobodys", {"move": "pass"}, 404, "broken up"),
    ],
)
def test_a_bad_request_is_refused_with_its_reason(room, path, body, status, reason):
    refusal = room.ask(path, body=body)
    assert refusal.status == status
    assert reason in refusal.json["error"]


def test_a_table_that_has_been_left_is_gone(room):
    with seated(room) as (path, _, _):
        assert room.ask(path).status == 200
    assert (room.ask(path).status, leave(room, path)) == (404, 404)
    assert "because you left it" in room.ask(path).json["error"]


def test_the_server_stops_when_told_although_somebody_is_seated():
    with serving("sit") as served:
        assert served.ask("api/tables", body={}).status == 201
    assert served.process.returncode == 130
