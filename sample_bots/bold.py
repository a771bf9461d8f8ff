"""Plays its cards as `steady` does, but calls as if every hand were a good trick better than it is."""

from arena.sdk import run
from sample_bots.steady import Steady


class Bold(Steady):
    optimism = 1.25


if __name__ == "__main__":
    run(Bold())
