"""A final in which one team throws real games to another."""

import json

import pytest

from arena.analysis.ratings.standings import by_secret
from arena.competition.teams.round_ratings import RoundRatings
from arena.errors import CheckFailed
from arena.records.record import GameRecord
from arena.rules import Call, Game, deal_board, seat_seeds
from sample_bots.steady import Steady
from tests.audit.test_audit import audit, tampered
from tests.commands import arena_here
from tests.competition.cup import Cup

pytestmark = pytest.mark.slow

LEAD = "Pals gains at the expense of Donors"


def thrown_game(store, secret, board, names, crashing):
    """Pals only ever pass, which is poor. Wherever they sit, Donors make the highest call and lose it."""
    game = Game(deal_board(secret, board, store.rules.dealing), store.rules, seat_seeds(secret, board))
    steady = Steady()
    while not game.is_over:
        view, team = game.view(game.turn), names[game.turn]
        move = steady.decide(view)
        if isinstance(move, Call) and team == "Pals":
            move = Call.PASS
        elif isinstance(move, Call) and team == "Donors" and "Pals" in names.values():
            move = view.legal[-1]
        game.apply(move)
    return GameRecord(game.finished())


def played_final(folder, run_off):
    cup = Cup(folder, "Pals", "Donors", "Owls", "Larks", final_boards=400, final_places=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tests.competition.cup._game", thrown_game)
        patch.setattr("arena.competition.play.rounds.new_secret", lambda: "friends")
        cup.begin(is_the_final=True)
        with cup.open() as store, store.transaction():
            store.db.execute("UPDATE round SET run_off = run_off AND ?", [run_off])
        cup.finish()
    return cup


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    return played_final(tmp_path_factory.mktemp("friends") / "cup", run_off=True)


def test_the_gift_wins_a_final_that_began_under_the_released_rule(tmp_path):
    table = played_final(tmp_path / "cup", run_off=False).standings()
    assert (table.winners, table.settled_places) == (["Pals"], [1])


def test_it_does_not_win_a_run_off(cup):
    table = cup.standings()
    assert table.winners in (["Owls"], ["Larks"], ["Owls", "Larks"])
    assert any(caveat.startswith("The games in which Donors") for caveat in table.caveats)
    for stage in table.rounds[1:]:
        assert "steady (house)" in stage["field"]
        assert not {"Donors", "Pals"} <= set(stage["field"])


def test_a_teams_own_page_rates_the_final_as_the_table_does(cup):
    table = cup.standings()
    with cup.open() as store:
        own = RoundRatings().of(store, by_secret(table.rounds)[-1], table.boards)
        scores = {store.names()[entrant]: rating.score for entrant, rating in own.items()}
    assert scores == pytest.approx({row.name: row.score for row in table.standings})


def test_the_lead_reaches_the_organiser_and_not_the_public(cup, tmp_path):
    assert LEAD in arena_here("standings", cup.folder).stdout
    assert LEAD in " ".join(json.loads(arena_here("standings", cup.folder, "--json").stdout)["caveats"])
    grades = cup.grades()
    assert {team for team, row in grades.items() if LEAD in row["fair_play"]} == {"Pals", "Donors"}
    arena_here("publish", cup.folder, "--out", tmp_path)
    for file in (*tmp_path.rglob("*.html"), *tmp_path.rglob("*.json")):
        assert "expense" not in file.read_text()


def test_a_final_with_no_games_yet_has_no_leads(tmp_path):
    cup = Cup(tmp_path / "cup", "Owls", "Larks", final_boards=400)
    cup.begin(is_the_final=True)
    assert "unfair" not in arena_here("standings", cup.folder).stdout
    assert cup.grades()["Owls"]["fair_play"] == ""


def test_an_archive_verifies_only_under_the_rule_that_was_played(cup, tmp_path):
    arena_here("publish", cup.folder, "--out", site := tmp_path / "site")
    verify = "verify", site / "logs/games.jsonl.gz", "--standings", site / "standings.json"
    arena_here(*verify)
    standings = json.loads((site / "standings.json").read_text())
    for stage in standings["rounds"]:
        assert stage.pop("run_off") is True
    (site / "standings.json").write_text(json.dumps(standings))
    assert "not the stage that the results so far call for" in arena_here(*verify, status=1).stderr
    with pytest.raises(CheckFailed, match="not the stage that the results so far call for"):
        audit(tampered(cup.folder, tmp_path, "UPDATE round SET run_off = 0 WHERE stage > 1"))
