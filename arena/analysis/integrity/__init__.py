"""Tests that give an organiser a reason to suspect unfair play."""
