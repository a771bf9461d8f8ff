"""Trains the sample bots that learn."""
