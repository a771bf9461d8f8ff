"""How often the intervals and verdicts are right."""

from collections.abc import Iterator

from benchmarks.finals import final_rows
from benchmarks.friends import friend_rows
from benchmarks.measure import Bench, Row
from benchmarks.played import real_results
from benchmarks.simulation import coverage, fixed_size, level_differences, stopping

# Entrants, boards for each, and tournaments.
FIELDS = ((4, 30, 1_000), (4, 1_000, 1_000), (6, 100, 1_000), (12, 200, 400), (40, 40, 200))
TRUE_DIFFERENCES = (0.4, 0.5, 0.75, 1.0, 2.0)
RUNS = 1_000
# Below this power, many comparisons run to their last board, and one look at the end is the cheaper test.
DECISIVE = 0.95


def rows(bench: Bench) -> Iterator[Row]:
    results = real_results(1_000)
    for entrants, boards, runs in FIELDS:
        held = coverage(results, entrants, boards, runs)
        field = f"{entrants} bots, {boards:,} boards each"
        for name, share in (("ratings", held.ratings), ("head to head", held.head_to_head)):
            yield Row(f"{field}: {name} covered", f"{share:.1%}", "93 to 97%", 0.93 <= share <= 0.97)
        yield Row(f"{field}: all ranks held", f"{held.rank_ranges:.1%}", "95%", held.rank_ranges >= 0.95)
    yield from final_rows(bench, results - results.mean(axis=0))
    yield from friend_rows(results - results.mean(axis=0))
    level = level_differences(results)
    for name, differences in level.items():
        ends = stopping(differences, RUNS, margin=0)
        wrong = ends.better + ends.worse
        yield Row(f"equal bots called different: {name}", f"{wrong:.1%}", "at most 5%", wrong <= 0.05)
    for gap in TRUE_DIFFERENCES:
        differences = level["real boards"] + gap
        ends = stopping(differences, RUNS)
        fixed = fixed_size(differences, ends.better, RUNS)
        row = Row(f"boards to find {gap}d, with power {ends.better:.1%}", f"{ends.boards:,.0f}")
        is_met = ends.boards < fixed if ends.better >= DECISIVE else None
        yield row._replace(target=f"fixed size: {fixed:,.0f}", is_met=is_met)
