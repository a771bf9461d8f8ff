"""Games, tables and progress, laid out for a terminal."""
