"""Turns a bot's folder or file into a package: a copy that is known by its hash."""
