"""The numbers that bots sent with their answers, summed up."""

from collections import defaultdict
from dataclasses import dataclass
from math import isfinite

from arena.records.store import Store
from arena.records.store.summaries import metric_totals


@dataclass(frozen=True)
class MetricSummary:
    """One bot's metric, over the decisions of one kind that had it."""

    name: str
    kind: str  # call, trumps or card
    decisions: int
    mean: float
    least: float
    most: float
    total: float | None  # None if it is too large for a float


def metrics_by_bot(store: Store) -> defaultdict[str, list[MetricSummary]]:
    """Each list has the most frequent first."""
    found = defaultdict(list)
    for bot, name, kind, decisions, mean, least, most, total in metric_totals(store):
        found[bot].append(
            MetricSummary(name, kind, decisions, mean, least, most, total if isfinite(total) else None)
        )
    return found
