"""A competition that teams submit bots to: its regulations, its uploads and its rounds."""
