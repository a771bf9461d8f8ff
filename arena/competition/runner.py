"""The work that a competition does by itself: checking submissions, and playing rounds.

All that it needs is in the store, so after a crash it carries on from there.
"""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from math import ceil
from pathlib import Path

from arena.bots.packaging.package import DamagedCopy
from arena.competition.checks import CHECKS_AT_ONCE, Checks
from arena.errors import ArenaError, describe
from arena.records.store import Round, Store
from arena.records.store.tables import Absence
from arena.records.store.teams import Teams
from arena.referee.conditions import PlayConditions, SandboxMode
from arena.tournament.folder import package_of
from arena.tournament.kinds import run_of
from arena.tournament.lifecycle import new_secret
from arena.tournament.runner import Observer, RoundRunner
from arena.tournament.settings import Settings
from arena.workers.jobs import Pool
from arena.workers.local_pool import LocalPool
from arena.workers.pools import Machines, open_pool
from arena.workers.startup_check import startup_problems

_POLL_SECONDS = 0.25
_RETRY_SECONDS = 15


def closing_time(store: Store) -> float | None:
    """When the last team's entries close."""
    regulations = Settings.of(store).competition
    own = [team.deadline or 0 for team in Teams(store).all() if not team.is_withdrawn]
    return regulations.deadline and max([regulations.deadline, *own])


def has_closed(store: Store) -> bool:
    closes = closing_time(store)
    return closes is not None and time.time() > closes


def latest_versions(store: Store) -> list[int]:
    teams, entrants = Teams(store), store.entrants()
    versions = teams.versions()
    latest = [versions[team.id][-1] for team in teams.all() if team.id in versions and not team.is_withdrawn]
    return [entrant for entrant in latest if not entrants[entrant].disqualified]


def is_final(store: Store) -> bool:
    """Whether entries have closed, and a whole round has been played since with the last versions, if any."""
    closes, rounds = closing_time(store), store.rounds()
    if closes is None or time.time() <= closes or Teams(store).waiting():
        return False
    if not rounds:
        return not latest_versions(store)
    last = rounds[-1]
    is_enough = not latest_versions(store) or (last.began > closes and not _has_newcomer(store, last))
    return last.is_revealed and is_enough


def _has_newcomer(store: Store, last: Round) -> bool:
    sat_out = {absence.entrant for absence in store.absences(last.id)}
    return not set(latest_versions(store)) <= {*last.entrants, *sat_out}


class CompetitionRunner:
    """Checks submissions and plays rounds. Each duty has a thread of its own, until `stopping` is set."""

    def __init__(self, folder: Path, sandbox: SandboxMode, machines: Machines, observer: Observer) -> None:
        self.stopping = threading.Event()
        self._folder = folder
        self._sandbox = sandbox
        self._machines = machines
        self._observer = observer
        self._rested_until = 0.0
        self._places: dict[int, int] = {}

    def place_of(self, submission: int) -> int | None:
        """Its place in the queue, or 0 while it is being checked."""
        return self._places.get(submission)

    def check_submissions(self) -> None:
        self._keep_at(self._check_submissions)

    def play_rounds(self) -> None:
        self._keep_at(self._play_rounds)

    def _keep_at(self, duty: Callable[[Store], None]) -> None:
        while not self.stopping.is_set():
            try:
                with Store.open(self._folder, write=True) as store:
                    duty(store)
            except (ArenaError, OSError) as error:
                self._observer.notice(f"The arena will try again, and no bot is to blame: {describe(error)}")
                self.stopping.wait(_RETRY_SECONDS)

    def _conditions(self, store: Store) -> PlayConditions:
        store.reload()
        return replace(Settings.of(store).conditions, sandbox=self._sandbox)

    def _check_submissions(self, store: Store) -> None:
        with LocalPool(CHECKS_AT_ONCE, is_background=True) as pool:
            checks = Checks(store, pool, self._observer.notice)
            while not self.stopping.wait(_POLL_SECONDS):
                checks.take_back()
                self._places = checks.hand_out(lambda: self._conditions(store))

    def _play_rounds(self, store: Store) -> None:
        while not self.stopping.wait(_POLL_SECONDS):
            conditions, rounds = self._conditions(store), store.rounds()
            unfinished = rounds[-1] if rounds and not rounds[-1].is_revealed else None
            if unfinished or self._is_due(store, rounds):
                with open_pool(self._machines, self._observer.notice, is_background=True) as pool:
                    if round_ := unfinished or self._open_round(store, conditions, pool):
                        self._play(store, round_, conditions, pool)

    def _is_due(self, store: Store, rounds: list[Round]) -> bool:
        if not latest_versions(store) or is_final(store):
            return False
        now, is_closed = time.time(), has_closed(store)
        if is_closed and Teams(store).waiting():
            return False
        last = rounds[-1] if rounds else Round(0, 1, 0, "[]", "", "", True, None, 0.0)
        if _has_newcomer(store, last):
            return True
        if now < self._rested_until:
            return False
        last_active = max(store.last_stored(), last.abandoned or 0)
        return is_closed or now > last_active + 60 * Settings.of(store).competition.pause_minutes

    def _open_round(self, store: Store, conditions: PlayConditions, pool: Pool) -> Round | None:
        teams, entrants = Teams(store), store.entrants()
        called, unfit = {}, {}
        for id_ in latest_versions(store):
            try:
                called[id_] = package_of(store, entrants[id_])
            except DamagedCopy as error:
                unfit[id_] = str(error)

        def should_stop() -> bool:
            return self.stopping.is_set() or not teams.withdrawn_versions().isdisjoint(called)

        problems = startup_problems(called.values(), conditions, pool, should_stop=should_stop)
        unfit |= {
            id_: problems[bot.content_hash] for id_, bot in called.items() if bot.content_hash in problems
        }
        field = [id_ for id_ in called if id_ not in unfit]
        if should_stop():
            return None
        store.require_in_place()
        with store.transaction():
            for id_, reason in unfit.items():
                store.record_absence(Absence(len(store.rounds()) + 1, id_, reason))
                self._observer.notice(f"{entrants[id_].name} would not start, and sits this round out.")
            if not field:
                self._rested_until = time.time() + 60 * max(1, Settings.of(store).competition.pause_minutes)
                return None
            field += teams.anchors()
            secrets.SystemRandom().shuffle(field)  # so that pods differ from round to round
            return store.add_round(
                ceil(Settings.of(store).competition.boards_each * len(field) / 4), field, new_secret()
            )

    def _play(self, store: Store, round_: Round, conditions: PlayConditions, pool: Pool) -> None:
        teams = Teams(store)
        entries = set(round_.entrants) - set(teams.anchors())
        runner = RoundRunner(store, run_of(store).seating(round_), conditions, pool, self._observer, entries)
        self._observer.begin(round_, store.boards_played(round_))
        while not runner.is_done:
            if self.stopping.is_set():
                return
            for entrant in entries & teams.withdrawn_versions():
                runner.replace(entrant, "the team was withdrawn.")
            runner.step()
        store.reveal(round_)
