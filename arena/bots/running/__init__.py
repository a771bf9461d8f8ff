"""Runs a built bot as a process, in the sandbox or without it, and measures what it uses."""
