"""Solo Arena: duplicate Solo Whist tournaments between bots."""

__version__ = "0.1.0"
