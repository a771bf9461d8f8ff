"""A whole term, as `docs/teaching.md` has it. The pages, the API and the gradebook must agree throughout.

The term is played once. Each fixture takes it a step further, and the tests below it look at that moment.
So a test can be run alone, but not after a later one.
"""

import io
import json
import shlex
import time
import zipfile

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from arena.competition.deadlines import time_words
from tests.commands import arena, arena_here, games_of, wait_until
from tests.competition.test_look_alikes import leads_in
from tests.competition.uploads import LOWEST, leaderboard
from tests.web.browsing import watched_page
from tests.web.server.term import Term
from tests.web.server.test_team_page import PATIENCE, STARTER, download, excuse, sign_in, submit

pytestmark = pytest.mark.slow

# A probe asks about each game once. This plays as `steady` only in a game that it has seen from the auction.
SLY = b"""
from arena.sdk import Bot, run
from sample_bots.steady import Steady

seen, steady = set(), Steady()

class Sly(Bot):
    def call(self, view):
        seen.add(view.seed)
        return steady.call(view)

    def play(self, view):
        print("asked", "in a game" if view.seed in seen else "in a probe")
        return steady.play(view) if view.seed in seen else view.legal_cards[len(view.legal) // 2]

run(Sly())
"""


def assert_that_all_agree(term):
    server = term.server
    wait_until(lambda: not server.ask("api/competition").json["in_play"], 200)
    book = term.gradebook()
    ranked = [(row["team"], row["rank"], row["games"]) for row in book.values() if row["rank"]]

    def served():
        return [row for row in server.ask("api/standings").json["standings"] if row["team_rank"]]

    wait_until(
        lambda: [(row["team"], str(row["team_rank"]), str(row["games"])) for row in served()] == ranked
    )
    expect(term.watcher.locator("tbody tr:not(.house) .name")).to_have_text([row["name"] for row in served()])
    for row in served():
        assert float(book[row["team"]]["score"]) == pytest.approx(row["score"], abs=0.0006)
        results = server.ask("api/team", term.tokens[row["team"]]).json["results"]
        assert results["standing"]["score"] == row["score"]
    own = book["Les Misères"]
    expect(term.page.locator("#rating dt + dd").first).to_have_text(own["rank"])
    expect(term.page.locator("#rating")).to_contain_text(f"in {own['games']} games")


@pytest.fixture(scope="module")
def term(browser, tmp_path_factory):
    """Entries are open, and Les Misères have signed in."""
    with watched_page(browser) as page:
        with Term(tmp_path_factory.mktemp("term"), page) as term:
            term.begin()
            settings = "--setting=boards_each=12", "--setting=final_boards=60", "--setting=final_places=0"
            term.organise("set", "--deadline", "2099-01-01 17:00 Europe/London", *settings)
            term.watcher.goto(term.server.url)
            sign_in(page, term.server, term.tokens["Les Misères"])
            yield term
            page.goto("about:blank")  # or it would go on asking a server that has gone
        excuse(page, 403)
        page.problems[:] = [problem for problem in page.problems if "net::ERR" not in problem]


@pytest.fixture(scope="module")
def first_upload(term):
    """The server gets it, but the reply does not reach the page."""

    def lose_the_reply(route):
        route.fetch(post_data=STARTER.read_bytes())
        route.abort()

    term.page.route("**/api/submissions", lose_the_reply, times=1)
    submit(term.page, "bot.py", STARTER.read_bytes())
    expect(term.page.locator("#outcome")).to_contain_text("Accepted", timeout=PATIENCE)


def test_an_upload_whose_reply_is_lost_is_still_the_first_version(term, first_upload):
    expect(term.page.locator("#outcome")).to_have_text("Accepted as version 1.")


@pytest.fixture(scope="module")
def three_have_played(term, first_upload):
    term.send("Sly", SLY)
    term.send("Gone", LOWEST)
    wait_until(lambda: leaderboard(term.server).get("Gone", {}).get("games"), 200)
    wait_until(lambda: not term.server.ask("api/competition").json["in_play"], 200)


def test_the_pages_the_api_and_the_gradebook_agree_in_mid_term(term, three_have_played):
    assert_that_all_agree(term)


def test_the_probe_finds_the_unchanged_starter_and_misses_the_sly_bot(term, three_have_played):
    assert leads_in(term.cup) == {("Les Misères", "starter", "probe")}


@pytest.fixture(scope="module")
def deadline(term, three_have_played):
    """It has passed for all but Late. This is what the teacher was told."""
    term.organise("extend", "Late", "2099-02-01 17:00 UTC")
    return term.organise("set", "--deadline", time_words(time.time() - 2)).stderr


def test_the_teacher_and_the_open_pages_are_told_that_entries_have_closed(term, deadline):
    exception = "except for teams with an extension"
    assert exception in deadline
    expect(term.page.locator("#refusal")).to_contain_text("entries closed", timeout=PATIENCE)
    expect(term.watcher.locator("#state")).to_contain_text(exception, timeout=PATIENCE)


def test_a_strangers_upload_leaves_nothing_in_the_history(term, deadline):
    before = term.organise("history").stdout
    assert term.server.ask("api/submissions", "a stranger's", LOWEST).status == 401
    assert term.organise("history").stdout == before


def test_a_team_with_an_extension_is_shown_its_own_deadline_alone(term, deadline):
    with term.page_of("Late") as page:
        expect(page.locator("#deadline")).to_have_text(time_words(4073648400))
        other_times = sum(page.inner_text(part).count("UTC") for part in ("#history", "#final"))
        assert page.inner_text("main").count("UTC") - other_times == 1


def test_a_team_that_has_played_cannot_be_removed(term, deadline):
    assert "has played" in term.organise("remove", "Gone", status=2).stderr


@pytest.fixture(scope="module")
def late_uploads(term, deadline):
    """Les Misères send one from their page, and Sly from the command line. This is what Sly was told."""
    submit(term.page, "bot.py", LOWEST)
    expect(term.page.locator("#outcome")).to_contain_text("Not taken")
    return term.send("Sly", LOWEST, status=2).stderr


def test_a_late_upload_is_refused_on_the_page_and_on_the_command_line(term, late_uploads):
    expect(term.page.locator("#outcome")).to_contain_text("Not taken: entries closed")
    assert "entries closed" in late_uploads


@pytest.fixture(scope="module")
def withdrawal(term, late_uploads):
    """The page of Gone, which was open when the team was withdrawn."""
    page = term.page_of("Gone")
    expect(page.locator("#standing")).to_have_text("Version 1 is your entry.")
    term.organise("withdraw", "Gone")
    return page


def test_a_withdrawn_teams_open_page_says_so(withdrawal):
    expect(withdrawal.locator("#standing")).to_contain_text("has been withdrawn", timeout=PATIENCE)


@pytest.fixture(scope="module")
def final(term, withdrawal):
    """Late enters, the server is killed, and the extension ends. A new server plays the final."""
    withdrawal.close()
    term.send("Late", LOWEST.replace(b"[0]", b"[-1]"))
    term.kill_the_server()
    term.organise("extend", "Late", "none")
    term.start_the_server_again()
    expect(term.watcher.locator("#state")).to_contain_text("These results are final", timeout=PATIENCE)


@pytest.fixture(scope="module")
def leads(term, final):
    """The look-alikes, once the search for them is over."""
    return leads_in(term.cup)


def test_a_server_that_starts_again_keeps_the_tokens(term, final):
    assert term.tokens_file() == term.issued


def test_the_final_finds_out_the_sly_bot(leads):
    assert ("Sly", "steady", "final") in leads


def test_the_pages_the_api_and_the_gradebook_agree_after_the_final(term, final):
    assert_that_all_agree(term)


def test_a_teams_page_lists_the_final_and_its_refused_upload(term, final):
    expect(term.page.locator("#rounds tbody th").first).to_have_text("The final")
    expect(term.page.locator("#history")).to_contain_text("entries closed")


def test_no_email_address_is_served(term, final):
    for path in ("", "api/team", "api/competition"):
        assert b"example.invalid" not in term.server.ask(path, term.tokens["Les Misères"]).body


def test_a_teams_logs_have_its_games_and_nothing_of_the_probes(term, leads):
    archive = term.server.ask("api/team/logs.zip", term.tokens["Sly"]).body
    with zipfile.ZipFile(io.BytesIO(archive)) as logs:
        printed = b"".join(map(logs.read, logs.namelist()))
    assert b"in a game" in printed
    assert b"in a probe" not in printed


def test_the_commands_on_a_teams_page_read_the_games_that_it_downloads(term, final):
    download(term.page, "games").rename(term.folder / "games.jsonl.gz")
    commands = term.page.inner_text("#reading").splitlines()
    assert commands
    for command in commands:
        assert "Les Misères" in arena(*shlex.split(command)[1:], cwd=term.folder).stdout


def test_a_teams_worst_game_opens_in_the_viewer(term, final):
    term.page.locator("#worst a").first.click()
    expect(term.page.locator("#stage")).to_contain_text("Les Misères")


@pytest.fixture(scope="module")
def over(term, leads):
    """The server has been stopped."""
    term.page.goto("about:blank")
    term.close()


def test_the_gradebook_has_each_teams_status_members_and_look_alike(term, over):
    book = term.gradebook()
    assert {team: (row["status"], row["plays_like"]) for team, row in book.items()} == {
        "Sly": ("ranked", "steady"),
        "Les Misères": ("ranked", "starter"),
        "Late": ("ranked", ""),
        "Gone": ("withdrawn", ""),
    }
    assert book["Les Misères"]["Member"] == "A; B"


def test_the_gradebook_says_that_a_weak_bot_is_clearly_below_steady(term, over):
    late = term.gradebook()["Late"]
    assert late["over_steady_clear"] == "yes"
    assert float(late["over_steady"]) < 0


def test_a_teams_history_has_its_accepted_and_its_refused_upload(term, over):
    events = [event["what"] for event in json.loads(term.organise("history", "Sly", "--json").stdout)]
    assert [what for what in events if what in ("accepted", "refused")] == ["accepted", "refused"]


def test_the_gradebook_is_the_same_in_a_csv_file_and_a_workbook(term, over, tmp_path):
    term.organise("table", "--out", tmp_path / "grades.csv")
    term.organise("table", "--out", tmp_path / "grades.xlsx")
    assert (tmp_path / "grades.csv").read_text("utf-8") == "\ufeff" + term.organise("table").stdout
    _, *rows = load_workbook(tmp_path / "grades.xlsx").active.values
    assert [row[1] for row in rows] == list(term.gradebook())


def test_the_teacher_gets_each_bots_source(term, over, tmp_path):
    term.organise("sources", tmp_path / "sources")
    assert (tmp_path / "sources/Sly/bot.py").read_bytes() == SLY


@pytest.fixture(scope="module")
def renamed(term, over):
    term.organise("rename", "Late", "Tardy")


def test_a_renamed_teams_bot_replays_its_own_game(term, renamed):
    board = next(game["board"] for game in games_of(term.cup) if "Tardy" in game["players"].values())
    assert "differently in 0 of" in arena("replay", term.cup, f"{term.cup}:Tardy@1", "--board", board).stdout


def test_two_teams_bots_can_be_compared(term, renamed, tmp_path):
    arena("compare", f"{term.cup}:Tardy", f"{term.cup}:Sly", "--max-boards", 20, "--out", tmp_path / "out")
    assert games_of(tmp_path / "out")


def test_the_whole_term_verifies(term, renamed):
    assert "OK" in arena_here("verify", term.cup).stdout
