"""Tournaments: who meets whom, the blocks that workers play, and seeing them all stored."""
