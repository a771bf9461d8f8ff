"""Bots as programs: finding them, building them, and running them as processes."""
