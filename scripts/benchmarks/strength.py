"""Plays sample bots on a fresh secret, and reads their leads and costs."""

import json
from typing import NamedTuple

from arena.records.wording import interval, pence
from benchmarks.measure import Bench, printed


class Lead(NamedTuple):
    pence: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{pence(self.pence)} ({interval(self.low, self.high)})"


class Trial:
    """One `arena run`."""

    def __init__(self, bench: Bench, boards: int, *arguments: str) -> None:
        folder = bench.new_path()
        printed("run", *arguments, "--boards", boards, "--out", folder)
        self._pairs = json.loads(printed("standings", folder, "--json"))["head_to_head"]
        self._bots = {bot["name"]: bot for bot in json.loads(printed("stats", folder, "--json"))["bots"]}

    def lead(self, bot: str, rival: str) -> Lead:
        (pair,) = (pair for pair in self._pairs if {pair["ahead"], pair["behind"]} == {bot, rival})
        if pair["ahead"] == bot:
            return Lead(pair["difference"], pair["low"], pair["high"])
        return Lead(-pair["difference"], -pair["high"], -pair["low"])

    def milliseconds(self, bot: str) -> float:
        """Of CPU time in a game."""
        return float(1000 * self._bots[bot]["thinking"]["cpu_seconds"] / self._bots[bot]["hands"])
