"""A final that is a gauntlet, in which no team can change another's grade."""

import gzip
import io
import json
import shlex
import zipfile

import pytest
from playwright.sync_api import expect

from arena.competition.teams.at_home import final_at_home
from arena.records.results_folder import FILE_NAME
from arena.records.store.teams import Teams
from arena.tournament.folder import write_log
from tests.commands import arena, arena_here, standings_of, wait_until
from tests.competition.cup import PAST, Cup, play_board
from tests.competition.uploads import LOWEST, checked
from tests.web.server.test_privacy import markers_in, markers_served, routes_of
from tests.web.server.test_team_page import sign_in
from tests.web.serving import enrol, serving

FIGURES = ("score", "low", "high", "games", "over_steady", "over_bold", "over_novice", "over_steady_clear")


@pytest.fixture
def cup(tmp_path):
    return Cup(tmp_path / "cup", "Owls", "weak", final_kind="gauntlet")


@pytest.fixture
def one_secret(monkeypatch):
    monkeypatch.setattr("arena.competition.play.rounds.new_secret", lambda: "the same in every class")


def at_home(cup, team):
    with cup.open() as store:
        return final_at_home(store, store.entrants()[Teams(store).named(team).entry])


def test_classmates_change_no_figure_of_a_grade(tmp_path, one_secret):
    grades = []
    for number, classmates in enumerate([(), ("weak 1", "weak 2", "Larks")]):
        cup = Cup(tmp_path / str(number), "weak", *classmates, final_kind="gauntlet")
        cup.play(is_the_final=True, crashing="Larks")
        grades.append({key: cup.grades()["weak"][key] for key in FIGURES})
    assert grades[0] == grades[1]
    assert grades[0]["games"] == "48"
    assert float(grades[0]["over_steady"]) < 0


def test_the_house_bots_take_the_chair_so_a_copy_of_one_has_no_margin_over_it(cup):
    cup.play(is_the_final=True)
    owls = cup.grades()["Owls"]
    assert (owls["over_steady"], owls["over_steady_clear"]) == ("0.0", "no")
    assert owls["against"] == "steady (house), bold (house) and novice (house)"
    arena_here("verify", cup.folder / FILE_NAME)


def test_it_is_level_unless_the_organiser_asks_for_places(cup):
    assert "has 80 boards for each, with everyone" in cup.do("set", "--setting=final_boards=80").stderr
    assert "final_places=3" in cup.do("set", "--setting=final_kind=round_robin").stdout
    said = cup.do("set", "--setting=final_kind=gauntlet", "--setting=final_places=1").stderr
    assert "up to 80 boards for each, to settle 1 place" in said


def test_a_staged_one_gives_a_command_for_the_boards_that_each_team_played(tmp_path, one_secret):
    cup = Cup(tmp_path, "Owls", "Larks", "weak", final_kind="gauntlet", final_boards=60, final_places=1)
    cup.play(is_the_final=True, crashing="weak")
    (command,) = at_home(cup, "Owls").commands
    assert "--boards 60 --first-board 1 --seed 'the same in every class'" in command
    assert at_home(cup, "weak") is None  # it was disqualified, and has no figure
    arena_here("verify", tmp_path / FILE_NAME)


def test_its_kind_cannot_change_once_it_has_begun(cup):
    cup.begin(is_the_final=True)
    assert "nor can its kind" in cup.do("set", "--setting=final_kind=round_robin", status=2).stderr
    assert at_home(cup, "Owls") is None


@pytest.mark.slow
def test_no_board_is_published_until_every_team_has_played_it(cup):
    cup.play()
    cup.begin(is_the_final=True)
    with cup.open() as store:
        final = store.rounds()[-1]
        board = final.first_board
        play_board(store, final, board, crashing="Owls")
        owls = store.entrants()[Teams(store).named("Owls").entry]
        write_log(store, owls, 1, 0, "in a round")
        write_log(store, owls, board, 1, "in the final")

    def seen(server):
        token = cup.tokens["Owls"]
        games = gzip.decompress(server.ask("api/team/games.jsonl.gz", token).body).splitlines()
        with zipfile.ZipFile(io.BytesIO(server.ask("api/team/logs.zip", token).body)) as logs:
            has_log = b"in the final" in map(logs.read, logs.namelist())
        arena_here("publish", cup.folder)
        published = gzip.decompress((cup.folder / "site/logs/games.jsonl.gz").read_bytes()).splitlines()
        return {
            "board": server.ask(f"api/boards/{board}").status == 200,
            "replay": f'"board":{board},' in server.ask("boards/0.js").body.decode().replace(" ", ""),
            "games": any(json.loads(game)["board"] == board for game in games),
            "log": has_log,
            "faults": bool(server.ask("api/team", token).json["results"]["faults"]),
            "archive": any(json.loads(game)["board"] == board for game in published),
        }

    with serving("serve", cup.folder, "--sandbox", "off") as server:
        assert not any(seen(server).values()), seen(server)
        assert server.ask("api/boards/1").status == 200
        assert server.ask("api/competition").json["in_play"]["played"] == 1
        logs = cup.folder / "site" / "logs"
        arena_here("verify", logs / "games.jsonl.gz", "--standings", logs / "standings.json")
        cup.finish()
        wait_until(lambda: server.ask("api/standings").json["winners"])
        assert all(seen(server).values()), seen(server)


@pytest.mark.slow
def test_the_command_on_a_teams_page_gives_the_gradebooks_figure(tmp_path, page):
    folder = tmp_path / "cup"
    token = enrol(folder, "Owls")["Owls"]
    terms = "--setting=final_kind=gauntlet", "--setting=boards_each=2", "--setting=final_boards=15"
    arena_here("competition", "set", folder, *terms, "--rule=solo_stake=9", "--limit=bank_seconds=20")
    with serving("serve", folder, "--workers", 1, "--trust-entrants") as server:
        page.goto(server.url)
        expect(page.locator("#final-rule")).to_contain_text("If it ends too close to call")
        server.ask("api/submissions", token, LOWEST)
        assert checked(server, token)[0]["status"] == "accepted"
        wait_until(lambda: server.ask("api/competition").json["rounds_finished"], 120, pause=0.3)
        arena_here("competition", "set", folder, "--deadline", PAST)
        sign_in(page, server, token)
        expect(page.locator("#at-home-commands")).to_contain_text("bank_seconds=20", timeout=200_000)
        expect(page.locator("#against")).to_contain_text("against steady (house), bold (house) and novice")
        command = shlex.split(page.locator("#at-home-commands").inner_text())
        page.close()  # or it would go on asking a server that has stopped

    (tmp_path / "mine.py").write_bytes(LOWEST)
    command[command.index("my-bot")] = "mine.py"
    arena(*command[1:], "--out", "home", cwd=tmp_path)
    home, grade = standings_of(tmp_path / "home")["mine"], standings_of(folder)["Owls"]
    assert [home[key] for key in FIGURES[:4]] == [grade[key] for key in FIGURES[:4]]
    assert str(round(home["score"], 3)) in arena_here("competition", "table", folder).stdout


COMPANION = """
from arena.sdk import run
from sample_bots.bold import Bold

class Private(Bold):  # zqxj_source
    def call(self, view):
        view.note = "zqxj_note"
        view.metrics["zqxj_metric"] = 1
        print("zqxj_output")
        return super().call(view)

run(Private())
"""


@pytest.mark.slow
def test_nothing_of_a_private_companion_reaches_a_route_a_table_or_an_archive(tmp_path):
    folder, companion = tmp_path / "cup", tmp_path / "zqxj_folder"
    companion.mkdir()
    (companion / "zqxj_file.py").write_text(COMPANION)
    (companion / "bot.toml").write_text(
        'name = "zqxj_name"\nrun = ["python", "zqxj_file.py"]\n[params]\nzqxj_key = "zqxj_value"\n'
    )
    token = enrol(folder, "Owls")["Owls"]
    terms = [f"--setting={each}" for each in ("boards_each=2", "final_boards=2", "table_bots=all")]
    field = "--field", companion, "novice", "--param", "zqxj_name.zqxj_key=zqxj_changed"
    assert "final_kind=gauntlet" in arena("competition", "set", folder, *field, status=2).stderr
    arena("competition", "set", folder, *field, *terms, "--setting=final_kind=gauntlet")

    with serving("serve", folder, "--workers", 1, "--trust-entrants") as server:
        server.ask("api/submissions", token, LOWEST)
        checked(server, token)
        arena_here("competition", "set", folder, "--deadline", PAST)
        wait_until(lambda: server.ask("api/standings").json["winners"], 200, pause=0.3)
        routes = routes_of(folder)
        assert markers_served(server, routes, None) | markers_served(server, routes, token) == set()
        assert not any("companion" in name for name in server.ask("api/tables").json["bots"])
        results = server.ask("api/team", token).json["results"]
    assert results["against"] == "companion 1 (house) and companion 2 (house)"
    assert results["at_home"]["commands"] == []
    assert "only the organiser can repeat" in results["at_home"]["words"]

    arena_here("publish", folder, "--notes")
    for file in filter(lambda path: path.is_file(), (folder / "site").rglob("*")):
        assert markers_in(file.read_bytes()) == set(), file
    logs = folder / "site" / "logs"
    arena_here("verify", logs / "games.jsonl.gz", "--standings", logs / "standings.json")
    assert markers_in(arena_here("export", folder).stdout.encode()) == {"zqxj_note", "zqxj_metric"}


@pytest.mark.slow
def test_a_companion_that_will_not_start_is_refused_at_once(cup, tmp_path):
    (tmp_path / "broken.py").write_text("raise SystemExit(3)")
    said = arena("competition", "set", cup.folder, "--field", tmp_path / "broken.py", status=2).stderr
    assert "broken" in said
    assert "Private companions" not in cup.do("set").stdout


def test_its_games_are_kept_out_of_the_tests_of_pairs(cup):
    cup.play()
    before = json.loads(arena_here("stats", cup.folder, "--json").stdout)["synergy"]
    cup.play(is_the_final=True)
    assert json.loads(arena_here("stats", cup.folder, "--json").stdout)["synergy"] == before
    assert "No pair is tested" in cup.do("final").stdout
