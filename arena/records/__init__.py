"""Game records: the SQLite store, and the files that games are read from and written to."""
