"""Ratings, standings and comparisons, each with its interval."""
