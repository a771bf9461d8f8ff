"""Stands in for a starter's libraries, which would be slow to build."""

from arena.bots.building import dependencies
from arena.bots.building.library_sources import edition_of


def keep_for_rust(home, host):
    """Keeps this folder as if the Rust starter's build had left it. Returns where it is kept."""
    dependencies.keep("rust", host, edition_of("rust"), home, built=home)
    return dependencies.find_kept("rust", host)
