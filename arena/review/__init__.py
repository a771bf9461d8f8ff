"""Looks at games and positions with the solver, with all cards seen."""
