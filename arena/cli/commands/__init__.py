"""The commands: each reads its arguments, calls the arena, and prints the result."""
