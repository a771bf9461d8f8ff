"""Time and memory at ten times the boards, and at ten times the entrants."""

from collections.abc import Iterator

from benchmarks.measure import MB, Bench, Cost, Row

BOARDS = 20_000
ENTRANTS = 20
BOARDS_AN_ENTRANT = 1
MOST_MB = 4_000


def rows(bench: Bench) -> Iterator[Row]:
    small, large = (bench.tournament(boards, watch_memory=True).cost for boards in (BOARDS, 10 * BOARDS))
    for boards, cost in ((BOARDS, small), (10 * BOARDS, large)):
        yield Row(f"{boards:,} boards", _words(cost))
    time, memory = large.seconds / small.seconds, large.peak_memory / small.peak_memory
    yield Row("10× the boards: time", f"{time:.1f}×", "about 10×", time <= 12)
    yield Row("10× the boards: peak memory", f"{memory:.2f}×", "under 1.25×", memory < 1.25)
    for entrants in (ENTRANTS, 10 * ENTRANTS):
        boards = BOARDS_AN_ENTRANT * entrants
        cost = bench.tournament(boards, entrants=entrants, watch_memory=True).cost
        yield Row(
            f"{entrants} entrants, {boards:,} boards", _words(cost), "4 GB", cost.peak_memory < MOST_MB * MB
        )


def _words(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.peak_memory / MB:,.0f} MB"
