"""The work that a competition does by itself: checking submissions, and playing rounds.

All that it needs is in the store, so after a crash it carries on from there.
"""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from arena.bots.packaging.package import DamagedCopy
from arena.bots.running.threads import cores
from arena.competition.entries.checks import CHECKS_AT_ONCE, Checks
from arena.competition.look_alikes.prober import Prober
from arena.competition.play.final import budget_for, findings, forecast, start_of_final
from arena.competition.play.phases import (
    current_final,
    has_closed,
    has_newcomer,
    results_are_final,
    suspended_final,
)
from arena.competition.play.regulations import Regulations
from arena.competition.play.run import competition_run
from arena.competition.play.voiding import RESTORED, restore_final
from arena.errors import ArenaError, describe
from arena.records.store import Round, Store
from arena.records.store.tables import Absence
from arena.records.store.teams import Teams
from arena.referee.conditions import PlayConditions, SandboxMode
from arena.tournament.folder import package_of
from arena.tournament.lifecycle import new_secret
from arena.tournament.runner import Observer, RoundRunner
from arena.tournament.settings import Settings
from arena.tournament.stages import anchors_of, boards_for_each
from arena.workers.jobs import Pool
from arena.workers.local_pool import LocalPool
from arena.workers.pools import Machines, open_pool
from arena.workers.startup_check import startup_problems

_POLL_SECONDS = 0.25
_RETRY_SECONDS = 15


def open_round(store: Store, entries: list[int], is_the_final: bool) -> Round:
    """Adds a round, or the first stage of a final, for these entries and the house bots."""
    regulations, anchors = Regulations.of(store), anchors_of(store)
    field = entries + anchors
    secrets.SystemRandom().shuffle(field)  # so that pods differ from round to round
    if not is_the_final:
        return store.add_round(boards_for_each(regulations.boards_each, len(field)), field, new_secret())
    budget = budget_for(regulations, len(entries), len(anchors))
    staging = {"stage": 1, "places": budget.places, "budget_end": store.boards_planned() + budget.boards}
    return store.add_round(budget.first_stage, field, new_secret(), None, (), **staging)


class CompetitionRunner:
    """Checks submissions and plays rounds. Each duty has a thread of its own, until `stopping` is set."""

    def __init__(self, folder: Path, sandbox: SandboxMode, machines: Machines, observer: Observer) -> None:
        self.stopping = threading.Event()
        self.unpacking: set[int] = set()  # the teams whose uploads came in time, and are not yet stored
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

    def probe_entries(self) -> None:
        self._keep_at(self._probe_entries)

    def _probe_entries(self, store: Store) -> None:
        prober = Prober(store, self._observer.notice)
        while not self.stopping.wait(_POLL_SECONDS):
            prober.catch_up(self._conditions(store), self.stopping.is_set)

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
        if self._machines.scheduler is None:
            store.record_workers(min(self._machines.workers or cores(), cores()))
        while not self.stopping.wait(_POLL_SECONDS):
            if suspended_final(store):  # no entry has changed, so there is nothing new to play
                if not self.unpacking and restore_final(store):
                    self._observer.notice(RESTORED)
                continue
            conditions, rounds = self._conditions(store), store.rounds()
            round_ = rounds[-1] if rounds and not rounds[-1].is_revealed else None
            if round_ or self._is_due(store, rounds):
                with open_pool(self._machines, self._observer.notice, is_background=True) as pool:
                    if self._machines.scheduler is not None:
                        store.record_workers(pool.size)
                    round_ = round_ or self._open_round(store, conditions, pool)
                    while round_:
                        round_ = self._play(store, round_, self._conditions(store), pool)

    def _is_due(self, store: Store, rounds: list[Round]) -> bool:
        if not Teams(store).entries() or results_are_final(store):
            return False
        last = rounds[-1] if rounds else Round(0, 1, 0, "[]", "", "", True, None, 0.0)
        now, pause = time.time(), 60 * Regulations.of(store).pause_minutes
        if has_closed(store):
            is_paused = now < (start_of_final(store) or 0)
            return not (is_paused or self._awaits_entries(store) or now < self._rested_until)
        if has_newcomer(store, last):
            return True
        return now > max(self._rested_until, max(store.last_stored(), last.abandoned or 0) + pause)

    def _awaits_entries(self, store: Store) -> bool:
        return bool(self.unpacking or Teams(store).waiting())

    def _open_round(self, store: Store, conditions: PlayConditions, pool: Pool) -> Round | None:
        """Opens the final if entries have closed, and otherwise an ordinary round."""
        entries, is_closed = Teams(store).entries(), has_closed(store)
        unfit = self._find_unfit(store, entries, conditions, pool)
        store.require_in_place()
        with store.transaction():
            store.reload()
            is_frozen = entries == Teams(store).entries() and not self._awaits_entries(store)
            has_lost_one = not set(entries) <= store.entrants().keys()
            if (
                unfit is None
                or has_lost_one
                or current_final(store)
                or suspended_final(store)
                or is_closed != has_closed(store)
                or (is_closed and not is_frozen)
            ):
                return None
            for entry, reason in unfit.items():
                store.record_absence(Absence(len(store.rounds()) + 1, entry, reason))
                self._observer.notice(
                    f"{store.entrants()[entry].name} would not start, and sits this round out."
                )
            if not (entries := [entry for entry in entries if entry not in unfit]):
                self._rested_until = time.time() + 60 * max(1, Regulations.of(store).pause_minutes)
                return None
            if is_closed:
                self._observer.notice(forecast(store, entries))
                store.note("final", "it began")
            return open_round(store, entries, is_closed)

    def _find_unfit(
        self, store: Store, entries: list[int], conditions: PlayConditions, pool: Pool
    ) -> dict[int, str] | None:
        """Why each entry that cannot play cannot. Nothing, if the check was cut short."""
        entrants, called, unfit = store.entrants(), {}, {}
        for entry in entries:
            try:
                called[entry] = package_of(store, entrants[entry])
            except DamagedCopy as error:
                unfit[entry] = str(error)

        def should_stop() -> bool:
            return self.stopping.is_set() or not Teams(store).withdrawn_versions().isdisjoint(called)

        house = [package_of(store, entrants[anchor]) for anchor in anchors_of(store)]  # to learn their sizes
        problems = startup_problems([*called.values(), *house], conditions, pool, should_stop=should_stop)
        unfit |= {
            id_: problems[bot.content_hash] for id_, bot in called.items() if bot.content_hash in problems
        }
        return None if should_stop() else unfit

    def _play(self, store: Store, round_: Round, conditions: PlayConditions, pool: Pool) -> Round | None:
        """Returns the stage that follows this round, if there is one."""
        run, final = competition_run(store), current_final(store)
        entries = set((final.stages[0] if final else round_).entrants) - set(anchors_of(store))
        entries -= final.leavers(store) if final else set()
        runner = RoundRunner(store, run.seating(round_), conditions, pool, self._observer, entries)
        self._observer.begin(round_, store.boards_played(round_))
        while not self.stopping.is_set():
            for entry in entries & Teams(store).withdrawn_versions():
                runner.replace(entry, "the team was withdrawn.")
            if runner.is_done:
                break
            runner.step()
        for block in list(pool.running):
            pool.cancel(block)
        if self.stopping.is_set():
            return None
        following = run.conclude(round_)
        if not following and round_.stage and (final := current_final(store)) and final.last.is_revealed:
            self._observer.notice(
                " ".join(["The final is over.", competition_run(store).standings().places_in_words or ""])
            )
            for finding in findings(store, final):
                self._observer.notice(finding)
        return following
