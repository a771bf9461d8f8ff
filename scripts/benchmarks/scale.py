"""Time and memory at ten times the boards."""

from collections.abc import Iterator

from benchmarks.measure import MB, Bench, Row

BOARDS = 2_000


def rows(bench: Bench) -> Iterator[Row]:
    small, large = (bench.tournament(boards, watch_memory=True).cost for boards in (BOARDS, 10 * BOARDS))
    for boards, cost in ((BOARDS, small), (10 * BOARDS, large)):
        yield Row(f"{boards:,} boards", f"{cost.seconds:.1f} s, {cost.peak_memory / MB:,.0f} MB")
    time, memory = large.seconds / small.seconds, large.peak_memory / small.peak_memory
    yield Row("10× the boards: time", f"{time:.1f}×", "about 10×", time <= 12)
    yield Row("10× the boards: peak memory", f"{memory:.2f}×", "under 1.25×", memory < 1.25)
