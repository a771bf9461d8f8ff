"""Asks each accepted version about the probe's positions, and after the final about each other's."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import NamedTuple

from arena.bots.packaging.locate import locate, sample_bot
from arena.bots.packaging.package import DamagedCopy, Package
from arena.bots.packaging.starters import starter_folder
from arena.competition.look_alikes import position_sets
from arena.competition.look_alikes.groups import Group, in_groups
from arena.competition.look_alikes.leads import (
    KNOWN_BOTS,
    STARTER,
    finalists,
    find_leads,
    probe_key,
    team_versions,
)
from arena.competition.play.phases import current_final
from arena.errors import HostFailure
from arena.processes import Losses, Lost, TooManyLosses
from arena.records.store import Entrant, Store
from arena.records.store.probes import keep_probes, probe_secret, probes_of
from arena.records.store.summaries import total_usage
from arena.records.store.tables import Probe
from arena.records.store.teams import Teams
from arena.referee.conditions import PlayConditions
from arena.rules import View
from arena.tournament.folder import package_of
from arena.workers.jobs import Answered, Interview, Outcome
from arena.workers.local_pool import LocalPool
from arena.workers.run_jobs import POLL_SECONDS

# The champion is slow to build and to ask. A bot that takes less CPU time than this for a choice is not it.
_SEARCHING_SECONDS = 0.0003


class PendingProbe(NamedTuple):
    """A bot, and the names of the position sets that it has not answered."""

    bot: Entrant | str
    set_names: list[str]


def pending_probes(store: Store) -> Iterator[PendingProbe]:
    """The known bots come first, so that a lead can be given at once."""
    withdrawn = Teams(store).withdrawn_versions()
    versions = [version for version in team_versions(store) if version.id not in withdrawn]
    if versions:
        set_name = position_sets.probe_name(store.rules)
        answered = probes_of(store, set_name)
        probes = [answered[version.content_hash] for version in versions if version.content_hash in answered]
        any_searches = any(probe.seconds > _SEARCHING_SECONDS for probe in probes)
        yield from _pending(store, [*_known_bots(any_searches), *versions], [set_name])
    entries = finalists(store)
    if entries:
        used = [total_usage(store, entry.id) for entry in entries.values()]
        any_searches = any(usage.cpu_seconds > _SEARCHING_SECONDS * usage.decisions for usage in used)
        rivals = [entry for entry in entries.values() if entry.id not in withdrawn]
        yield from _pending(store, [*_known_bots(any_searches), *rivals], list(entries))


def _known_bots(with_champion: bool) -> list[str]:
    if with_champion and find_spec("numba"):
        return list(KNOWN_BOTS)
    return [name for name in KNOWN_BOTS if name != "champion"]


def _pending(store: Store, bots: list[Entrant | str], set_names: list[str]) -> Iterator[PendingProbe]:
    answered = {name: probes_of(store, name) for name in set_names}
    for bot in bots:
        lacking = [name for name in set_names if probe_key(bot) not in answered[name]]
        if lacking:
            yield PendingProbe(bot, lacking)


def _outcome_of(job: Interview, pool: LocalPool, should_stop: Callable[[], bool]) -> Outcome | None:
    """Does one job. There is no outcome if it is stopped first."""
    losses = Losses()
    pool.submit(job)
    while not should_stop():
        for _, outcome in pool.collect(POLL_SECONDS):
            if not isinstance(outcome, Lost):
                return outcome
            try:
                losses.add(outcome.reason)
            except TooManyLosses:
                raise HostFailure(f"a bot could not be probed for look-alikes: {outcome.reason}") from None
            pool.submit(job)
    pool.cancel(job)
    return None


def _gist(group: Group) -> set[tuple[str, bool]]:
    """Another version of a team that is in the group is no news. Identical files are."""
    return {(name, group.source == "files") for name in group.names}


class Prober:
    """Makes the `pending_probes`, and tells the organiser of each group of look-alikes that has grown."""

    def __init__(self, store: Store, notice: Callable[[str], None]) -> None:
        self._store = store
        self._notice = notice
        self._views: dict[str, list[View]] = {}  # each position set, by its name
        self._told = [_gist(group) for group in in_groups(find_leads(store, Teams(store).entries()))]
        self._seen: object = None

    def catch_up(self, conditions: PlayConditions, should_stop: Callable[[], bool]) -> None:
        store = self._store
        teams = Teams(store)
        state = (store.entrants(), store.rules, teams.withdrawn_versions(), current_final(store))
        if state == self._seen:
            return
        with LocalPool(1, is_background=True) as pool:
            while store.rules == conditions.rules:
                pending = next(pending_probes(store), None)
                if pending is None:
                    break
                if should_stop():
                    return
                # Making a final's set also stores its subject's own choices, which are then not pending.
                unmade = [name for name in pending.set_names if name not in self._views]
                if unmade:
                    self._make_set(unmade[0])
                    continue
                self._ask(pending, conditions, pool, should_stop)
                if isinstance(pending.bot, Entrant):
                    self._tell([pending.bot.id])
        self._tell(teams.entries())
        self._seen = state

    def _make_set(self, name: str) -> None:
        store = self._store
        entry = finalists(store).get(name)
        final = current_final(store)
        if entry is None or final is None:
            self._views[name] = position_sets.probe_views(probe_secret(store), store.rules)
        else:
            sample = position_sets.final_sample(store, final.boards, entry.id, probe_secret(store))
            self._views[name] = [view for view, _ in sample]
            choices = position_sets.as_bytes(move for _, move in sample)
            keep_probes(store, [Probe(name, entry.content_hash, choices, seconds=0)])

    def _ask(
        self,
        pending: PendingProbe,
        conditions: PlayConditions,
        pool: LocalPool,
        should_stop: Callable[[], bool],
    ) -> None:
        views = [view for name in pending.set_names for view in self._views[name]]
        answered = Answered([None] * len(views), decision_seconds=0)  # for a bot that no longer builds
        package = self._package(pending.bot)
        if package is not None:
            job = Interview(package, conditions, views)
            outcome = _outcome_of(job, pool, lambda: should_stop() or self._is_withdrawn(pending.bot))
            if outcome is None:
                return
            if isinstance(outcome, Answered):
                answered = outcome
        probes = []
        start = 0
        for name in pending.set_names:
            end = start + len(self._views[name])
            choices = position_sets.as_bytes(answered.moves[start:end])
            probes.append(Probe(name, probe_key(pending.bot), choices, answered.decision_seconds))
            start = end
        keep_probes(self._store, probes)

    def _is_withdrawn(self, bot: Entrant | str) -> bool:
        return isinstance(bot, Entrant) and bot.id in Teams(self._store).withdrawn_versions()

    def _package(self, bot: Entrant | str) -> Package | None:
        if isinstance(bot, str):
            return locate(str(starter_folder("python"))) if bot == STARTER else sample_bot(bot)
        try:
            return package_of(self._store, bot)
        except DamagedCopy:
            return None

    def _tell(self, versions: list[int]) -> None:
        if not versions:
            return
        for group in in_groups(find_leads(self._store, versions)):
            gist = _gist(group)
            if not any(gist <= told for told in self._told):
                self._told.append(gist)
                self._notice(f"A look-alike, which is a lead and not a verdict: {group.sentence}")
