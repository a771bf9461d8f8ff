import pytest
import trio

from arena.referee.pace import FIRST_GAMES, LONGEST_SECONDS, Pace, TimedPace
from arena.rules import SEATS, Call, Contract, Phase
from tests.referee.legs import Fake, play_leg

ALWAYS = range(1, 1000)


def soloist(game_id, view):
    return Call.SOLO if Call.SOLO in view.legal_calls else view.legal[0]


def cheat(game_id, view):
    return view.outstanding[0] if view.phase is Phase.PLAY else view.legal[0]


def cheating_soloist(game_id, view):
    return (cheat if view.phase is Phase.PLAY else soloist)(game_id, view)


def table(north=None, **options):
    return [north or Fake(**options), Fake(soloist, **options), Fake(**options), Fake(**options)]


async def test_a_player_is_asked_about_many_games_at_once(autojump_clock):
    players = table(seconds=1)
    await play_leg(players, 40)
    batches = [batch for player in players for batch in player.batches]
    assert sum(map(len, batches)) > 5 * len(batches)
    assert all(len(set(batch)) == len(batch) for batch in batches)


async def test_no_request_is_larger_than_the_player_wants():
    north = Fake(max_batch=3)
    await play_leg(table(north), 20)
    assert max(map(len, north.batches)) == 3


@pytest.mark.parametrize(("in_flight", "max_batch"), [(1, 100), (7, 100), (100, 1), (5, 2)])
async def test_the_games_do_not_depend_on_the_batching(in_flight, max_batch):
    players = table(max_batch=max_batch)
    assert await play_leg(players, 12, Pace(in_flight)) == await play_leg(table(), 12)
    assert max(map(len, players[0].batches)) <= in_flight


async def test_every_player_hears_every_ending_once():
    players = table()
    await play_leg(players, 10, Pace(3))
    for player in players:
        assert sorted(game_id for game_id, _ in player.endings) == list(range(10))


async def test_a_failure_spoils_only_the_games_in_its_request_and_is_one_incident():
    north = Fake(max_batch=3, bad_requests=[4])
    result = await play_leg(table(north), 20)
    assert result.faults == [(game, "N", "timeout") for game in sorted(north.batches[3])]
    assert result.incidents == [1, 0, 0, 0]
    assert north.starts == north.stops == 2


async def test_the_stand_in_keeps_the_seat_for_the_rest_of_the_game():
    north = Fake(bad_requests=[1])
    result = await play_leg(table(north), 2, Pace(1))
    assert north.batches.count([0]) == 1
    assert len(result.records[0].game.plays) == 52


async def test_with_no_restarts_left_every_later_game_is_spoiled_but_is_no_new_incident():
    north = Fake(bad_requests=ALWAYS)
    result = await play_leg(table(north), 6, Pace(1), restarts=2)
    assert result.faults == [(game, "N", "timeout") for game in range(6)]
    assert north.starts == north.stops == result.incidents[0] == 3
    assert "no restarts left" in result.records[-1].faults[0].detail


async def test_a_failed_start_costs_what_a_crash_at_the_first_request_would():
    result = await play_leg(table(Fake(bad_starts=[1])), 3, Pace(1))
    assert result.faults == [(0, "N", "crash")]
    assert result.incidents == [1, 0, 0, 0]


async def test_a_leg_ends_even_if_nobody_ever_starts():
    result = await play_leg([Fake(bad_starts=ALWAYS) for _ in range(4)], 8)
    assert {record.game.contract for record in result.records} == {Contract.PASSED_OUT}
    assert [record.penalties for record in result.records] == [(-6, -6, -6, -6)] * 8


async def test_a_player_is_not_restarted_when_nothing_is_left_to_play():
    north = Fake(bad_requests=[1])
    await play_leg(table(north), 1)
    assert north.starts == 1


async def test_each_bad_answer_is_an_incident_and_needs_no_restart():
    north = Fake(cheat)
    result = await play_leg(table(north), 5)
    assert result.incidents == [5, 0, 0, 0]
    assert north.starts == 1


async def test_a_faulting_solo_caller_ends_on_minus_24_and_a_defender_on_minus_12():
    players = [Fake(cheating_soloist), Fake(cheat), Fake(), Fake()]
    for record in (await play_leg(players, 8)).records:
        assert [record.total(seat) for seat in SEATS[:2]] == [-24, -12]
        assert record.penalties[2:] == (0, 0)
        assert sum(record.game.scores) == 0
    assert all(view.penalty < 0 for _, view in players[0].endings)
    assert all(view.penalty == 0 for _, view in players[2].endings)


async def test_the_arenas_own_error_is_nobodys_fault_and_stops_every_player():
    players = table(Fake(lambda *_: 1 / 0))
    with pytest.RaisesGroup(ZeroDivisionError):
        await play_leg(players, 3)
    assert [player.stops for player in players] == [1] * 4


async def test_a_timed_leg_of_slow_players_takes_on_only_its_first_games(autojump_clock):
    result = await play_leg(table(seconds=1), 5000, TimedPace())
    assert len(result.records) == FIRST_GAMES


async def test_a_timed_leg_of_quicker_players_fills_about_its_time(autojump_clock):
    result = await play_leg(table(seconds=0.02), 5000, TimedPace(FIRST_GAMES))
    assert FIRST_GAMES < len(result.records) < 5000
    assert trio.current_time() < LONGEST_SECONDS


async def test_a_timed_leg_leaves_no_remnant_too_small_for_a_block(autojump_clock):
    assert len((await play_leg(table(seconds=1), 40, TimedPace())).records) == 40
