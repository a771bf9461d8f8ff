"""A teacher's server, with one team's page and the leaderboard open in a browser all term."""

import csv
from contextlib import ExitStack
from urllib.parse import urlsplit

from tests.commands import arena, arena_here
from tests.web.server.test_team_page import sign_in
from tests.web.serving import serving

ROSTER = (
    "Team,Member,Email\nLes Misères,A,a@example.invalid\n,B,b@example.invalid\nSly,C,\nLate,D,\nGone,E,\n"
)


class Term(ExitStack):
    def __init__(self, folder, page):
        super().__init__()
        self.folder = folder
        self.cup = folder / "cup"
        self.page = page
        self.watcher = self.new_page()

    def begin(self):
        (self.folder / "teams.csv").write_text(ROSTER, "cp1252")
        self._serve(port=0)
        self.issued = self.tokens_file()
        self.tokens = {row["team"]: row["token"] for row in csv.DictReader(self.issued.splitlines())}

    def kill_the_server(self):
        self.server.process.kill()
        self.server.process.wait()

    def start_the_server_again(self):
        self._serve(port=urlsplit(self.server.url).port)

    def _serve(self, port):
        files = "--roster", self.folder / "teams.csv", "--tokens", self.folder / "tokens.csv"
        server = serving("serve", self.cup, *files, "--workers", 1, "--trust-entrants", port=port)
        self.server = self.enter_context(server)

    def tokens_file(self):
        return (self.folder / "tokens.csv").read_text("utf-8-sig")

    def new_page(self):
        return self.enter_context(self.page.context.browser.new_page())

    def page_of(self, team):
        page = self.new_page()
        sign_in(page, self.server, self.tokens[team])
        return page

    def organise(self, command, *arguments, status=0):
        return arena_here("competition", command, self.cup, *arguments, status=status)

    def gradebook(self):
        return {row["team"]: row for row in csv.DictReader(self.organise("table").stdout.splitlines())}

    def send(self, team, source, status=0):
        bot = self.folder / "bot.py"
        bot.write_bytes(source)
        return arena("submit", bot, "--to", self.server.url, "--token", self.tokens[team], status=status)
