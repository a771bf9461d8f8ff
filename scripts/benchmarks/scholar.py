"""How strong `scholar` is, and what it costs, on deals that its training never saw."""

import json
from collections.abc import Iterator
from typing import Any

from arena.bots.packaging.starters import starter_folder
from arena.records.wording import interval, pence
from benchmarks.measure import Bench, Row, printed

BOARDS, CHAMPIONS_BOARDS = 3_000, 1_000


def rows(bench: Bench) -> Iterator[Row]:
    lead, cost = _table(bench, BOARDS, "steady", "bold", "novice")
    yield Row("Lead over steady, beside bold and novice", _words(lead), "at least 1.5", lead[0] >= 1.5)
    yield Row("CPU a game", f"{cost['scholar']:.2f} ms", "at most 5 ms", cost["scholar"] <= 5)
    lead, _ = _table(bench, BOARDS, "steady", f"starter={starter_folder('python')}", "random")
    yield Row("Lead over steady, beside the starter and random", _words(lead), "above 0", lead[1] > 0)
    lead, cost = _table(bench, CHAMPIONS_BOARDS, "champion", "steady", "bold")
    yield Row("Lead over champion, beside steady and bold", _words(lead))
    yield Row("Its CPU / champion's", f"{cost['scholar'] / cost['champion']:.3f}")


def _table(bench: Bench, boards: int, rival: str, *others: str) -> tuple[list[float], dict[str, float]]:
    """The lead over a rival with its interval, and each bot's milliseconds of CPU a game."""
    folder = bench.new_path()
    printed("run", "scholar", rival, *others, "--boards", boards, "--out", folder)
    pairs = json.loads(printed("standings", folder, "--json"))["head_to_head"]
    (pair,) = (pair for pair in pairs if {pair["ahead"], pair["behind"]} == {"scholar", rival})
    lead = [pair[key] for key in ("difference", "low", "high")]
    bots: list[dict[str, Any]] = json.loads(printed("stats", folder, "--json"))["bots"]
    cost = {bot["name"]: 1000 * bot["thinking"]["cpu_seconds"] / bot["hands"] for bot in bots}
    return lead if pair["ahead"] == "scholar" else [-lead[0], -lead[2], -lead[1]], cost


def _words(lead: list[float]) -> str:
    return f"{pence(lead[0])} ({interval(*lead[1:])})"
