"""The replay viewer, in a browser, from a file."""

import io
import json
import shutil

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from arena.records.record import GameRecord, Note
from arena.rules import Call, Game, HouseRules, Seat, deal_board
from arena.web.site.replay_data import board_data
from tests.commands import arena_here, games_of

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def site(finished, tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer") / "site"
    arena_here("publish", finished, "--out", folder)
    return folder


@pytest.fixture(scope="module")
def game(finished):
    """An exported solo."""
    return next(game for game in games_of(finished) if game["contract"] == "solo")


def visit(page, site, address):
    page.goto(f"{(site / 'replay.html').as_uri()}#{address}")
    page.wait_for_selector("#stage > *:not(noscript)")


def moment_of(game, move):
    return f"board={game['board']}&leg={game['leg']}&move={move}"


def cards_in(page, selector):
    return page.locator(f"{selector} [data-card]").evaluate_all("all => all.map(card => card.dataset.card)")


def hands_on(page):
    return {seat: set(cards_in(page, f"[data-seat={seat}]")) for seat in "NESW"}


def played_out(calls):
    """A game in which everybody plays his lowest legal card, and the views after each move."""
    game, calls, views = Game(deal_board("viewer", 5, HouseRules().dealing), HouseRules()), list(calls), []
    while not game.is_over:
        game.apply(calls.pop(0) if calls else game.view(game.turn).legal[0])
        views.append([game.view(seat) for seat in Seat])
    return GameRecord(game.finished(), 1, players=(MARKUP, "b", "c", "d")), views


def site_with(board, site, tmp_path):
    copy = shutil.copytree(site, tmp_path / "site")
    (copy / "boards" / "0.js").write_text(f"Replay.receive({json.dumps([board])});")
    return copy


def test_a_game_stepped_to_its_end_by_keyboard_agrees_with_the_export(page, site, game):
    visit(page, site, moment_of(game, 0))
    assert hands_on(page) == {seat: set(cards) for seat, cards in game["hands"].items()}
    for _ in game["calls"]:
        page.keyboard.press("ArrowRight")
    assert sorted(page.locator(".spoken").all_inner_texts()) == sorted(dict(game["calls"]).values())
    for played in range(52):
        page.keyboard.press("ArrowRight")
        assert cards_in(page, ".middle") == game["plays"][played & ~3 : played + 1]
    assert page.url.endswith(moment_of(game, len(game["calls"]) + 52))
    assert not any(hands_on(page).values())
    rows = [row.locator("td").all_inner_texts() for row in page.locator(".of-scores tbody tr").all()]
    settled = [(int(tricks), int(pence.replace("−", "-"))) for tricks, pence in rows]
    assert settled == [(game["tricks"][seat], game["scores"][seat]) for seat in "NESW"]


def test_a_link_opens_its_moment_and_the_address_follows_each_control(page, site, game):
    lead = len(game["calls"])
    visit(page, site, moment_of(game, lead + 6))
    assert cards_in(page, ".middle") == game["plays"][4:6]
    keys = [("ArrowDown", lead + 8), ("ArrowUp", lead + 4), ("ArrowLeft", lead + 3), ("End", lead + 52)]
    for key, move in [*keys, ("ArrowRight", lead + 52), ("Home", 0), ("ArrowLeft", 0)]:
        page.keyboard.press(key)
        assert page.url.endswith(moment_of(game, move))
    page.get_by_label("Next move").click()
    assert page.url.endswith(moment_of(game, 1))
    page.locator(".of-tricks tbody tr").last.locator(".led button").click()
    assert cards_in(page, ".middle") == [game["plays"][48]]
    page.get_by_label("Autoplay").click()
    page.wait_for_url(f"**/*move={lead + 52}")
    expect(page.get_by_label("Autoplay")).to_have_attribute("aria-pressed", "false")


def test_a_seat_sees_its_own_hand_and_the_turn_up_and_what_the_referee_showed_it(page, site, tmp_path):
    record, views = played_out([Call.OPEN_MISERE])
    assert (record.game.made, len(record.game.tricks)) == (False, 2)
    copy = site_with(board_data([record]), site, tmp_path)
    for seat in Seat:
        visit(page, copy, f"board=1&leg=0&move=0&seat={seat}")
        expect(page.locator(".place.near")).to_have_attribute("data-seat", str(seat))
        for view in (after[seat] for after in views):
            page.keyboard.press("ArrowRight")
            played = {str(card) for _, card in view.plays}
            visible = {str(card) for hand in (view.hand, *view.shown.values()) for card in hand}
            visible |= {str(view.turn_up)} - played if len(played) < 4 else set()
            assert set(cards_in(page, ".place")) == visible
            assert page.locator(".of-tricks .small-card").count() == len(played)
    page.get_by_label("Hands shown").select_option(label="All hands")
    assert len(cards_in(page, ".place")) == 52 - len(played)
    assert "seat=" not in page.url


def test_remarks_are_text_and_lead_to_their_moves(page, site, tmp_path):
    record, _ = played_out([Call.ABUNDANCE])
    board = board_data([record._replace(notes=(Note(Seat.EAST, 5, MARKUP),))])
    board["games"][0]["remarks"].append((57, 0, "review", "Of the whole game."))
    visit(page, site_with(board, site, tmp_path), "board=1&leg=0&move=5")
    expect(page.locator(".commentary")).to_have_text("East names spades.")
    page.locator(".remarks [data-kind=note]").click()
    assert cards_in(page, ".middle") == [str(record.game.plays[0][1])]
    expect(page.locator(".commentary")).to_contain_text(MARKUP)
    expect(page.locator("[data-seat=N] .player")).to_have_text(MARKUP)
    page.locator(".remarks [data-kind=review]").click()
    assert page.url.endswith("move=57")
    expect(page.locator(".commentary")).to_contain_text("Of the whole game.")
    page.get_by_label("Hands shown").select_option(label="As North saw it")
    expect(page.locator(".remarks [data-kind=note]")).to_have_count(0)


def test_a_comparison_has_eight_games_side_by_side(page, site, tmp_path):
    records = [played_out([call])[0]._replace(arm=arm) for arm, call in enumerate([Call.SOLO, Call.MISERE])]
    board = board_data([record._replace(leg=leg) for record in records for leg in range(4)])
    visit(page, site_with(board, site, tmp_path), "board=1")
    expect(page.locator(".leg")).to_have_count(8)
    page.get_by_label("Replay old bot, leg 2").click()
    expect(page.locator(".transport")).to_be_visible()
    page.keyboard.press("ArrowDown")
    assert page.url.endswith("#board=1&leg=2&move=4&arm=1")
    expect(page.locator(".sheets h2")).to_have_text("Misère by East")


def test_nothing_scrolls_sideways_on_a_phone(page, site, game):
    page.set_viewport_size({"width": 375, "height": 700})
    for address, part in [(f"board={game['board']}", ".leg >> nth=3"), (moment_of(game, 9), ".transport")]:
        visit(page, site, address)
        expect(page.locator(part)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_an_address_that_leads_nowhere_says_so(page, site):
    for address, message in [
        ("board=61", "Board 61 has not been played. The last is board 60."),
        ("board=ace", "There is no board “ace”. Boards are numbered from 1."),
        ("board=2&leg=7", "Board 2 has no leg 7."),
    ]:
        visit(page, site, address)
        expect(page.get_by_role("alert")).to_have_text(message)


def test_a_fault_is_the_bots_and_the_stand_ins_moves_are_marked(page, rough, tmp_path):
    arena_here("publish", rough, "--out", tmp_path)
    game = next(game for game in games_of(rough) if game["faults"])
    page.goto((tmp_path / "bots/1.html").as_uri())
    for words in ("#faults + p", "#faulted small >> nth=0"):
        expect(page.locator(words)).to_contain_text("tried an illegal move")
    page.locator("#faulted").get_by_role("link", name=f"Board {game['board']}, leg {game['leg']}").click()
    (fault,) = game["faults"]
    expect(page.locator(".commentary")).to_contain_text("'s stand-in plays the")
    expect(page.locator(".commentary")).to_contain_text(
        "bot faulted: it tried an illegal move, which was not played"
    )
    played = game["plays"][fault["move"] - len(game["calls"]) - ("abundance" in game["contract"]) :]
    assert page.locator("[data-stand-in]").count() == len(set(played) & set(game["hands"][fault["seat"]]))
    assert (
        page.locator("[data-stand-in][data-kind]").evaluate("e => getComputedStyle(e, '::after').content")
        == "none"
    )
    page.keyboard.press("End")
    expect(page.locator(".penalty")).to_contain_text(f"Its penalty of {-game['penalties'][fault['seat']]}d")


def test_replay_brings_the_table_into_view_on_a_phone(page, site, game):
    page.set_viewport_size({"width": 390, "height": 720})
    for link in ("[aria-label='Replay leg 2']", "[aria-label='Replay leg 3']", ".trick-strip a >> nth=-1"):
        visit(page, site, f"board={game['board']}")
        page.locator(link).click()
        for part in (".transport", ".card-table"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_legs_tab_keeps_the_chosen_seat(page, site):
    visit(page, site, "board=1&leg=0&move=0&seat=W")
    for leg, seat, choice in [(1, "W", None), (2, "E", "As East saw it")]:
        if choice:
            page.get_by_label("Hands shown").select_option(label=choice)
        page.get_by_role("link", name=f"Leg {leg}").click()
        expect(page.locator("#leg-tabs [aria-current]")).to_have_text(f"Leg {leg}")
        assert page.url.endswith(f"#board=1&leg={leg}&move=0&seat={seat}")
        assert len(cards_in(page, ".place")) <= 14  # his hand, and the turn-up


def test_a_focused_control_keeps_its_own_keys_and_the_viewer_has_the_rest(page, site, game):
    visit(page, site, moment_of(game, 6))
    for control, key, move, seat in [
        ("Hands shown", "ArrowDown", 6, "N"),
        ("Hands shown", "End", 6, "W"),
        ("Next move", "Space", 7, "W"),
        ("Next move", "ArrowLeft", 6, "W"),
        ("Moves made", "ArrowUp", 7, "W"),
        ("Four-colour pack", "ArrowRight", 8, "W"),
    ]:
        page.get_by_label(control).press(key)
        assert page.url.endswith(f"{moment_of(game, move)}&seat={seat}"), (control, key)
        expect(page.get_by_label("Autoplay")).to_have_attribute("aria-pressed", "false")
    # After a choice with the mouse, an arrow must not show him another seat's hand.
    page.get_by_label("Hands shown").focus()
    page.get_by_label("Hands shown").dispatch_event("pointerdown")
    page.get_by_label("Hands shown").select_option(label="As East saw it")
    page.keyboard.press("ArrowRight")
    assert page.url.endswith(f"{moment_of(game, 9)}&seat=E")


def test_space_plays_and_pauses_and_the_skip_link_keeps_the_moment(page, site, game):
    visit(page, site, moment_of(game, 6))
    for is_playing in ("true", "false"):
        page.keyboard.press("Space")
        expect(page.get_by_label("Autoplay")).to_have_attribute("aria-pressed", is_playing)
    address = page.url
    page.get_by_role("link", name="Skip to the content").press("Enter")
    assert (page.url, page.evaluate("document.activeElement.id")) == (address, "main")


def test_one_seats_view_is_the_same_however_the_game_goes_on(page, site, tmp_path):
    record, _ = played_out([Call.MISERE])
    board = board_data([record, record._replace(leg=1)])
    longer = board["games"][1]
    longer["winners"], longer["remarks"] = longer["winners"] + [0], [(9, 0, "review", "Later.")]
    unplayed = [next(card for card in hand.split() if card not in longer["plays"]) for hand in board["hands"]]
    longer["plays"] += " " + " ".join(unplayed)
    copy = site_with(board, site, tmp_path)
    for move in (1, 6):
        seen = set()
        for leg in (0, 1):
            visit(page, copy, f"board=1&leg={leg}&move={move}&seat=N")
            expect(page.locator("#leg-tabs [aria-current]")).to_have_text(f"Leg {leg}")
            seen.add(page.inner_html("#stage"))
        assert len(seen) == 1


def test_red_cards_still_to_come_can_be_read_in_the_dark(page, site, game):
    page.emulate_media(color_scheme="dark")
    visit(page, site, moment_of(game, 0))
    pixels = imread(io.BytesIO(page.locator(".ahead .of-H").first.screenshot()))[3:-3, 3:-3, :3]
    light = np.where(pixels < 0.04045, pixels / 12.92, ((pixels + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]
    assert (np.median(light) + 0.05) / (light.min() + 0.05) >= 4.5


def test_one_seat_sees_no_review_until_the_end_since_it_tells_the_result(page, site, tmp_path):
    record, _ = played_out([Call.SOLO])
    board = board_data([record._replace(notes=(Note(Seat.NORTH, 3, "Mine."),))])
    board["games"][0]["remarks"].append((3, 0, "review", "+54d instead of -24d."))
    visit(page, site_with(board, site, tmp_path), "board=1&leg=0&move=4&seat=N")
    expect(page.locator(".remarks")).to_contain_text("Mine.")
    assert page.locator("[data-kind=review]").count() == 0
    page.keyboard.press("End")
    expect(page.locator(".remarks")).to_contain_text("+54d instead of -24d.")
