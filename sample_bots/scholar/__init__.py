"""A sample bot that has learned its calls and its play. See `docs/scholar.md`."""

from sample_bots.scholar.bot import Scholar

__all__ = ["Scholar"]
