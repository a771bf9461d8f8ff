import json
from itertools import combinations

import pytest

from arena.competition.entries.versions import decide
from arena.competition.folder import open_competition
from arena.competition.look_alikes.leads import ALIKE, find_leads
from arena.competition.look_alikes.position_sets import as_bytes, probe_name, probe_views
from arena.competition.look_alikes.prober import Prober
from arena.records.store.probes import keep_probes
from arena.records.store.tables import Probe
from arena.records.store.teams import Teams
from arena.rules import Call, Card, HouseRules
from arena.rules.stand_in import stand_in_move
from arena.starters.python.bot import MyBot
from sample_bots.novice import Novice
from sample_bots.random import Random
from sample_bots.steady import Steady
from tests.commands import ROOT, arena, arena_here, wait_until
from tests.competition.uploads import LOWEST, checked, zipped
from tests.villains import in_and_out_of_the_sandbox
from tests.web.serving import enrol, serving

WRAPPER = b"from arena.sdk import run\nfrom sample_bots.%s import %s as Mine\nrun(Mine())\n"


def leads_in(folder):
    def found():
        done = arena_here("competition", "look-alikes", folder, "--json")
        return "not finished" not in done.stderr and done.stdout

    leads = json.loads(wait_until(found, 600, pause=0.5))
    return {(lead["team"], lead["plays_like"], lead["source"]) for lead in leads}


def test_bots_that_were_written_apart_stay_well_under_the_mark():
    views = probe_views("a secret", HouseRules())
    assert len({view.seed for view in views}) == 400
    assert all(len(view.legal) > 2 for view in views)
    deciders = [bot().decide for bot in (Steady, Novice, Random, MyBot)]
    choices = [list(map(decide, views)) for decide in (*deciders, stand_in_move)]
    for one, other in combinations(choices, 2):
        assert sum(a is b for a, b in zip(one, other, strict=True)) / len(views) < ALIKE - 0.05


@pytest.mark.parametrize(("passes", "cards", "leads"), [(67, 0, 0), (160, 40, 0), (10, 30, 0), (60, 140, 2)])
def test_a_lead_must_rest_mostly_on_cards(tmp_path, passes, cards, leads):
    choices = as_bytes([Call.PASS] * passes + [Card(7)] * cards + [None] * 200)
    with open_competition(tmp_path, create=True) as store:
        teams = Teams(store)
        for name in ("Alpha", "Beta"):
            decide(store, teams.submit(teams.add(name), name), [], is_accepted=True)
            keep_probes(store, [Probe(probe_name(store.rules), name, choices, 0)])
        assert len(find_leads(store)) == leads


def test_look_alikes_come_once_for_each_group(tmp_path):
    cards = {"A": 7, "B": 7, "C": 7, "steady": 7, "D": 8, "E": 8, "twins": 9, "Own": 10}
    files = {name: name for name in ("A", "B", "C", "D", "E", "Own")} | dict.fromkeys("XYZ", "twins")
    with open_competition(tmp_path, create=True) as store:
        teams, told = Teams(store), []
        prober = Prober(store, told.append)
        for bot, card in cards.items():
            keep_probes(store, [Probe(probe_name(store.rules), bot, as_bytes([Card(card)] * 100), 0)])
        for name, content_hash in files.items():
            decide(store, teams.submit(teams.add(name), content_hash), [], is_accepted=True)
        for entry in teams.entries():
            prober._tell([entry])
        prober._tell(teams.entries())
    assert len(told) == 3
    assert arena_here("competition", "look-alikes", tmp_path).stdout.splitlines() == [
        "X v1, Y v1 and Z v1 have identical files.",
        "A v1, B v1, C v1 and the sample bot steady play alike: each agrees with another of them in at least "
        "100% of choices in the probe.",
        "D v1 plays like E v1: they agree in 100 of 100 choices of the probe.",
    ]


@pytest.mark.slow
def test_a_renamed_copy_a_wrapped_champion_and_identical_files_are_found(tmp_path):
    def disguised(text):
        return text.replace(b"sample_bots", b"ours").replace(b"Steady", b"Ace")

    copy = {f"ours/{path.name}": disguised(path.read_bytes()) for path in (ROOT / "sample_bots").glob("*.py")}
    copy["bot.py"] = copy.pop("ours/steady.py").replace(b"PROPOSE_TRICKS = 3.5", b"PROPOSE_TRICKS = 3.75")
    copy["bot.toml"] = b'run = ["python", "bot.py"]'
    champion = (ROOT / "sample_bots/champion").glob("*.*")
    wrapped = {f"sample_bots/{path.name}": path.read_bytes() for path in (ROOT / "sample_bots").glob("*.py")}
    wrapped |= {f"sample_bots/champion/{path.name}": path.read_bytes() for path in champion}
    wrapped["bot.py"] = WRAPPER % (b"champion.bot", b"Champion")
    wrapped["bot.toml"] = copy["bot.toml"] + b'\nbuild = ["python", "-m", "sample_bots.champion.build"]'
    uploads = {"Copy": zipped(copy), "Wrapper": zipped(wrapped), "Twin 1": LOWEST, "Twin 2": LOWEST}
    uploads["Own"] = LOWEST.replace(b"[0]", b"[-1]")
    tokens = enrol(tmp_path, *uploads)
    arena_here("competition", "set", tmp_path, "--setting", "boards_each=1", "--limit", "startup_seconds=300")
    with serving("serve", tmp_path, "--workers", 1, "--trust-entrants") as server:
        for team, upload in uploads.items():
            server.ask("api/submissions", tokens[team], upload)
        # The champion is compiled at a low priority, beside the other tests.
        assert {checked(server, token, 900)[0]["status"] for token in tokens.values()} == {"accepted"}
        assert leads_in(tmp_path) == {
            ("Copy", "steady", "probe"),
            ("Wrapper", "champion", "probe"),
            ("Twin 1", "Twin 2", "files"),
            ("Twin 2", "Twin 1", "files"),
        }
        for path in ("api/team", "api/team/history", "api/standings", "api/competition", ""):
            assert b"like" not in server.ask(path, tokens["Copy"]).body


@pytest.mark.slow
@in_and_out_of_the_sandbox
def test_sample_bots_can_be_hidden_and_a_check_at_home_follows(tmp_path, sandbox):
    (bot := tmp_path / "bot.py").write_bytes(WRAPPER % (b"steady", b"Steady"))
    token = enrol(tmp_path / "cup", "Alpha")["Alpha"]
    with serving(
        "serve", tmp_path / "cup", "--workers", 1, "--trust-entrants", "--sandbox", sandbox
    ) as server:
        arena("check", bot, "--server", server.url, "--sandbox", sandbox)
        arena_here("competition", "set", tmp_path / "cup", "--setting", "hide_sample_bots=true")
        assert (
            "is hidden" in arena("check", bot, "--server", server.url, "--sandbox", sandbox, status=1).stdout
        )
        assert "is hidden" in arena("submit", bot, "--to", server.url, "--token", token, status=1).stdout
        looks = f"import os\nassert not os.path.exists({str(ROOT / 'sample_bots/steady.py')!r})"
        bot.write_bytes((looks.encode() if sandbox == "on" else b"") + LOWEST)
        arena("submit", bot, "--to", server.url, "--token", token)
        wait_until(lambda: server.ask("api/competition").json["rounds_finished"], 200)
        assert [row["faults"] for row in server.ask("api/standings").json["standings"]] == [0] * 4
