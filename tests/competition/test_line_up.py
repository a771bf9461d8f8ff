"""Boards go to the entries that need them, and the others keep their ratings."""

import pytest

from arena.analysis.stats import StatsBook
from arena.analysis.tallies import RunningTallies
from arena.competition.play.line_up import line_up
from arena.records.store import Store
from arena.records.store.teams import Teams
from arena.results import run_of
from arena.web.site.pages import Report
from tests.commands import arena_here, wait_until
from tests.competition.cup import Cup, play_board
from tests.competition.uploads import LOWEST, checked
from tests.promises.test_promises import RELEASED, unpacked
from tests.web.serving import enrol, serving


def play_until_rest(cup):
    """Returns the rounds that it took."""
    with cup.open() as store:
        before = len(store.rounds())
    while cup.play_for_those_in_need():
        pass
    with cup.open() as store:
        return store.rounds()[before:]


def rows(cup):
    return {row.team: row for row in cup.standings().teams}


def test_by_default_five_rounds_are_enough(tmp_path):
    cup = Cup(tmp_path, "Owls", boards_each=2)
    assert "enough_boards=10 " in cup.do("set").stdout
    assert len(play_until_rest(cup)) == 5


def test_a_new_version_costs_the_same_however_many_teams_there_are(tmp_path):
    costs = []
    for teams in (5, 21):
        cup = Cup(tmp_path / str(teams), *(f"Team {n}" for n in range(teams)), boards_each=4, enough_boards=4)
        play_until_rest(cup)
        cup.enter("Team 0", "second")
        (round_,) = play_until_rest(cup)
        assert len(round_.played_for) == 1
        costs.append((len(round_.entrants), len(round_.boards)))
    assert costs == [(7, 7), (7, 7)]


def test_an_entry_keeps_its_rating_however_many_boards_follow_and_the_table_verifies(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.competition.play.run.RATED_BOARDS", 5)
    cup = Cup(tmp_path, "weak", "Owls", enough_boards=12)
    play_until_rest(cup)
    first = rows(cup)["weak"]
    cup.do("withdraw", "weak")  # so that it is nobody's opponent
    for files in "abc":
        cup.enter("Owls", files)
        play_until_rest(cup)
    cup.do("withdraw", "weak", "--undo")
    table = cup.standings()
    assert rows(cup)["weak"].games == first.games
    assert first.low < rows(cup)["weak"].score < first.high
    assert table.rated_boards == 15 + 12 < table.boards  # the rounds of Owls' second and third are left out

    arena_here("publish", tmp_path)
    logs = tmp_path / "site" / "logs"
    arena_here("verify", logs / "games.jsonl.gz", "--standings", logs / "standings.json")


def test_an_earlier_version_comes_back_with_its_rating_and_needs_no_boards(tmp_path):
    cup = Cup(tmp_path, "weak", enough_boards=12)
    play_until_rest(cup)
    first = rows(cup)["weak"]
    cup.enter("weak", "second")
    assert rows(cup)["weak"].score == first.score  # until the second has played
    play_until_rest(cup)
    cup.enter("weak", "first")
    assert play_until_rest(cup) == []
    assert rows(cup)["weak"].score == first.score


def test_without_the_setting_everyone_plays_in_every_round(tmp_path):
    cup = Cup(tmp_path, *"ABCDEF", boards_each=1, enough_boards=0)
    for _ in range(6):
        assert cup.play_for_those_in_need()
    with cup.open() as store:
        assert {(len(round_.entrants), round_.played_for) for round_ in store.rounds()} == {(9, None)}
    cup.do("set", "--setting=enough_boards=1")
    assert len(play_until_rest(cup)) == 1


def test_a_released_competition_has_no_such_limit(tmp_path):
    unpacked(RELEASED / "competition-2-log-1", tmp_path)
    assert "enough_boards=0 " in arena_here("competition", "set", tmp_path).stdout


def test_the_front_page_does_not_grow_with_the_rounds(tmp_path):
    cup = Cup(tmp_path, "Owls", boards_each=1, enough_boards=0)
    sizes = []
    for _ in range(2):
        for _ in range(30):
            cup.play_for_those_in_need()
        with Store.open(tmp_path) as store:
            sizes.append(len(Report(run_of(store)).front_page({})))
    assert sizes[1] < 1.05 * sizes[0]


def test_a_thousand_teams_fit_and_withdrawn_ones_do_not_count(tmp_path):
    enrol(tmp_path, *(f"Team {number}" for number in range(1_000)))
    one_more = "competition", "enrol", tmp_path, "--team=Late"
    assert "up to 1,000 teams, not 1,001" in arena_here(*one_more, status=2).stderr
    arena_here("competition", "withdraw", tmp_path, "Team 7")
    arena_here(*one_more)
    assert (
        "up to 1,000 teams"
        in arena_here("competition", "withdraw", tmp_path, "Team 7", "--undo", status=2).stderr
    )


@pytest.mark.slow
def test_a_server_with_nothing_new_comes_to_rest_and_wakes_for_an_upload(tmp_path):
    tokens = enrol(tmp_path, "Owls", "Larks")
    settings = "boards_each=2", "enough_boards=4", "pause_minutes=0"
    arena_here("competition", "set", tmp_path, *(f"--setting={each}" for each in settings))

    def is_at_rest():
        with Store.open(tmp_path) as store:
            last = store.last_round()
            return last and last.is_revealed and not line_up(store).in_need

    with serving("serve", tmp_path, "--workers", 1, "--trust-entrants") as server:
        for token in tokens.values():
            server.ask("api/submissions", token, LOWEST)
            checked(server, token)
            wait_until(is_at_rest, 200, pause=0.3)
    with Store.open(tmp_path) as store:
        owls, larks = Teams(store).entries()
        assert [round_.played_for for round_ in store.rounds()] == [(owls,), (owls,), (larks,), (larks,)]
        assert owls in store.rounds()[-1].entrants


def test_a_long_table_pairs_its_later_rows_with_their_neighbours_and_the_house_bots(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.analysis.ratings.margins.MOST_PAIRED", 2)
    cup = Cup(tmp_path, *"ABCD", "weak")
    cup.play()
    table = cup.standings()
    assert table.standings[-1].name == "weak"
    rivals = {pair.ahead for pair in table.head_to_head if pair.behind == "weak"}
    assert rivals == {table.standings[-2].name, *table.anchors}


def test_stats_that_are_kept_up_round_by_round_are_those_of_all_the_games(tmp_path):
    cup, running = Cup(tmp_path, "Owls", boards_each=3), RunningTallies()

    def are_the_same():
        with Store.open(tmp_path) as store:
            kept_up, whole = StatsBook(store, running=running), StatsBook(store)
            return all(kept_up.bot(entrant) == whole.bot(entrant) for entrant in whole.names)

    for files in "ab":
        cup.enter("Owls", files)
        cup.begin()
        with cup.open() as store:
            play_board(store, store.last_round(), store.last_round().last_board)
        assert are_the_same()
        cup.finish()
        assert are_the_same()
