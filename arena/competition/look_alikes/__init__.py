"""Finds bots that play alike. What it finds is a lead for the organiser, and never a verdict."""
