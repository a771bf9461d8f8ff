"""The best play of a position with all cards seen. `docs/solver.md` describes it.

`position` needs nothing special. The other modules are compiled by Numba, and `solver.Solver` is their face.
"""
