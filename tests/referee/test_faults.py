import pytest

from arena.rules import SEATS, Contract
from tests.commands import arena, arena_here, finish, games_of, standings_of
from tests.referee.legs import play_as_north, real_player
from tests.tournament.small_blocks import start_in_small_blocks
from tests.villains import villain

# One unit below the worst that the settlement allows a solo caller, and anyone when all pass.
TOTALS = {Contract.SOLO: -24, Contract.PASSED_OUT: -6}


@pytest.mark.parametrize(
    ("vice", "kind", "detail", "starts", "limits"),
    [
        ("revoke", "illegal", "", 1, {}),
        ("card-not-held", "illegal", "", 1, {}),
        ("illegal-call", "illegal", "", 1, {}),
        ("nonsense", "malformed", "the ace of spades", 1, {}),
        ("exception", "malformed", "a villain's exception", 1, {}),
        ("undecodable", "malformed", "not a PlayRequest", 2, {}),
        ("wrong-batch", "malformed", "answered batch 8", 2, {}),
        ("oversized", "malformed", "over the limit", 2, {}),
        ("die", "crash", "status 3", 2, {}),
        ("hang", "timeout", "hung", 2, {"idle_seconds": 0.5}),
        ("late", "timeout", "hung", 2, {"idle_seconds": 0.5}),
        ("spin", "timeout", "CPU time", 2, {"bank_seconds": 0.3}),
        ("burn-in-children", "timeout", "CPU time", 2, {"bank_seconds": 0.4}),
        ("hog", "memory", "200 MiB", 2, {"memory_mib": 200}),
    ],
)
async def test_a_vice_is_one_fault_of_the_right_kind(tmp_path, vice, kind, detail, starts, limits):
    player = await real_player(villain(tmp_path, f"--{vice}=0"), **limits)
    result = await play_as_north(player)
    spoiled, clean = result.records
    assert result.faults == [(0, "N", kind)]
    assert detail in spoiled.faults[0].detail
    assert spoiled.total(SEATS[0]) == TOTALS[spoiled.game.contract]
    assert (*spoiled.penalties[1:], *clean.penalties) == (0,) * 7
    assert result.incidents == [1, 0, 0, 0]
    assert player.usage.starts == starts


async def test_a_bot_that_dies_right_after_its_last_answer_has_not_faulted(tmp_path):
    result = await play_as_north(await real_player(villain(tmp_path, "--die-after-last-answer=1")))
    assert (result.faults, result.incidents) == ([], [0, 0, 0, 0])


async def test_a_bot_that_dies_between_requests_loses_the_next_one(tmp_path):
    result = await play_as_north(await real_player(villain(tmp_path, "--die-after-last-answer=0")), 3)
    assert result.faults == [(1, "N", "crash")]
    assert "status 4" in result.records[1].faults[0].detail


async def test_a_bot_that_dies_at_every_start_crashes_in_every_game(tmp_path):
    player = await real_player(villain(tmp_path, "--die-at-start"))
    assert (await play_as_north(player)).faults == [(0, "N", "crash"), (1, "N", "crash")]
    assert "model is missing" in player.log.text()


async def test_a_start_longer_than_the_idle_limit_is_no_fault(tmp_path):
    player = await real_player(villain(tmp_path, "--slow-start=1"), idle_seconds=0.5)
    assert (await play_as_north(player)).faults == []


async def test_a_start_longer_than_its_own_budget_is_a_timeout(tmp_path):
    player = await real_player(villain(tmp_path, "--slow-start=600"), startup_seconds=0.5)
    assert (await play_as_north(player, 1)).faults == [(0, "N", "timeout")]


async def test_memory_that_forked_processes_share_is_counted_once(tmp_path):
    player = await real_player(villain(tmp_path, "--fork=0"), memory_mib=200)
    assert (await play_as_north(player, 1)).faults == []


@pytest.mark.slow
def test_a_tournament_with_a_villain_ends_and_only_the_villain_is_penalised(tmp_path):
    bot, out = villain(tmp_path, "--revoke=0", "--nonsense=1", "--die=2", "--hang=3"), tmp_path / "out"
    options = ["--boards", 5, "--seed", "s", "--workers", 1, "--in-flight", 1, "--out", out]
    limits = ["--limit", "idle_seconds=1", "--limit", "disqualify_incidents=100"]
    arena("run", bot, "steady", "novice", "random", *options, *limits)
    kinds = set()
    for game in games_of(out):
        offenders = [fault["seat"] for fault in game["faults"]]
        assert [game["players"][seat] for seat in offenders] in ([], ["villain"])
        assert [seat for seat, penalty in game["penalties"].items() if penalty] == offenders
        kinds |= {(game["board"], fault["kind"]) for fault in game["faults"]}
    assert kinds == {(1, "illegal"), (2, "malformed"), (3, "crash"), (4, "timeout")}
    assert not standings_of(out)["villain"]["disqualified"]
    arena_here("verify", out)


@pytest.mark.slow
def test_a_house_bot_takes_the_seats_of_a_bot_that_is_disqualified(tmp_path):
    bot, out = villain(tmp_path, "--nonsense=all"), tmp_path / "out"
    options = ["--boards", 16, "--workers", 1, "--out", out]
    said = finish(start_in_small_blocks(8, "run", bot, "bold", "novice", "random", *options))
    assert said.count("'villain' is disqualified") == 1
    for game in games_of(out):
        assert ("villain" if game["board"] <= 8 else "(house steady)") in game["players"].values()
    rows = standings_of(out)
    assert rows["villain"]["disqualified"]
    assert (rows["villain"]["rank"], rows["villain"]["faults"]) == (None, 32)
    assert {name for name, row in rows.items() if row["rank"]} == {"bold", "novice", "random"}
    arena_here("verify", out)
