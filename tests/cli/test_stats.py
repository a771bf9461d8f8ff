"""`arena stats`, against a plain count over the exported games."""

import json
from collections import Counter, defaultdict
from itertools import permutations

import pytest

from arena.data import games
from arena.rules import Call
from tests.commands import arena, arena_here, games_of
from tests.villains import villain

pytestmark = pytest.mark.slow

SEATS = "NESW"
PLACES = ("dealer", "eldest", "second", "third")


@pytest.fixture(scope="module")
def with_copies_and_faults(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stats")
    bots = ["bold", "steady", villain(folder, "--revoke=1")]
    rules = ["--rule", "all_pass=last_trick", "--limit", "disqualify_percent=100"]
    arena("run", *bots, *rules, "--boards", 30, "--seed", "stats", "--workers", 1, "--out", folder / "out")
    return folder / "out"


def role(game, seat):
    if seat in game["declarers"]:
        return "caller" if len(game["declarers"]) == 1 else "partner"
    return "defender" if game["declarers"] else "all_passed"


def highest_call(game, seat):
    return max((call for speaker, call in game["calls"] if speaker == seat), key=Call.parse, default="pass")


def results(hands, label):
    scores = defaultdict(list)
    for game, seat in hands:
        scores[label(game, seat)].append(game["scores"][seat])
    return {
        name: {
            "games": len(pence),
            "won": (won := sum(score > 0 for score in pence)),
            "pence": sum(pence),
            "success": won / len(pence),
            "mean": sum(pence) / len(pence),
        }
        for name, pence in scores.items()
    }


def passes(hands, games):
    found = defaultdict(Counter)
    for game, seat in hands:
        if highest_call(game, seat) != "pass":
            continue
        rivals = [
            g for g in games if g["board"] == game["board"] and g["players"][seat] != game["players"][seat]
        ]
        callers = [other for other in rivals if highest_call(other, seat) != "pass"]
        for other in callers:
            cost = other["scores"][seat] - game["scores"][seat]
            found[highest_call(other, seat)].update(hands=1 / len(callers), cost=cost / len(callers))
    return {call: pytest.approx(dict(sums), abs=1e-3) for call, sums in found.items()}


def counted(hands, games):
    calls = Counter(call for game, seat in hands for speaker, call in game["calls"] if speaker == seat)
    return {
        "hands": len(hands),
        "calls": {str(call): calls[str(call)] for call in Call},
        "roles": results(hands, role),
        "contracts": {
            contract: results([hand for hand in hands if hand[0]["contract"] == contract], role)
            for contract in {game["contract"] for game, _ in hands}
        },
        "seats": results(hands, lambda _, seat: seat),
        "places": results(hands, lambda game, seat: PLACES[SEATS.index(seat) - SEATS.index(game["dealer"])]),
        "passes": passes(hands, games),
        "faults": Counter(f["kind"] for game, seat in hands for f in game["faults"] if f["seat"] == seat),
        "penalties": sum(game["penalties"][seat] for game, seat in hands),
    }


@pytest.mark.parametrize("tournament", ["finished", "with_copies_and_faults"])
def test_every_number_is_what_the_games_add_up_to(request, tournament):
    folder = request.getfixturevalue(tournament)
    games, stats = games_of(folder), json.loads(arena_here("stats", folder, "--json").stdout)
    assert stats["boards"] == len(games) / 4
    assert stats["field"]["passes"]
    assert bool(stats["field"]["faults"]) == (tournament != "finished")
    for bot in [*stats["bots"], stats["field"]]:
        hands = [
            (g, seat) for g in games for seat in SEATS if bot["name"] in (g["players"][seat], "the field")
        ]
        expected = counted(hands, games)
        assert {key: bot[key] for key in expected} == expected
    assert stats["field"]["thinking"]["decisions"] == sum(b["thinking"]["decisions"] for b in stats["bots"])
    if tournament == "finished":
        named = sum(game["contract"] in ("abundance", "declared_abundance") for game in games)
        moves = named + sum(len(game["calls"]) + len(game["plays"]) for game in games)
        assert stats["field"]["thinking"]["decisions"] == moves


def test_the_tables_print_those_numbers(finished):
    (bold,) = json.loads(arena_here("stats", finished, "--bot", "bold", "--json").stdout)["bots"]
    caller = bold["roles"]["caller"]
    won, mean = f"{caller['success']:.0%}", f"{caller['mean']:+.2f}"
    assert f"bold {won} {mean}" in " ".join(arena_here("stats", finished).stdout.split())
    detail = " ".join(arena_here("stats", finished, "bold").stdout.split())
    assert f"caller {caller['games']} {won} {caller['pence']:+,} {mean}" in detail
    assert "Did you mean" in arena_here("stats", finished, "blod", status=2).stderr


@pytest.mark.slow
def test_each_choice_is_held_against_each_rivals_on_the_same_hand(finished):
    held, expected = defaultdict(list), defaultdict(list)
    for record in games(finished):
        calls = record.game.calls
        for number, (seat, call) in enumerate(calls):
            heard = record.board, *calls[:number]
            held[heard].append((record.players[seat], str(call), record.game.scores[seat]))
    for (bot, call, own), (rival, other, theirs) in (
        p for hand in held.values() for p in permutations(hand, 2)
    ):
        if call != other:
            expected[bot, call, rival, other].append(own - theirs)
    found = {
        (bot["name"], row["call"], row["rival"], row["rival_call"]): (row["hands"], row["difference"])
        for bot in json.loads(arena_here("stats", finished, "--json").stdout)["bots"]
        for row in bot["choices"]
    }
    assert found == {key: (len(gaps), pytest.approx(sum(gaps) / len(gaps))) for key, gaps in expected.items()}
    assert "proposed where bold called solo" in arena_here("stats", finished, "steady").stdout
    assert "missed_contracts  board" in arena_here("query", finished).stdout


@pytest.mark.slow
def test_a_bot_is_never_told_that_it_chose_otherwise_than_its_twin(tmp_path):
    arena("run", "a=steady", "b=steady", "bold", "novice", "--boards=60", "--seed=s", "--out", tmp_path / "r")
    (bot,) = json.loads(arena_here("stats", tmp_path / "r", "a", "--json").stdout)["bots"]
    assert {row["rival"] for row in bot["choices"]} == {"bold", "novice"}
