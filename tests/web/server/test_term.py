"""A whole term, as `docs/teaching.md` has it. The pages, the API and the gradebook must agree throughout."""

import csv
import io
import json
import shlex
import time
import zipfile

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from arena.competition.deadlines import time_words
from tests.commands import arena, games_of, wait_until
from tests.competition.test_look_alikes import leads_in
from tests.competition.uploads import LOWEST, leaderboard
from tests.web.server.test_team_page import PATIENCE, STARTER, download, excuse, sign_in, submit
from tests.web.serving import serving

pytestmark = pytest.mark.slow

ROSTER = (
    "Team,Member,Email\nLes Misères,A,a@example.invalid\n,B,b@example.invalid\nSly,C,\nLate,D,\nGone,E,\n"
)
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


def test_a_term_from_the_roster_to_the_grades(page, tmp_path):
    cup, watcher = tmp_path / "cup", page.context.browser.new_page()
    (tmp_path / "teams.csv").write_text(ROSTER, "cp1252")
    serve = "serve", cup, "--roster", tmp_path / "teams.csv", "--tokens", tmp_path / "tokens.csv"
    serve += "--workers", 1, "--trust-entrants"

    def organise(command, *arguments, status=0):
        return arena("competition", command, cup, *arguments, status=status)

    def send(team, source, status=0):
        (tmp_path / "bot.py").write_bytes(source)
        return arena(
            "submit", tmp_path / "bot.py", "--to", server.url, "--token", tokens[team], status=status
        )

    def all_agree():
        """Once play has paused. Returns the gradebook's rows."""
        wait_until(lambda: not server.ask("api/competition").json["in_play"], 200)
        book = {row["team"]: row for row in csv.DictReader(organise("table").stdout.splitlines())}
        ranked = [(row["team"], row["rank"], row["games"]) for row in book.values() if row["rank"]]

        def served():
            return [row for row in server.ask("api/standings").json["standings"] if row["team_rank"]]

        wait_until(
            lambda: [(row["team"], str(row["team_rank"]), str(row["games"])) for row in served()] == ranked
        )
        expect(watcher.locator("tbody tr:not(.house) .name")).to_have_text([row["name"] for row in served()])
        for row in served():
            assert float(book[row["team"]]["score"]) == pytest.approx(row["score"], abs=0.0006)
            assert (
                server.ask("api/team", tokens[row["team"]]).json["results"]["standing"]["score"]
                == row["score"]
            )
        own = book["Les Misères"]
        expect(page.locator("#rating dt + dd").first).to_have_text(own["rank"])
        expect(page.locator("#rating")).to_contain_text(f"in {own['games']} games")
        return book

    with serving(*serve) as server:
        issued = (tmp_path / "tokens.csv").read_text("utf-8-sig")
        tokens = {row["team"]: row["token"] for row in csv.DictReader(issued.splitlines())}
        settings = "--setting=boards_each=12", "--setting=final_boards=60", "--setting=final_places=0"
        organise("set", "--deadline", "2099-01-01 17:00 Europe/London", *settings)
        watcher.goto(server.url)
        sign_in(page, server, tokens["Les Misères"])

        def lose_the_reply(route):
            route.fetch(post_data=STARTER.read_bytes())
            route.abort()

        page.route("**/api/submissions", lose_the_reply, times=1)
        submit(page, "bot.py", STARTER.read_bytes())
        expect(page.locator("#outcome")).to_have_text("Accepted as version 1.", timeout=PATIENCE)
        send("Sly", SLY)
        send("Gone", LOWEST)
        wait_until(lambda: leaderboard(server).get("Gone", {}).get("games"), 200)
        all_agree()
        assert leads_in(cup) == {("Les Misères", "starter", "probe")}

        organise("extend", "Late", "2099-02-01 17:00 UTC")
        assert (
            "except for teams with an extension"
            in organise("set", "--deadline", time_words(time.time() - 2)).stderr
        )
        expect(page.locator("#refusal")).to_contain_text("entries closed", timeout=PATIENCE)
        expect(watcher.locator("#state")).to_contain_text(
            "except for teams with an extension", timeout=PATIENCE
        )
        submit(page, "bot.py", LOWEST)
        expect(page.locator("#outcome")).to_contain_text("Not taken: entries closed")
        assert "entries closed" in send("Sly", LOWEST, status=2).stderr
        before = organise("history").stdout
        assert server.ask("api/submissions", "a stranger's", LOWEST).status == 401
        assert organise("history").stdout == before

        late = page.context.browser.new_page()
        sign_in(late, server, tokens["Late"])
        expect(late.locator("#deadline")).to_have_text(time_words(4073648400))
        assert late.inner_text("main").count("UTC") - late.inner_text("#history").count("UTC") == 1
        sign_in(gone := page.context.browser.new_page(), server, tokens["Gone"])
        expect(gone.locator("#standing")).to_have_text("Version 1 is your entry.")
        assert "has played" in organise("remove", "Gone", status=2).stderr
        organise("withdraw", "Gone")
        expect(gone.locator("#standing")).to_contain_text("has been withdrawn", timeout=PATIENCE)
        gone.close()
        late.close()
        send("Late", LOWEST.replace(b"[0]", b"[-1]"))
        server.process.kill()
        server.process.wait()

    organise("extend", "Late", "none")
    with serving(*serve, port=server.url.split(":")[-1].strip("/")) as server:
        assert (tmp_path / "tokens.csv").read_text("utf-8-sig") == issued
        expect(watcher.locator("#state")).to_contain_text("These results are final", timeout=PATIENCE)
        assert ("Sly", "steady", "final") in leads_in(cup)
        book = all_agree()
        expect(page.locator("#rounds tbody th").first).to_have_text("The final")
        expect(page.locator("#history")).to_contain_text("entries closed")
        public = b"".join(
            server.ask(path, tokens["Les Misères"]).body for path in ("", "api/team", "api/competition")
        )
        assert b"example.invalid" not in public
        assert b"in a probe" not in _logs(server.ask("api/team/logs.zip", tokens["Sly"]).body)
        download(page, "games").rename(tmp_path / "games.jsonl.gz")
        for command in page.inner_text("#reading").splitlines():
            assert "Les Misères" in arena(*shlex.split(command)[1:], cwd=tmp_path).stdout
        page.locator("#worst a").first.click()
        expect(page.locator("#stage")).to_contain_text("Les Misères")
        watcher.close()

    assert {team: (row["status"], row["plays_like"]) for team, row in book.items()} == {
        "Sly": ("ranked", "steady"),
        "Les Misères": ("ranked", "starter"),
        "Late": ("ranked", ""),
        "Gone": ("withdrawn", ""),
    }
    assert (book["Les Misères"]["Member"], book["Late"]["over_steady_clear"]) == ("A; B", "yes")
    assert float(book["Late"]["over_steady"]) < 0
    uploads = [
        e
        for e in json.loads(organise("history", "Sly", "--json").stdout)
        if e["what"] in ("accepted", "refused")
    ]
    assert [entry["what"] for entry in uploads] == ["accepted", "refused"]
    organise("table", "--out", tmp_path / "grades.csv")
    organise("table", "--out", tmp_path / "grades.xlsx")
    assert (tmp_path / "grades.csv").read_text("utf-8") == "\ufeff" + organise("table").stdout
    assert [row[1] for row in load_workbook(tmp_path / "grades.xlsx").active.values][1:] == list(book)
    organise("sources", tmp_path / "sources")
    assert (tmp_path / "sources/Sly/bot.py").read_bytes() == SLY
    organise("rename", "Late", "Tardy")
    board = next(game["board"] for game in games_of(cup) if "Tardy" in game["players"].values())
    assert "differently in 0 of" in arena("replay", cup, f"{cup}:Tardy@1", "--board", board).stdout
    arena("compare", f"{cup}:Tardy", f"{cup}:Sly", "--max-boards", 20, "--out", tmp_path / "compared")
    arena("verify", cup)
    page.goto("about:blank")  # or it would go on asking a server that has gone
    excuse(page, 403)
    page.problems[:] = [problem for problem in page.problems if "net::ERR" not in problem]


def _logs(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as logs:
        printed = b"".join(map(logs.read, logs.namelist()))
    assert b"in a game" in printed
    return printed
