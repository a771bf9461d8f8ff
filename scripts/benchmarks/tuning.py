"""What `arena tune` wins back, and how often it claims a gain that is not there."""

import json
import time
from collections.abc import Iterator
from typing import Any

from arena.records.wording import interval, pence
from arena.sdk.practice import play_boards
from benchmarks.measure import Bench, Row, printed
from sample_bots.bold import Bold
from sample_bots.novice import Novice
from sample_bots.steady import Steady

RANGES = (
    "solo_tricks=3:8",
    "last_chance_solo_tricks=3:8",
    "propose_tricks=1:6",
    "accept_tricks=1:6",
    "misere_risk=0:12",
)
BAD = {
    "solo_tricks": 3.5,
    "last_chance_solo_tricks": 6.5,
    "propose_tricks": 5.5,
    "accept_tricks": 1.5,
    "misere_risk": 0.5,
}
JUDGING_BOARDS, SALTED_RUNS = 6_000, 40
SALTED = """
from random import Random
from arena.sdk import params, run
from sample_bots.steady import Steady

SALT = params(salt=0)["salt"]

class Salted(Steady):
    def call(self, view):
        self.optimism = Random(f"{SALT} {view.seed}").uniform(-1, 1)
        return super().call(view)

run(Salted())
"""


def rows(bench: Bench) -> Iterator[Row]:
    began = time.perf_counter()
    tuned = _tune(bench, "steady", "--range", *RANGES, *_settings("steady", BAD))
    seconds = time.perf_counter() - began
    loss, left = (-_against_steady(values) for values in (BAD, tuned["params"]))
    share = 1 - left / loss
    yield Row(f"Won back, of a loss of {loss:.2f} pence a game", f"{share:.0%}", "at least 90%", share >= 0.9)
    yield Row("Seconds that it took", f"{seconds:.0f}", "under 300 on two cores", seconds < 300)
    true = _tune(bench, "steady", "--range", *RANGES)
    yield Row(
        "Gain on the true steady", f"{pence(true['difference'])} ({interval(true['low'], true['high'])})"
    )
    (salted := bench.new_path().with_suffix(".py")).write_text(SALTED)
    claims = sum(
        _tune(bench, salted, "--range", "salt=0:1000000", "--boards", 800)["gained"]
        for _ in range(SALTED_RUNS)
    )
    yield Row(
        "Gains claimed for a salt", f"{claims} of {SALTED_RUNS}", "at most 5%", claims <= SALTED_RUNS / 20
    )


def _tune(bench: Bench, *arguments: object) -> Any:
    return json.loads(printed("tune", *arguments, "--json", "--out", bench.new_path()))


def _settings(name: str, values: dict[str, float]) -> list[str]:
    return [f"--param={name}.{key}={value}" for key, value in values.items()]


def _against_steady(values: dict[str, float]) -> float:
    """On a fixed number of new boards, since `compare` would stop when it liked what it saw."""
    bots = Steady().with_params(values), Steady()
    means = [
        play_boards([bot, Steady(), Bold(), Novice()], JUDGING_BOARDS, "judging").means[0] for bot in bots
    ]
    return means[0] - means[1]
