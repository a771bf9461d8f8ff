"""The files that games and deals are read from and written to."""
