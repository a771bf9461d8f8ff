"""How well staged play finds the leaders, and whether a final can be gamed. `statistics` includes this."""

import shutil
from collections import Counter
from collections.abc import Iterator
from math import sqrt

import numpy as np

from arena.analysis.ratings.sittings import Floats
from benchmarks.gaming import GAMERS, TEAMS, winners
from benchmarks.measure import Bench, Row
from benchmarks.staged import Field, Trial, judged, level_order, staged_standings

ENTRANTS, BUDGET_EACH, TRIALS = 30, 2_000, 1_000
EQUAL_FIELDS, OTHER_TRIALS, COMPETITIONS = (2, 5, 30), 300, 2_000


def final_rows(bench: Bench, luck: Floats) -> Iterator[Row]:
    yield from _settling_rows(luck, 3, "first three in order", TRIALS)
    yield from _settling_rows(luck, 1, "right winner", TRIALS)
    rng = np.random.default_rng(1)
    for size in EQUAL_FIELDS:
        equals = Field(np.zeros(size + 1), luck)
        wrong = sum(
            bool(staged_standings(rng, equals, 1, BUDGET_EACH).settled_places) for _ in range(OTHER_TRIALS)
        )
        yield Row(
            f"{size} equal bots: a winner called settled",
            f"{wrong} of {OTHER_TRIALS}",
            "at most 5%",
            wrong <= 0.05 * OTHER_TRIALS,
        )
    yield _exploiter_row(rng, _fields(rng, luck, OTHER_TRIALS))
    yield from _gaming_rows(bench, rng, luck)


def _fields(rng: np.random.Generator, luck: Floats, count: int) -> list[Field]:
    return [Field(np.append(rng.normal(0, 1, ENTRANTS), 0), luck) for _ in range(count)]


def _settling_rows(luck: Floats, places: int, what: str, count: int) -> Iterator[Row]:
    fields = _fields(rng := np.random.default_rng(0), luck, count)
    trials = [judged(staged_standings(rng, field, places, BUDGET_EACH), field, places) for field in fields]
    mean = Trial(*np.mean(trials, axis=0))
    level_boards = round(4 * BUDGET_EACH * ENTRANTS / 4 if places == 3 else 8 * mean.boards)
    level = np.mean([level_order(rng, f, level_boards)[:places] == _true_order(f)[:places] for f in fields])
    yield Row(
        f"{what}, staged with {4 * mean.boards / ENTRANTS:,.0f} boards each",
        f"{mean.is_right:.1%}",
        f"level with {4 * level_boards / ENTRANTS:,.0f}: {level:.1%}",
        bool(mean.is_right >= level - 0.01),
    )
    if places == 1:
        yield Row(
            "--settle 1: the best of 30 wins", f"{mean.is_right:.1%}", "90%", bool(mean.is_right >= 0.9)
        )
    for name, share, least in (
        ("intervals covered", mean.covered, 0.93),
        ("winner's interval covered", mean.winner_covered, 0.93),
        ("all ranges held", mean.ranges_hold, 0.95),
    ):
        yield Row(f"--settle {places}: {name}", f"{share:.1%}", f"{least:.0%}", bool(share >= least))
    wrong = mean.wrongly_settled / mean.settled
    label = f"--settle {places}: wrong, of {mean.settled * count:,.0f} places called settled"
    yield Row(label, f"{wrong:.2%}", "at most 5%", bool(wrong <= 0.05))


def _true_order(field: Field) -> list[int]:
    return list(np.argsort(-field.strength[:-1]))


def _exploiter_row(rng: np.random.Generator, fields: list[Field]) -> Row:
    """It is a penny weaker than the best of the rest, and takes from each weak bot its weakness again."""
    level = staged = 0
    for field in fields:
        strength = np.append(field.strength[1:-1].max() - 1, field.strength[1:])
        greedy = field._replace(strength=strength, greed=1.0)
        level += int(level_order(rng, greedy, BUDGET_EACH * ENTRANTS // 4)[0] == 0)
        staged += staged_standings(rng, greedy, 3, BUDGET_EACH).standings[0].name == "0"
    return Row(
        "a bot that exploits weak ones wins",
        f"{staged / len(fields):.0%} staged, {level / len(fields):.0%} level",
    )


def _gaming_rows(bench: Bench, rng: np.random.Generator, luck: Floats) -> Iterator[Row]:
    leads, wins = Counter[str | None](), Counter[str | None]()
    for _ in range(COMPETITIONS):
        leader, winner = winners(folder := bench.new_path(), rng, luck)
        leads[leader], wins[winner] = leads[leader] + 1, wins[winner] + 1
        shutil.rmtree(folder)
    share = 1 / (TEAMS - 1)  # one of them does not start
    most = COMPETITIONS * share + 2.5 * sqrt(COMPETITIONS * share * (1 - share))
    for team in GAMERS:
        result = f"{wins[team]} of {COMPETITIONS:,}, after leading {leads[team]}"
        yield Row(
            f"finals won by a team that {team}",
            result,
            f"fair share: {COMPETITIONS * share:.0f}",
            wins[team] <= most,
        )
