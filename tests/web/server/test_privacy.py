"""Nothing that a team sends reaches anyone else, by any route or in any published file."""

import gzip
import io
import re
import zipfile
from itertools import product

import pytest
import trio

from arena.competition.runner import CompetitionRunner
from arena.tournament.runner import Observer
from arena.web import public
from arena.web.server.app import CompetitionApp
from arena.workers.pools import Machines
from tests.commands import arena_here, wait_until
from tests.competition.cup import FUTURE, PAST, Cup
from tests.competition.uploads import checked, zipped
from tests.web.serving import serving

SOURCE = """
import os, sys
from arena.sdk import run
from sample_bots.novice import Novice

class Teller(Novice):
    def call(self, view):
        view.note = "zqxj_note"
        view.metrics["zqxj_metric"] = 1
        view.metrics["zqxj_infinite"] = float("inf")
        return super().call(view)

    def play(self, view):
        print("zqxj_output")
        print("zqxj_stderr", file=sys.stderr)
        if os.path.exists(SWITCH):
            raise RuntimeError("zqxj_error")
        return super().play(view)

run(Teller())
"""
MANIFEST = 'name = "zqxj_name"\nrun = ["python", "zqxj_file.py"]\n[params]\nzqxj_key = "zqxj_value"\n'
# What to try for each part of an address. A route with a new one fails the test until it is added here.
ADDRESS_PARTS = {
    "id": range(1, 7),
    "number": range(8),
    "table": ["provisional", "final", "final-1"],
    "page": ["nothing"],
    "picture": ["nothing.png"],
    "language": ["python"],
}


def routes_of(folder):
    async def build():
        async with trio.open_nursery() as nursery:
            runner = CompetitionRunner(folder, "off", Machines(), Observer(), runs_entries=True)
            return CompetitionApp(folder, "off", True, runner, nursery).routes

    return trio.run(build)


def unpacked(content):
    if content.startswith(b"\x1f\x8b"):
        return gzip.decompress(content)
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    return content


def markers_in(content):
    return {found.decode() for found in re.findall(rb"zqxj_[a-z]+", unpacked(content))}


def markers_served(server, routes, token):
    found = set()
    for route in routes:
        names = list(route.param_convertors)
        for values in product(*(ADDRESS_PARTS[name] for name in names)):
            path = route.path_format.format(**dict(zip(names, values, strict=True)))[1:]
            if "GET" in route.methods:
                found |= markers_in(server.ask(path, token).body)
            if "POST" in route.methods and not token:
                found |= markers_in(server.ask(path, None, {"bots": ["Owls"] * 3, "version": 1}).body)
    return found


def play_against(server, bot):
    """Returns all that the table said in one game."""
    reply = server.ask("api/tables", body={"bots": [bot] * 3})
    said, path = reply.body, f"api/tables/{reply.json['id']}"
    scenes = reply.json["scenes"]
    while all(scene["kind"] == "turn" for scene in scenes):
        reply = server.ask(path, body={"move": scenes[-1]["legal"][0]})
        said, scenes = said + reply.body, reply.json["scenes"]
    return said


@pytest.mark.slow
def test_a_marker_in_all_that_a_team_sends_is_seen_by_that_team_and_the_organiser_alone(tmp_path):
    folder, switch, roster = tmp_path / "cup", tmp_path / "switch", tmp_path / "teams.csv"
    roster.write_text("team,zqxj_heading\nOwls,zqxj_student\nRivals,x\n")
    tokens = dict(
        line.split(",") for line in arena_here("competition", "enrol", folder, roster).stdout.split()
    )
    settings = "--setting=boards_each=2", "--setting=final_boards=2", "--setting=table_bots=all"
    arena_here("competition", "set", folder, *settings, "--limit=disqualify_incidents=1000")
    routes = routes_of(folder)
    bot = zipped({"bot.toml": MANIFEST, "zqxj_file.py": f"SWITCH = {str(switch)!r}\n{SOURCE}"})

    with serving("serve", folder, "--workers", 1, "--trust-entrants", "--sandbox", "off") as server:
        server.ask(
            "api/submissions", tokens["Owls"], zipped({"zqxj_refused.txt": "", "bot.toml": "zqxj_bad = 1"})
        )
        server.ask("api/submissions", tokens["Owls"], bot)
        assert checked(server, tokens["Owls"])[0]["status"] == "accepted"
        wait_until(lambda: server.ask("api/competition").json["rounds_finished"], 120)
        switch.touch()
        for reopening in (("set", folder, "--deadline", PAST), ("final", folder, "--again")):
            arena_here("competition", *reopening)
            wait_until(lambda: server.ask("api/competition").json["is_final"], 120)
        wait_until(lambda: server.ask("api/standings/final-1").status == 200)
        wait_until(lambda: server.ask("api/standings").json["winners"])

        assert markers_in(play_against(server, "Owls")) == set()
        assert markers_served(server, routes, None) == set()
        assert markers_served(server, routes, tokens["Rivals"]) == set()
        sent = "note", "metric", "infinite", "output", "stderr", "error", "file", "key", "value", "bad"
        own = {f"zqxj_{what}" for what in sent}
        assert markers_served(server, routes, tokens["Owls"]) >= own
        assert server.ask("api/standings").json["params"] == {}

    arena_here("publish", folder)
    for file in filter(lambda path: path.is_file(), (folder / "site").rglob("*")):
        assert markers_in(file.read_bytes()) | markers_in(file.name.encode()) == set(), file
    assert "zqxj_metric" in arena_here("stats", folder).stdout
    assert "zqxj_value" in arena_here("standings", folder, "--json").stdout
    assert "zqxj_student" in arena_here("competition", "table", folder).stdout


def test_a_field_is_private_until_it_is_listed(tmp_path):
    standings = Cup(tmp_path, "Owls").standings().as_json()
    with_more = standings | {"new": 1, "standings": [row | {"new": 1} for row in standings["standings"]]}
    assert public.STANDINGS.of(with_more) == standings | {"params": {}}


@pytest.mark.slow
def test_a_new_competition_keeps_its_teams_bots_from_the_card_table(tmp_path):
    cup = Cup(tmp_path, "Owls")
    cup.do("set", "--deadline", FUTURE)
    with serving("serve", tmp_path, "--workers", 1, "--trust-entrants") as server:
        assert "Owls" not in server.ask("api/tables").json["bots"]
        assert server.ask("api/tables", body={"bots": ["Owls"] * 3}).status == 400
        cup.do("set", "--setting=table_bots=all")
        assert "Owls" in server.ask("api/tables").json["bots"]
