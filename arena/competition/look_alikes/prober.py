"""Asks each accepted version about the probe's positions, and after the final about each other's."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import islice
from typing import NamedTuple

from arena.bots.packaging.locate import locate, sample_bot
from arena.bots.packaging.package import DamagedCopy, Package
from arena.bots.packaging.starters import starter_folder
from arena.competition.look_alikes import position_sets
from arena.competition.look_alikes.leads import KNOWN_BOTS, STARTER, finalists, find_leads, team_versions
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


class Owed(NamedTuple):
    """A bot, and the quizzes that it has not answered."""

    bot: Entrant | str
    quizzes: list[str]

    @property
    def key(self) -> str:
        return self.bot if isinstance(self.bot, str) else self.bot.content_hash


def still_owed(store: Store) -> Iterator[Owed]:
    """The known bots come first, so that a lead can be given at once."""
    withdrawn = Teams(store).withdrawn_versions()
    versions = [version for version in team_versions(store) if version.id not in withdrawn]
    probe = position_sets.probe_name(store.rules)
    answered = probes_of(store, probe)
    searches = any(
        answered[v.content_hash].seconds > _SEARCHING_SECONDS for v in versions if v.content_hash in answered
    )
    yield from _owed([*_known_bots(searches), *versions] if versions else [], [probe], store)
    if entries := finalists(store):
        used = [total_usage(store, entry.id) for entry in entries.values()]
        searches = any(usage.cpu_seconds > _SEARCHING_SECONDS * usage.decisions for usage in used)
        rivals = [entry for entry in entries.values() if entry.id not in withdrawn]
        yield from _owed([*_known_bots(searches), *rivals], list(entries), store)


def _known_bots(with_champion: bool) -> list[str]:
    return [name for name in KNOWN_BOTS if name != "champion" or (with_champion and find_spec("numba"))]


def _owed(bots: list[Entrant | str], names: list[str], store: Store) -> Iterator[Owed]:
    answered = {quiz: probes_of(store, quiz).keys() for quiz in names}
    for owed in (Owed(bot, []) for bot in bots):
        if lacking := [quiz for quiz in names if owed.key not in answered[quiz]]:
            yield owed._replace(quizzes=lacking)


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


class Prober:
    """Does what is `still_owed`, and tells the organiser of each new lead."""

    def __init__(self, store: Store, notice: Callable[[str], None]) -> None:
        self._store = store
        self._notice = notice
        self._views: dict[str, list[View]] = {}
        self._told = {lead.sentence for lead in find_leads(store, Teams(store).entries())}
        self._seen: object = None

    def catch_up(self, conditions: PlayConditions, should_stop: Callable[[], bool]) -> None:
        store, teams = self._store, Teams(self._store)
        state = (store.entrants(), store.rules, teams.withdrawn_versions(), current_final(store))
        if state == self._seen:
            return
        with LocalPool(1, is_background=True) as pool:
            while store.rules == conditions.rules and (owed := next(still_owed(store), None)):
                if should_stop():
                    return
                # Making a final's quiz also stores its subject's own choices, which are then not owed.
                if unmade := [quiz for quiz in owed.quizzes if quiz not in self._views]:
                    self._make(unmade[0])
                    continue
                self._ask(owed, conditions, pool, should_stop)
                self._tell([owed.bot.id] if isinstance(owed.bot, Entrant) else [])
        self._tell(teams.entries())
        self._seen = state

    def _make(self, quiz: str) -> None:
        store = self._store
        entry, final = finalists(store).get(quiz), current_final(store)
        if entry is None or final is None:
            self._views[quiz] = position_sets.probe_views(probe_secret(store), store.rules)
        else:
            sample = position_sets.final_sample(store, final.boards, entry.id, probe_secret(store))
            self._views[quiz] = [view for view, _ in sample]
            keep_probes(
                store,
                [Probe(quiz, entry.content_hash, position_sets.as_bytes(move for _, move in sample), 0)],
            )

    def _ask(
        self, owed: Owed, conditions: PlayConditions, pool: LocalPool, should_stop: Callable[[], bool]
    ) -> None:
        views = [view for quiz in owed.quizzes for view in self._views[quiz]]
        answered = Answered([None] * len(views), 0)  # for a bot that no longer builds
        package = self._package(owed.bot)
        if package is not None:
            job = Interview(package, conditions, views)
            outcome = _outcome_of(job, pool, lambda: should_stop() or self._is_withdrawn(owed.bot))
            if outcome is None:
                return
            if isinstance(outcome, Answered):
                answered = outcome
        moves, seconds = iter(answered.moves), answered.decision_seconds
        choices = {
            quiz: position_sets.as_bytes(islice(moves, len(self._views[quiz]))) for quiz in owed.quizzes
        }
        keep_probes(self._store, [Probe(quiz, owed.key, made, seconds) for quiz, made in choices.items()])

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
        for lead in find_leads(self._store, versions) if versions else ():
            if lead.sentence not in self._told:
                self._told.add(lead.sentence)
                self._notice(f"A look-alike, which is a lead and not a verdict: {lead.sentence}")
