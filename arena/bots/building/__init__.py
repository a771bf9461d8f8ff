"""Builds a package, once for each hash."""
