"""What the pages say through a final, an extension and a void, on a phone."""

import pytest
from playwright.sync_api import expect

from arena.records.store.tables import Absence
from tests.competition.cup import FUTURE, PAST, Cup
from tests.web.server.test_team_page import excuse, sign_in
from tests.web.serving import serving

pytestmark = pytest.mark.slow

expect.set_options(timeout=30_000)


@pytest.fixture
def cup(tmp_path):
    return Cup(tmp_path / "cup", "Owls", "weak", "Larks", final_boards=40, final_places=1)


@pytest.fixture
def server(cup):
    """It runs no entries, and so shows only what the test has played."""
    with serving("serve", cup.folder, "--sandbox", "off") as served:
        yield served


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_teams_page_says_what_has_become_of_the_final(page, cup, server):
    cup.do("withdraw", "Larks")
    cup.do("set", "--deadline", FUTURE)
    cup.play()
    sign_in(page, server, cup.tokens["Owls"])
    said = page.locator("#final")
    expect(said).to_contain_text("The final starts after 2999-01-02")
    cup.begin(is_the_final=True)
    expect(said).to_contain_text("The final is in play. Your team is in it")
    cup.finish(crashing="weak")
    expect(said).to_have_text("The final is over, and your team has won it.")
    expect(page.locator("#rating")).to_contain_text("Rank in the final")
    cup.do("withdraw", "Larks", "--undo")
    for team, why in (("weak", "its entry is disqualified"), ("Larks", "it was not entered when")):
        page.get_by_role("button", name="Sign out").click()
        sign_in(page, server, cup.tokens[team])
        expect(said).to_contain_text(f"was won by Owls. Your team is out of it: {why}")
    cup.do("extend", "Larks", FUTURE)
    expect(said).to_contain_text("The last final is void, since entries were reopened")
    expect(said).to_contain_text("The next final starts after 2999-01-02")
    assert fits_the_screen(page)


def test_the_leaderboard_uses_true_words_from_the_first_round_to_a_void_final(page, cup, server):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(server.url)
    state = page.locator("#state")
    cup.play()
    cup.do("extend", "Owls", FUTURE)
    cup.do("set", "--deadline", "2998-01-01")
    expect(state).to_contain_text("The last extension ends at 2999-01-02")
    cup.do("extend", "Owls", "none")
    expect(page.locator("#answer")).not_to_contain_text("is certain")

    cup.begin(is_the_final=True)
    expect(state).to_contain_text("Every entry is playing")
    expect(page.locator("#places")).to_have_count(0)
    with cup.open() as store:
        store.record_absence(Absence(2, store.entrant_named("Larks"), "withdrawn", is_replaced=True))
    cup.finish()
    expect(page.locator("#caveats")).to_contain_text("took the seats of bots that left")

    page.get_by_role("link", name="The provisional rounds").click()
    page.locator("#leaderboard").get_by_role("link", name="Owls").click()
    expect(page.locator("#rating div").first).to_contain_text("Rank in the final1of 2")

    cup.do("final", "--again")
    page.goto(server.url)
    expect(page.locator(".banner")).to_contain_text("The last final is void, since the organiser had it")
    cup.do("set", "--deadline", FUTURE)
    cup.play()
    expect(state).to_contain_text("Round 2 is over")
    expect(page.locator(".round h3").first).to_contain_text("Round 2")
    assert fits_the_screen(page)


def test_an_address_whose_table_has_gone_still_gives_a_page(page, cup, server):
    cup.play()
    cup.begin(is_the_final=True)
    cup.do("abandon")
    page.goto(server.url)
    expect(page.locator("#state")).to_contain_text("The final starts after")
    expect(page.locator("#news")).to_contain_text("abandoned")
    page.goto(server.url + "tables/provisional.html")
    expect(page.locator("#standings")).to_contain_text("Provisional standings")
    for address in ("tables/final-9.html", "bots/99.html", "no/such/page.html"):
        assert page.goto(server.url + address).status == 404
        page.get_by_role("link", name="See the present standings").click()
        expect(page.locator("#leaderboard")).to_be_visible()
    excuse(page, 404)


def test_a_survivor_is_told_from_a_winner_and_penalties_are_placed_rightly(page, cup, server):
    cup.do("withdraw", "weak")
    cup.play(is_the_final=True, crashing="Larks")
    page.goto(server.url)
    expect(page.locator("#answer")).to_have_text(
        "Owls comes first. It has no rival left: Larks is disqualified."
    )
    page.locator("#leaderboard").get_by_role("link", name="Larks").click()
    expect(page.locator("main")).to_contain_text("its best and worst boards count penalties")


def test_with_no_tables_nobody_is_invited_to_play(page, cup, server):
    page.goto(server.url)
    expect(page.locator("a[href='play.html']")).to_have_count(2)
    cup.do("set", "--setting=tables=0", "--deadline", PAST)
    expect(page.locator("#state")).to_contain_text("Entries have closed")
    page.reload()
    expect(page.locator("a[href='play.html']")).to_have_count(0)
