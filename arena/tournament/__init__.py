"""Runs: who meets whom, handing boards to workers, and storing what comes back."""
