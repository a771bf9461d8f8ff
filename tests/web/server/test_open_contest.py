"""An open contest in a browser. Once its server has started, nobody is at a shell."""

import pytest
from playwright.sync_api import expect

from tests.commands import arena_here
from tests.web.browsing import watched_page
from tests.web.server.test_team_page import PATIENCE, excuse, sign_in, submit
from tests.web.serving import serving

pytestmark = pytest.mark.slow

TEAM = "<img src=x onerror=alert(1)> & Co"
CONTACT = '"><script>alert(1)</script>@example.invalid'


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("contest") / "cup"
    arena_here("competition", "set", folder, "--setting=sign_up=approval", "--setting=boards_each=12")
    token = arena_here("competition", "moderator", folder, "Desk").stdout.strip()
    (folder / "pages").mkdir()
    (folder / "pages" / "terms.md").write_text("# Terms\n\nPlay fair.\n")
    with serving("serve", folder, "--workers", 1, "--trust-entrants") as server:
        yield server, token


@pytest.fixture
def desk(browser, contest):
    server, token = contest
    with watched_page(browser) as page:
        page.set_default_timeout(PATIENCE)
        page.set_viewport_size({"width": 375, "height": 700})
        page.goto(server.url + "moderate.html")
        page.get_by_label("token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("#name")).to_have_text("Signed in as Desk.", timeout=PATIENCE)
        yield page


def fill_in(page, name):
    page.get_by_label("Team name").fill(name)
    page.get_by_label("Contact").fill(CONTACT)
    page.get_by_role("button", name="Join").click()


def sign_up(server, name):
    return server.ask("api/teams", body={"name": name, "contact": "a@example.invalid"}).json["token"]


def press(desk, button, answer, typed=""):
    desk.once("dialog", lambda dialog: dialog.accept(typed))
    desk.get_by_role("button", name=button).click()
    expect(desk.locator("#answer")).to_contain_text(answer, timeout=PATIENCE)


def test_a_stranger_joins_is_approved_uploads_the_starter_and_is_ranked(page, desk, contest):
    server, _ = contest
    page.goto(server.url)
    page.get_by_role("link", name="New here?").click()
    with page.expect_download() as download:
        page.locator("a[href='downloads/bot.py']").first.click()
    starter = download.value.path().read_bytes()
    page.locator("a[href='join.html']").first.click()
    with page.expect_popup() as terms:
        page.get_by_role("link", name="the organiser’s terms").click()
    expect(terms.value.locator("main")).to_contain_text("Play fair.")
    terms.value.close()
    fill_in(page, "BoId")
    expect(page.get_by_role("alert")).to_contain_text("looks like the name of the house bot bold")
    excuse(page, 400)
    fill_in(page, TEAM)
    expect(page.locator("#welcome")).to_have_text(f"{TEAM} has signed up, and now waits for approval.")
    assert server.ask("api/team", page.inner_text("#new-token")).json["status"] == "waiting"
    page.get_by_role("link", name="Go on to your team’s page").click()
    expect(page.locator("#standing")).to_contain_text("waiting for approval")

    expect(desk.locator("#teams b")).to_have_text([TEAM], timeout=PATIENCE)
    expect(desk.locator("#teams")).to_contain_text(CONTACT)
    assert desk.evaluate("document.documentElement.scrollWidth") == 375
    desk.get_by_role("button", name="Approve").click()
    expect(desk.locator("#answer")).to_have_text(f"{TEAM} is approved.")

    expect(page.locator("#standing")).to_have_text("You have no entry yet.", timeout=PATIENCE)
    expect(page.locator("#history")).to_contain_text("by the moderator Desk")
    submit(page, "bot.py", starter)
    expect(page.locator("#outcome")).to_have_text("Accepted as version 1.", timeout=PATIENCE)
    expect(page.locator("#rating dd").first).to_have_text("1", timeout=PATIENCE)
    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator("#leaderboard")).to_contain_text(TEAM)


def test_a_moderator_turns_a_flood_away_and_spares_one_team(desk, contest):
    server, _ = contest
    flood = [sign_up(server, f"Flood {number}") for number in range(30)]
    spared = sign_up(server, "Spared")
    expect(desk.locator("#teams li")).to_have_count(31, timeout=PATIENCE)
    desk.get_by_label("Tick all").check()
    desk.get_by_label("Tick: Spared").uncheck()
    press(desk, "Turn away the ticked", "Turned away 30 teams.")
    expect(desk.locator("#teams b")).to_have_text(["Spared"])
    assert [server.ask("api/team", token).status for token in (flood[0], spared)] == [401, 200]


def test_a_moderator_looks_after_a_team_and_posts_a_notice(page, desk, contest):
    server, token = contest
    old_token = sign_up(server, "Rude")
    server.ask("api/moderator/approve", token, {"team": "Rude"})
    expect(desk.locator("#health")).to_contain_text("Disk left", timeout=PATIENCE)
    desk.get_by_label("Which teams").select_option("all")
    press(desk, "Rename: Rude", "Rude is now called Polite.", typed="Polite")
    press(desk, "New token: Polite", "Give this to Polite.")
    assert server.ask("api/team", old_token).status == 401
    sign_in(page, server, desk.inner_text("#new-token"))
    expect(page.locator("#history")).to_contain_text("replaced (by the moderator Desk)")
    press(desk, "Withdraw: Polite", "Polite is withdrawn.")
    expect(page.locator("#standing")).to_contain_text("withdrawn", timeout=PATIENCE)

    desk.get_by_label("A notice").fill("<b>Prizes</b> at six")
    desk.get_by_role("button", name="Announce").click()
    expect(desk.locator("#posted")).to_contain_text("<b>Prizes</b> at six")
    desk.get_by_role("button", name="Take down").click()
    expect(desk.locator("#posted li")).to_have_count(0)
