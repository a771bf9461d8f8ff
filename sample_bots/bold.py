"""Plays its cards as `steady` does, but calls as if every hand were a good trick better than it is."""

from arena.sdk import params, run
from sample_bots import steady
from sample_bots.steady import Steady


class Bold(Steady):
    optimism = 1.25


DEFAULTS = steady.DEFAULTS | {"optimism": Bold.optimism}


if __name__ == "__main__":
    run(Bold().with_params(params()))
