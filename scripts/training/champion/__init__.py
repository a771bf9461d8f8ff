"""Trains the networks of the sample bot `champion`."""
