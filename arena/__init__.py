"""Solo Arena: duplicate Solo Whist tournaments between bots.

A module is public only if it has `__all__`. `docs/python.md` lists those modules.
"""

__version__ = "0.2.0"
