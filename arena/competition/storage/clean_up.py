"""Removes what a competition needs no longer.

What is to go follows from the store alone, so a clean-up that was killed is finished by the next.
"""

from collections import defaultdict
from collections.abc import Callable

from arena.bots.building.clearing import release_builds
from arena.bots.running.workspace import remove_tree
from arena.competition.play.regulations import Regulations
from arena.competition.storage.expiry import expired_rounds, remove_logs
from arena.competition.storage.files import (
    bots_not_shared,
    remove_unlinked_files,
    share_files,
    unless_files_are_held,
)
from arena.records.store import Round, Store
from arena.records.store.expiry import count_refused, superseded_uploads
from arena.records.store.teams import Teams
from arena.records.store.writings import delete_notes
from arena.tournament.folder import stored_packages


class CleanUp:
    """One server's clean-up. It remembers what it has done, only so that it need not look again."""

    def __init__(self, store: Store, should_stop: Callable[[], bool] = lambda: False) -> None:
        self._store = store
        self._should_stop = should_stop
        self._has_shared = False
        self._refusals_seen: int | None = None
        self._rounds_cleared: dict[int, int] = {}  # how many, for each entrant

    def run(self) -> None:
        """What a backup or an upload is holding is left for the next time."""
        store = self._store
        store.reload()
        store.require_in_place()
        is_on = Regulations.of(store).clean_up
        if is_on:
            release_builds(stored_packages(store), needed=_hashes_to_be_run(store))
            self._remove_refused_uploads()
            self._expire_logs_and_notes()
            self._share_earlier_bots()
        self._free_unlinked_files()

    def _remove_refused_uploads(self) -> None:
        store, packages = self._store, stored_packages(self._store)
        with unless_files_are_held(store.folder) as is_free:
            if not is_free:
                return
            for content_hash in superseded_uploads(store):
                if (packages / content_hash).exists():
                    # Renamed first, so that no kill leaves half a bot under its hash.
                    remove_tree(packages / f".old-{content_hash}")
                    (packages / content_hash).rename(packages / f".old-{content_hash}")
            for leftover in list(packages.glob(".old-*")):
                remove_tree(leftover)
                self._refusals_seen = None

    def _free_unlinked_files(self) -> None:
        """Only a refusal can leave any."""
        refusals = count_refused(self._store)
        if refusals != self._refusals_seen:
            with unless_files_are_held(self._store.folder) as is_free:
                if is_free:
                    remove_unlinked_files(self._store.folder)
                    self._refusals_seen = refusals

    def _expire_logs_and_notes(self) -> None:
        store = self._store
        expired = expired_rounds(store)
        due = {}
        for entrant, rounds in expired.items():
            not_cleared = rounds[self._rounds_cleared.get(entrant, 0) :]
            if not_cleared:
                due[entrant] = not_cleared
        if not due:
            return
        with unless_files_are_held(store.folder) as is_free:
            if not is_free:
                return
            remove_logs(store, due)
        authors = defaultdict[Round, list[int]](list)
        for entrant, rounds in due.items():
            for round_ in rounds:
                authors[round_].append(entrant)
        for round_, entrants in authors.items():  # each in a transaction of its own, so that play goes on
            if self._should_stop():
                return
            with store.transaction():
                delete_notes(store.db, round_.boards, entrants)
        self._rounds_cleared = {entrant: len(rounds) for entrant, rounds in expired.items()}

    def _share_earlier_bots(self) -> None:
        """An upload is shared as it comes, so this is needed only once."""
        if self._has_shared:
            return
        folder = self._store.folder
        for bot in bots_not_shared(folder):
            if self._should_stop():
                return
            share_files(folder, bot)
        self._has_shared = True


def _hashes_to_be_run(store: Store) -> set[str]:
    """Those of the entries, the round in play, the uploads that wait, and the bots of no team."""
    teams = Teams(store)
    with store.transaction(write=False):
        entrants, last_round, waiting = store.entrants(), store.last_round(), teams.waiting()
        of_teams = {version for versions in teams.versions().values() for version in versions}
        needed = {*teams.entries(), *(entrants.keys() - of_teams)}
    if last_round and not last_round.is_revealed:
        needed.update(last_round.entrants)
    hashes = {entrants[entrant].content_hash for entrant in needed}
    return hashes | {sent.content_hash for sent in waiting if sent.content_hash}
