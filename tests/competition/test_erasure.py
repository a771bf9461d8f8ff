"""After `erase`, nothing of a team is left but its games."""

import io
import sys

import pytest

from arena.cache import cache_folder
from arena.records.store import Store
from arena.records.store.tables import Absence
from arena.records.store.teams import Teams
from arena.tournament.folder import write_log
from tests.commands import arena, arena_here, standings_of, wait_until
from tests.competition.cup import PAST, Cup, play_board
from tests.competition.uploads import LOWEST, checked, zipped
from tests.web.serving import serving

SOURCE = """
from arena.sdk import run
from sample_bots.novice import Novice

class Teller(Novice):  # qzx source
    def call(self, view):
        view.note = "qzx note"
        view.metrics["qzx_metric"] = 1
        print("qzx output")
        return super().call(view)

run(Teller())
"""
MANIFEST = """name = "qzx"
build = "echo qzx built > qzx.txt"
run = ["python", "qzx.py"]
[params]
qzx_key = "qzx value"
"""
SHARED = "a file that two teams sent"


def files_with(marker, *folders):
    paths = [path for folder in folders for path in folder.rglob("*")]
    return [
        path
        for path in paths
        if marker in path.name.lower() or (path.is_file() and marker.encode() in path.read_bytes().lower())
    ]


def figures(cup):
    return [(row.score, row.low, row.high, row.games, row.team_rank) for row in cup.standings().standings]


@pytest.mark.slow
def test_a_search_of_every_byte_finds_nothing_of_a_team_erased_under_a_running_server(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path / "cache"))
    folder, roster = tmp_path / "cup", tmp_path / "teams.csv"
    roster.write_text("team,student\nQzx first,qzx student\nLarks,another\n")
    printed = arena_here("competition", "enrol", folder, roster).stdout
    tokens = dict(line.split(",") for line in printed.splitlines())
    settings = "boards_each=2", "enough_boards=0", "pause_minutes=0"  # so that it is erased in mid-round
    arena_here("competition", "set", folder, *(f"--setting={each}" for each in settings))
    own = {"bot.toml": MANIFEST, "qzx.py": SOURCE, "shared.txt": SHARED}
    other = {"bot.toml": 'run = ["python", "bot.py"]', "bot.py": LOWEST, "shared.txt": SHARED}

    with serving("serve", folder, "--workers", 1, "--trust-entrants") as server:
        token = tokens["Qzx first"]
        server.ask("api/submissions", token, zipped({"bot.toml": "qzx_refused = 1"}))
        server.ask("api/submissions", token, zipped(own))
        server.ask("api/submissions", tokens["Larks"], zipped(other))
        its_hash = checked(server, token)[0]["content_hash"]
        wait_until(lambda: files_with("qzx output", folder / "logs"), 200, pause=0.3)
        arena_here("competition", "rename", folder, "Qzx first", "Qzx second")
        assert files_with("qzx built", cache_folder())

        said = arena("competition", "erase", folder, "qzx second", "--yes").stderr
        assert "Backups and published sites are not touched" in said
        assert server.ask("api/team", token).status == 401
        rounds = server.ask("api/competition").json["rounds_finished"]
        wait_until(lambda: server.ask("api/competition").json["rounds_finished"] > rounds + 1, 200, pause=0.3)
        assert b"qzx" not in server.ask("").body.lower()
    for marker in ("qzx", its_hash[:12]):
        assert files_with(marker, folder, cache_folder()) == []
    assert files_with(SHARED, folder / "bots")
    assert "Not checked: the files of erased team 1" in arena_here("verify", folder).stdout
    assert standings_of(folder)["erased team 1"]["games"]


def test_no_rating_or_rank_moves_and_both_tables_still_verify(tmp_path):
    cup = Cup(tmp_path, "Owls", "weak", "Larks")
    cup.play()
    before = figures(cup)
    cup.do("erase", "weak", "--yes")
    assert figures(cup) == before
    cup.play(is_the_final=True)
    assert "erased team 2" not in [row.name for row in cup.standings().standings]
    before = figures(cup)
    cup.do("erase", "Owls", "--yes")
    assert figures(cup) == before
    arena_here("publish", tmp_path)
    log = tmp_path / "site" / "logs" / "games.jsonl.gz"
    for table in ("standings.json", "tables/provisional.json"):
        arena_here("verify", log, "--standings", tmp_path / "site" / table)
    assert cup.do("look-alikes", "--json").stdout.count("erased") == 0


def test_what_comes_back_from_a_worker_afterwards_is_not_kept(tmp_path):
    cup = Cup(tmp_path, "Qzx", "Larks")
    cup.begin()
    with cup.open() as store:
        round_, entry = store.last_round(), store.entrants()[Teams(store).named("Qzx").entry]
        cup.do("erase", "Qzx", "--yes")
        play_board(store, round_, 1)
        store.record_absence(Absence(round_.id, entry.id, "qzx printed this"))
        write_log(store, entry, 1, 0, "qzx printed this")
    assert files_with("qzx", tmp_path) == []


def test_it_is_refused_during_a_final(tmp_path):
    cup = Cup(tmp_path, "Owls")
    cup.begin(is_the_final=True)
    assert "a final is in play, so nothing was erased" in cup.do("erase", "Owls", "--yes", status=2).stderr
    assert "Owls" in cup.grades()


@pytest.mark.parametrize(("typed", "is_erased"), [("y\n", True), ("n\n", False), ("\n", False), ("", False)])
def test_it_asks_first(tmp_path, monkeypatch, typed, is_erased):
    cup = Cup(tmp_path, "Owls")
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    said = cup.do("erase", "owls", status=0 if is_erased else 2).stderr
    assert "Erase Owls" in said
    assert ("Owls" not in cup.grades()) == is_erased


def test_a_removed_teams_history_can_be_erased(tmp_path):
    cup = Cup(tmp_path, "Qzx", "Larks")
    cup.do("remove", "Qzx")
    assert files_with("qzx", tmp_path)
    cup.do("erase", "Qzx", "--yes")
    assert files_with("qzx", tmp_path) == []


def test_an_erased_team_cannot_be_brought_back_or_imitated(tmp_path):
    cup = Cup(tmp_path, "Owls")
    cup.do("erase", "Owls", "--yes")
    for command, *more in (("token",), ("rename", "Owls"), ("extend", PAST)):
        assert "has been erased" in cup.do(command, "erased team 1", *more, status=2).stderr
    assert "will not do" in cup.do("enrol", "--team=Erased team 7", status=2).stderr
    cup.do("erase", "erased team 1", "--yes")
    with Store.open(tmp_path) as store:
        assert Teams(store).entries() == []
