"""Trains the sample bot `scholar`."""
