import gzip
import json
import zipfile

import pytest
from playwright.sync_api import expect

from arena.records.store import Store
from arena.records.store.tables import Absence
from tests.commands import ROOT, arena_here
from tests.web.serving import enrol, serving

pytestmark = pytest.mark.slow

TEAM = "<b>Aces</b> & Co"
STARTER = ROOT / "arena" / "starters" / "python" / "bot.py"
PATIENCE = 120_000


@pytest.fixture(scope="module")
def competition(tmp_path_factory):
    folder = tmp_path_factory.mktemp("competition") / "cup"
    tokens = enrol(folder, TEAM, "Deuces", "Treys")
    settings = "--setting", "boards_each=12", "--setting", "upload_mib=0.1"
    arena_here("competition", "set", folder, "--deadline", "2099-01-01", *settings)
    with serving("serve", folder, "--workers", 1, "--trust-entrants") as server:
        yield folder, server, tokens


def sign_in(page, server, token):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(server.url + "team.html")
    page.get_by_label("token").fill(token)
    page.keyboard.press("Enter")


def submit(page, name, content):
    expect(page.locator("#upload")).to_be_visible()
    page.set_input_files("#file", {"name": name, "mimeType": "application/octet-stream", "buffer": content})
    page.get_by_role("button", name="Submit").click()


def download(page, what):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {what}").click()
    return started.value.path()


def excuse(page, status):
    page.problems[:] = [problem for problem in page.problems if f"status of {status}" not in problem]


def test_an_upload_reaches_a_leaderboard_that_is_never_reloaded(page, competition):
    folder, server, tokens = competition
    watcher = page.context.browser.new_page()
    watcher.on("pageerror", lambda error: page.problems.append(str(error)))
    watcher.goto(server.url)
    expect(watcher.locator("#state")).to_contain_text("Play begins with the first entry")
    watcher.evaluate("window.sameVisit = true")
    watcher.get_by_role("link", name="steady (house)").focus()

    sign_in(page, server, tokens[TEAM])
    expect(page.locator("h1")).to_have_text(TEAM)
    expect(page.locator("#commands")).to_contain_text(f"arena submit BOT --to {server.url} --token")
    submit(page, "bot.py", STARTER.read_bytes())
    expect(page.locator("#outcome")).to_have_text("Accepted as version 1.", timeout=PATIENCE)
    expect(page.locator(".steps .ok").first).to_contain_text("Build")

    expect(watcher.locator("#state")).to_contain_text("Round 1 is over", timeout=PATIENCE)
    rows = server.ask("api/standings").json["standings"]
    assert watcher.locator("tbody .name").all_text_contents() == [row["name"] for row in rows]
    assert watcher.locator("td.games").all_text_contents() == ["48"] * 4
    assert "against the house bots" in watcher.inner_text("main")
    assert watcher.evaluate("[window.sameVisit, document.activeElement.text]") == [True, "steady (house)"]
    with watcher.expect_response(lambda response: response.status == 304):
        pass
    watcher.get_by_role("link", name=TEAM).click()
    expect(watcher.locator("h1")).to_have_text(TEAM)
    watcher.close()

    games = [json.loads(line) for line in gzip.decompress(download(page, "games").read_bytes()).splitlines()]
    assert len(games) == 48
    assert zipfile.is_zipfile(download(page, "logs"))

    with Store.open(folder, write=True) as store:
        store.record_absence(Absence(1, store.entrant_named(TEAM), "<i>it overslept</i>"))
    page.reload()
    expect(page.locator("#standing")).to_contain_text("Version 1 is your entry")
    expect(page.locator("#absences dd")).to_have_text("<i>it overslept</i>")


def test_a_refusal_gives_its_reason(page, competition):
    _, server, tokens = competition
    sign_in(page, server, tokens["Deuces"])
    submit(page, "large.zip", bytes(200_000))
    expect(page.locator("#outcome")).to_contain_text("over the limit of 0.1 MiB")
    submit(page, "essay.txt", b"On the misere")
    expect(page.locator("#outcome")).to_contain_text("the upload is not a .zip")
    submit(page, "bot.py", b"import arena.sdk\nraise SystemExit('<img src=x> lost my cards')\n")
    expect(page.locator("#outcome")).to_contain_text("Refused at “Start and handshake”", timeout=PATIENCE)
    expect(page.locator("#outcome")).to_contain_text("it exited with status 1")
    expect(page.locator("details[open] .failed pre")).to_contain_text("<img src=x> lost my cards")
    expect(page.locator("summary b")).to_have_text(["Refused", "Refused"])
    expect(page.locator("#history")).to_contain_text("over the limit of 0.1 MiB")
    expect(page.locator("#standing")).to_contain_text("no entry yet")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    excuse(page, 400)
    excuse(page, 413)


def test_a_wrong_token_is_refused_and_signing_out_forgets_a_good_one(page, competition):
    _, server, tokens = competition
    sign_in(page, server, "not-a-token")
    expect(page.get_by_role("alert")).to_have_text("That token is wrong, or has been revoked.")
    expect(page.locator("#upload")).to_be_hidden()
    sign_in(page, server, tokens["Treys"])
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("token")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0
    excuse(page, 401)


def test_a_team_chooses_an_earlier_version(page, competition):
    _, server, tokens = competition
    sign_in(page, server, tokens["Treys"])
    for version in (1, 2):
        submit(page, "bot.py", STARTER.read_bytes() + b"#" * version)
        expect(page.locator("#outcome")).to_have_text(f"Accepted as version {version}.", timeout=PATIENCE)
    page.get_by_label("The version that plays for you").select_option("1")
    page.get_by_role("button", name="Enter this version").click()
    expect(page.locator("#standing")).to_contain_text("Version 1 is your entry")
    assert server.ask("api/team", tokens["Treys"]).json["version"] == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_the_page_follows_a_disqualification_and_the_leaderboard_says_when_it_is_held(page, competition):
    folder, server, tokens = competition
    server.ask("api/submissions", tokens["Deuces"], STARTER.read_bytes())
    sign_in(page, server, tokens["Deuces"])
    expect(page.locator("#standing")).to_have_text("Version 1 is your entry.", timeout=PATIENCE)
    with Store.open(folder, write=True) as store:
        store.disqualify(store.entrant_named("Deuces"), "it revoked")
    expect(page.locator("#standing")).to_have_text("Version 1 is disqualified: it revoked.", timeout=PATIENCE)
    page.goto(server.url)
    page.locator("#leaderboard").select_text()
    arena_here("competition", "rename", folder, "Deuces", "Twos")
    expect(page.locator("#paused")).to_be_visible(timeout=PATIENCE)
    page.evaluate("getSelection().removeAllRanges()")
    expect(page.locator("#leaderboard")).to_contain_text("Twos", timeout=PATIENCE)
    expect(page.locator("#paused")).to_be_hidden()
