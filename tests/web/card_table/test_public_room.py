"""The card table where the person is not the bots' author."""

import sys

import pytest
from playwright.sync_api import expect

from tests.web.serving import serving

pytestmark = pytest.mark.slow

PUBLIC_ROOM = [sys.executable, "-m", "tests.web.card_table.public_room"]
MARKER = "zebra"
BOT = """
import os, sys
from arena.sdk import Bot, Call, run

class Mine(Bot):
    def call(self, view):
        print("zebra")
        print("zebra", file=sys.stderr)
        view.note = "zebra"
        return Call.PASS

    def play(self, view):
        %s

    def game_over(self, view):
        raise ValueError("zebra")

run(Mine())
"""
MANIFEST = 'name = "zebra"\nrun = ["python", "zebra.py"]\n%s\n[params]\nzebra = "zebra"\n'
# Each is a manifest and a program.
PLAYERS = [
    (MANIFEST % "", BOT % 'raise ValueError("zebra")'),
    (MANIFEST % "", BOT % 'return "zebra"'),
    (MANIFEST % "", BOT % 'sys.exit("zebra")'),
]
NON_STARTERS = [
    (MANIFEST % "", "import zebra_crossing"),
    (MANIFEST % 'build = ["python", "zebra.py"]', 'raise SystemExit("zebra")'),
    (MANIFEST % 'build = ["zebra-compiler"]', ""),
    (MANIFEST % "zebra = 1", ""),
]


def test_nothing_that_a_team_wrote_reaches_the_person(tmp_path):
    folders = []
    for number, (manifest, program) in enumerate(PLAYERS + NON_STARTERS):
        folder = tmp_path / f"zebra-{number}"
        folder.mkdir()
        (folder / "bot.toml").write_text(manifest)
        (folder / "zebra.py").write_text(program)
        folders.append(folder)
    with serving(1, *folders, command=PUBLIC_ROOM) as room:

        def ask(path, body=None):
            reply = room.ask(path, body=body)
            assert MARKER not in reply.body.decode()
            return reply

        names = ask("api/tables").json["bots"]
        for name in names[len(PLAYERS) :]:
            refusal = ask("api/tables", {"bots": [name] * 3})
            assert (refusal.status, refusal.json["error"]) == (503, "one of those bots will not start.")
        table = ask("api/tables", {"bots": names[: len(PLAYERS)]}).json
        path, scenes = f"api/tables/{table['id']}", table["scenes"]
        while scenes[0]["kind"] == "turn":
            legal = scenes[0]["legal"]
            scenes = ask(path, {"move": "solo" if "solo" in legal else legal[0]}).json["scenes"]
        (game,) = scenes[0]["board"]["games"]
        assert [kind for _, _, kind, _ in game["remarks"]] == ["fault"] * 3
        for route in ("?after=0", "/activity"):
            assert ask(path + route).status == 200


def test_a_room_with_no_tables_says_so_and_invites_nobody(page):
    with serving(0, "steady", command=PUBLIC_ROOM) as room:
        page.goto(room.url)
        expect(page.get_by_role("alert")).to_contain_text("The organiser has closed the card table.")
        expect(page.locator("#lobby")).to_be_hidden()
        refusal = room.ask("api/tables", body={})
        assert (refusal.status, refusal.json["error"]) == (503, "the organiser has closed the card table.")
