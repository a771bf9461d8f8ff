"""The strongest sample bot: it imagines the hidden hands, and plays them out. See `docs/champion.md`."""

from sample_bots.champion.bot import Champion

__all__ = ["Champion"]
