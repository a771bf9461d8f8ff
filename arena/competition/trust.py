"""Keeps `sign_up=open` apart from what is safe only with teams that the organiser knows."""

from arena.competition.play.regulations import Regulations
from arena.errors import ArenaError
from arena.records.run_lock import is_being_run
from arena.records.store import Store
from arena.records.store.tables import ORGANISER
from arena.referee.conditions import PlayConditions


def require_safe_builds(regulations: Regulations, conditions: PlayConditions) -> None:
    if regulations.sign_up == "open" and conditions.build_network:
        raise ArenaError(
            "sign_up=open cannot go with builds that have the network, since any stranger's code could then "
            "reach it. Nothing was changed. Use --no-build-network, or --setting sign_up=approval."
        )


def require_safe_server(store: Store, regulations: Regulations) -> None:
    if regulations.sign_up == "open" and store.trusts_entrants and is_being_run(store.folder):
        raise ArenaError(
            "sign_up=open cannot go with --trust-entrants, which the running server has. Nothing was "
            "changed. Start it again without that option, or use --setting sign_up=approval."
        )


def declare_trust(store: Store, trusts_entrants: bool) -> None:
    """A server calls this as it starts, once it holds the folder's lock."""
    with store.operation(ORGANISER):
        if trusts_entrants and Regulations.of(store).sign_up == "open":
            raise ArenaError(
                "--trust-entrants cannot go with sign_up=open, since any stranger's code could then run "
                "without a sandbox. Leave the option out, or set sign_up=approval first."
            )
        store.record_trust(trusts_entrants)
