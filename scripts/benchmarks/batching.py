"""Decisions a second, by games in flight and by workers."""

from collections.abc import Iterator

from benchmarks.measure import Bench, Row


def rows(bench: Bench) -> Iterator[Row]:
    # Each is long enough that starting the processes is a small part of it.
    single = bench.tournament(100, "--in-flight", 1, "--workers", 1)
    yield Row("1 game in flight, 1 worker", f"{single.rate:,.0f} decisions/s")
    for in_flight, boards in ((16, 600), (256, 4_000), (2_048, 10_000)):
        run = bench.tournament(boards, "--in-flight", in_flight, "--workers", 1)
        yield Row(f"{in_flight:,} games in flight, 1 worker", f"{run.rate:,.0f} decisions/s")
    yield Row(
        "default batches, 1 worker", f"{bench.tournament(10_000, '--workers', 1).rate:,.0f} decisions/s"
    )
    default = bench.tournament(20_000)
    yield Row("default batches, all cores", f"{default.rate:,.0f} decisions/s")
    gain = default.rate / single.rate
    yield Row("default against 1 in flight", f"{gain:.1f}×", "at least 20×", gain >= 20)
