"""What bots chose when they were probed for likeness. Only the organiser sees any of it."""

import secrets

from arena.records.store.store import Store
from arena.records.store.tables import PROBES, RUN, Probe


def probe_secret(store: Store) -> str:
    """It is made on first use, and is never revealed."""
    with store.transaction():
        (run,) = RUN.select(store.db)
        if (secret := run.probe_secret) is None:
            RUN.update(store.db, 1, probe_secret=(secret := secrets.token_hex(32)))
    return secret


def probes_of(store: Store, set_name: str) -> dict[str, Probe]:
    return {probe.bot: probe for probe in PROBES.select(store.db, "quiz = ?", set_name)}


def keep_probes(store: Store, probes: list[Probe]) -> None:
    with store.transaction():
        PROBES.insert(store.db, probes, "REPLACE")
