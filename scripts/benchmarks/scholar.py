"""How strong `scholar` is at a table of simple bots, and what it costs. `champion` has its gauntlets."""

from collections.abc import Iterator

from arena.bots.packaging.starters import starter_folder
from benchmarks.measure import Bench, Row
from benchmarks.strength import Trial

BOARDS = 3_000


def rows(bench: Bench) -> Iterator[Row]:
    known = Trial(bench, BOARDS, "scholar", "steady", "bold", "novice")
    lead, cost = known.lead("scholar", "steady"), known.milliseconds("scholar")
    yield Row("Lead over steady, beside bold and novice", str(lead), "at least 1.5", lead.pence >= 1.5)
    yield Row("CPU a game", f"{cost:.2f} ms", "at most 5 ms", cost <= 5)
    unknown = Trial(bench, BOARDS, "scholar", "steady", f"starter={starter_folder('python')}", "random")
    lead = unknown.lead("scholar", "steady")
    yield Row("Lead over steady, beside the starter and random", str(lead), "above 0", lead.low > 0)
