"""The final, and the choice of an entry, on a real server."""

import csv

import pytest

from arena.competition.entries.versions import decide
from arena.competition.folder import open_competition
from arena.competition.play.budget import budget_for
from arena.competition.play.final import is_out_of_final
from arena.competition.play.regulations import Regulations
from arena.competition.play.rounds import open_round
from arena.competition.play.voiding import void_final
from arena.records.store import Store
from arena.records.store.teams import Teams
from arena.results import run_of
from tests.commands import arena, arena_here, games_of, wait_until
from tests.competition.test_control import IN_SMALL_BLOCKS, OPENLY
from tests.competition.test_server import facts, settle
from tests.competition.uploads import checked, leaderboard
from tests.promises.test_promises import RELEASED, unpacked
from tests.web.serving import enrol, serving

PAST = ("--deadline", "2001-01-01")


def playing_as(name, prelude=""):
    lines = prelude, f"import arena.sdk, sample_bots.{name} as bot", f"arena.sdk.run(bot.{name.title()}())"
    return "\n".join(lines).encode()


def table_of(folder):
    return {
        row["team"]: row
        for row in csv.DictReader(arena_here("competition", "table", folder).stdout.splitlines())
    }


def rounds_of(folder):
    with Store.open(folder) as store:
        return store.rounds()


def enter(server, tokens, **bots):
    for team, source in bots.items():
        server.ask("api/submissions", tokens[team], source)
    for team in bots:
        assert checked(server, tokens[team])[0]["status"] == "accepted"


def wait_for_final(server):
    wait_until(
        lambda: facts(server)["is_final"] and server.ask("api/standings").json["winners"], 300, pause=0.2
    )
    return server.ask("api/standings").json


@pytest.mark.parametrize(
    ("settings", "teams", "budget"),
    [
        ({}, 30, (3, 1650, 1650 + 13_500)),
        ({"final_places": 0}, 30, (0, 16_500, 16_500)),
        ({}, 2, (1, 250, 250 + 1800)),
        ({}, 1, (0, 2000, 2000)),
        ({"final_boards": 8}, 5, (0, 16, 16)),
    ],
)
def test_a_final_never_refuses_and_keeps_to_its_budget(settings, teams, budget):
    assert budget_for(Regulations(**settings), teams, anchors=3) == budget


def test_tied_rows_keep_their_order_when_a_final_is_voided(tmp_path):
    enrol(tmp_path, "late", "early")
    with Store.open(tmp_path, write=True) as store:
        teams = Teams(store)
        for team in reversed(teams.all()):
            decide(store, teams.submit(team, team.name), [], is_accepted=True)
        open_round(store, teams.entries(), is_the_final=True)
        before = run_of(store).standings().standings
        assert void_final(store, "there was an appeal")
        assert run_of(store).other_tables()["final-1"].standings().standings == before


def test_an_entry_that_missed_the_start_is_out_of_that_final_alone(tmp_path):
    with open_competition(tmp_path, create=True) as store:
        teams = Teams(store)
        for name in ("in", "out"):
            decide(store, teams.submit(teams.add(name), name), [], is_accepted=True)
        teams.add("no bot")
        open_round(store, teams.entries()[:1], is_the_final=True)
        assert [is_out_of_final(store, team) for team in teams.all()] == [False, True, False]
        void_final(store, "there was an appeal")
        assert not is_out_of_final(store, teams.named("out"))


@pytest.mark.slow
def test_only_the_final_decides_and_a_kill_or_a_dropout_changes_nothing(tmp_path):
    folder, switch = tmp_path / "cup", tmp_path / "switch"
    tokens = enrol(folder, "first", "twin", "weak", "shy", "leaver")
    settle(folder, boards_each=4, final_boards=80, final_places=1)
    shy = playing_as("steady", f"import os\nassert not os.path.exists({str(switch)!r}), 'a private reason'")
    steady = playing_as("steady")
    with serving("serve", folder, *OPENLY) as server:
        enter(server, tokens, first=steady, twin=steady, weak=playing_as("random"), shy=shy, leaver=steady)
        wait_until(lambda: all(leaderboard(server).get(team, {}).get("games") for team in tokens), 200)
        wait_until(lambda: not facts(server)["in_play"])
        assert b"Provisional standings" in server.ask("").body
        provisional = games_of(folder)
        switch.touch()
        assert "it will take about" in arena_here("competition", "set", folder, *PAST).stderr
        wait_until(lambda: (facts(server)["in_play"] or {}).get("stage"))
        assert (
            "once the final has begun"
            in arena_here("competition", "set", folder, "--limit=bank_seconds=9", status=2).stderr
        )
        arena_here("competition", "withdraw", folder, "leaver")
        wait_until(lambda: server.ask("api/team", tokens["leaver"]).json["absences"])
        assert "--again" in arena_here("competition", "withdraw", folder, "leaver", "--undo").stderr
        wait_until(lambda: (facts(server)["in_play"] or {}).get("stage") == 2, 200)
        assert rounds_of(folder)[-1].secret.encode() not in server.ask("api/standings").body
        server.process.kill()
    before = games_of(folder)

    with serving("serve", folder, *OPENLY) as server:
        table, page = wait_for_final(server), server.ask("").body.decode()
        earlier = server.ask("api/standings/provisional").json
        assert server.ask("api/team", tokens["weak"]).json["results"]["teams"] == 3  # of the five, as ranked
        assert server.ask("tables/provisional.html").status == 200
        assert server.ask("tables/final-1.html").status == 404
        assert "a private reason" in server.ask("api/team", tokens["shy"]).json["absences"][0]["reason"]
    games, rows = games_of(folder), {row["name"]: row for row in table["standings"]}
    assert games[: len(before)] == before
    assert (table["games"], earlier["games"]) == (len(games) - len(provisional), len(provisional))
    for team in ("first", "twin", "weak"):
        assert rows[team]["games"] == sum(
            team in game["players"].values() for game in games[len(provisional) :]
        )
    assert "(house steady)" not in table["rounds"][-1]["field"]
    assert sorted(rows[team]["team_rank"] for team in ("first", "twin", "weak")) in ([1, 2, 3], [1, 1, 3])
    assert {rows[name]["team_rank"] for name in ("shy", "leaver", "steady (house)")} == {None}
    assert rows["steady (house)"]["rank"]
    assert f"<strong>{' and '.join(table['winners'])}</strong>" in page
    assert ("a private reason" in page, "shy is not ranked: it would not start" in page) == (False, True)

    by_team = table_of(folder)
    assert {team: row["rank"] for team, row in by_team.items()} == {
        t: str(rows[t]["team_rank"] or "") for t in tokens
    }
    assert by_team["leaver"]["status"] == "unranked: it left before the final was over"
    assert "Later legs in the final" in arena_here("competition", "final", folder).stdout
    arena_here("verify", folder)
    arena_here("publish", folder)
    for published in ("standings.json", "tables/provisional.json"):
        arena_here("verify", folder / "site/logs/games.jsonl.gz", "--standings", folder / "site" / published)


@pytest.mark.slow
def test_a_final_is_voided_by_abandoning_reopening_or_an_appeal_and_each_stays_on_record(tmp_path):
    tokens = enrol(tmp_path, "team")
    settle(tmp_path, boards_each=1, final_boards=8)
    assert (
        "no final to play again" in arena_here("competition", "final", tmp_path, "--again", status=2).stderr
    )
    with serving("serve", tmp_path, *OPENLY, command=IN_SMALL_BLOCKS) as server:
        enter(server, tokens, team=playing_as("novice"))
        arena_here("competition", "set", tmp_path, *PAST)
        wait_until(lambda: (facts(server)["in_play"] or {}).get("stage"), 120)
        assert "now void" in arena_here("competition", "abandon", tmp_path).stderr
        arena_here("competition", "set", tmp_path, "--limit=bank_seconds=9")
        assert (facts(server)["is_final"], facts(server)["in_play"]) == (False, None)
        arena_here("competition", "final", tmp_path, "--again")
        second = wait_for_final(server)

        assert (
            "the final is void" in arena_here("competition", "extend", tmp_path, "team", "2999-01-01").stderr
        )
        assert not facts(server)["is_final"]
        wait_until(lambda: server.ask("api/standings").json["table"] == "provisional")
        arena_here("competition", "set", tmp_path, "--limit=bank_seconds=8")
        arena_here("competition", "extend", tmp_path, "team", "none")
        third = wait_for_final(server)
        assert (
            server.ask("api/standings/final-2").json["standings"] == second["standings"] != third["standings"]
        )
    assert len({stage.secret for stage in rounds_of(tmp_path) if stage.stage}) == 3
    said = arena_here("competition", "final", tmp_path).stdout.splitlines()
    assert [line.partition(", and is ")[2][:20] for line in said[:3]] == [
        "void, since the orga",
        "void, since entries ",
        "over.",
    ]
    assert "This final is void" in arena_here("standings", tmp_path, "--table", "final-2").stdout
    arena_here("verify", tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("was_final", [True, False])
def test_a_competition_that_was_final_in_the_first_release_keeps_its_table(tmp_path, was_final):
    released = RELEASED / ("closed-competition-1" if was_final else "competition-1-log-1")
    unpacked(released, tmp_path)
    before = arena_here("competition", "table", tmp_path)
    arena_here("competition", "set", tmp_path, *PAST)
    after = arena_here("competition", "table", tmp_path)
    assert ("not final" in before.stderr, "not final" in after.stderr) == (not was_final, not was_final)
    if was_final:
        kept = list(csv.DictReader((released / "table.csv").read_text().splitlines()))
        assert [
            {column: row[column] for column in kept[0]} for row in csv.DictReader(after.stdout.splitlines())
        ] == kept
        with serving("serve", tmp_path, *OPENLY) as server:
            assert facts(server)["is_final"]
        assert not any(round_.stage for round_ in rounds_of(tmp_path))


@pytest.mark.slow
def test_a_team_goes_back_to_an_earlier_version_with_the_rating_that_it_had(tmp_path):
    folder = tmp_path / "cup"
    tokens = enrol(folder, "team")
    settle(folder, boards_each=4)
    with serving("serve", folder, *OPENLY) as server:

        def choose(version, status=0):
            return arena(
                "submit", "--version", version, "--to", server.url, "--token", tokens["team"], status=status
            )

        def games_when_shown(name, more_than=0):
            return wait_until(
                lambda: (games := leaderboard(server).get(name, {}).get("games", 0)) > more_than and games,
                120,
            )

        enter(server, tokens, team=playing_as("steady"))
        assert games_when_shown("team") == 16
        enter(server, tokens, team=playing_as("random"))
        assert games_when_shown("team v2") == 16
        assert "Version 1 is your entry" in choose(1).stdout
        assert games_when_shown("team v1", more_than=16) == 32
        enter(server, tokens, team=playing_as("random"))
        team = server.ask("api/team", tokens["team"]).json
        assert (team["version"], len(team["versions"]), team["submissions"][0]["version"]) == (2, 2, 2)

        assert "Its versions are 1 to 2" in choose(3, status=2).stderr
        with Store.open(folder, write=True) as store:
            store.disqualify(store.entrant_named("team v1"), "it revoked")
        assert "version 1 is disqualified: it revoked" in choose(1, status=2).stderr
        assert server.ask("api/team/entry", None, {"version": 2}).status == 401
        arena_here("competition", "set", folder, *PAST)
        assert "entries closed" in choose(2, status=2).stderr
