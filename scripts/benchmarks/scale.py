"""Time and memory at ten times the boards, and at ten times the entrants."""

from collections.abc import Iterator
from statistics import median

from arena.bots.limits import MIB, Limits
from arena.records.store import Store
from arena.records.store.summaries import total_usage
from benchmarks.measure import ARENA, MB, Bench, Cost, Row, measure

BOARDS = 20_000
ENTRANTS = 20
BOARDS_AN_ENTRANT = 1
MOST_MB = 4_000
CLASS, CLASS_BOARDS, TRIES = 33, 1_650, 3
LARGE_BOT = """
from arena.sdk import run
from sample_bots.steady import Steady
model = b"w" * 800_000_000
run(Steady())
"""


def rows(bench: Bench) -> Iterator[Row]:
    yield from class_rows(bench)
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


def class_rows(bench: Bench) -> Iterator[Row]:
    def play(entrants: int, boards: int = CLASS_BOARDS) -> tuple[float, float]:
        folder, bots = bench.new_path(), [f"team-{number}=steady" for number in range(entrants)]
        seconds = measure([*ARENA, "run", *bots, "--boards", boards, "--out", folder]).seconds
        with Store.open(folder) as store:
            return seconds, total_usage(store).starts / entrants

    yield Row("ten boards among four", f"{median(play(4, 10)[0] for _ in range(TRIES)):.1f} s")
    pairs = [(play(CLASS), play(4)) for _ in range(TRIES)]
    large, small = (median(pair[side][0] for pair in pairs) for side in (0, 1))
    yield Row(f"{CLASS_BOARDS:,} boards among {CLASS}, and among 4", f"{large:.1f} s and {small:.1f} s")
    ratio, starts = median(many[0] / few[0] for many, few in pairs), max(many[1] for many, _ in pairs)
    yield Row(f"the class's time, median of {TRIES}", f"{ratio:.2f}×", "3×; go for 1.5×", ratio <= 3)
    yield Row("the class's starts, for each entrant", f"{starts:.1f}", "6", starts <= 6)

    (large_bot := bench.new_path().with_suffix(".py")).write_text(LARGE_BOT)
    bots = [f"large-{number}={large_bot}" for number in range(30)]
    cost = measure([*ARENA, "run", *bots, "--boards", 8, "--workers", 2, "--out", bench.new_path()], True)
    budget, own = 2 * Limits().worker_mib * MIB, cost.peak_memory - cost.peak_of_bots
    result = f"{cost.peak_of_bots / MB:,.0f} MB, and {own / MB:,.0f} MB for the arena"
    yield Row("30 bots of 800 MB each", result, f"{budget / MB:,.0f} MB", cost.peak_of_bots <= budget)


def _words(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.peak_memory / MB:,.0f} MB"
