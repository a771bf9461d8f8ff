"""Opens a competition's rounds and its final when they are due, and plays them."""

import secrets
import threading
import time
from collections.abc import Callable, Sequence

from arena.bots.packaging.package import DamagedCopy
from arena.bots.running.threads import cores
from arena.competition.entries.uploads import Intake
from arena.competition.log import log_end_of_round
from arena.competition.play.budget import budget_for
from arena.competition.play.companions import company_for_final
from arena.competition.play.final import findings, start_of_final
from arena.competition.play.forecast import forecast
from arena.competition.play.line_up import LineUp, entries_in_need, line_up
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
from arena.errors import ArenaError
from arena.records.store import Round, Store
from arena.records.store.tables import ARENA, Absence
from arena.records.store.teams import Teams
from arena.referee.conditions import PlayConditions
from arena.tournament.folder import package_of
from arena.tournament.lifecycle import new_secret
from arena.tournament.runner import Observer, RoundRunner
from arena.tournament.stages import anchors_of, boards_for_each
from arena.workers.jobs import Pool
from arena.workers.local_pool import usual_workers
from arena.workers.pools import Machines, open_pool
from arena.workers.startup_check import startup_problems


def open_round(store: Store, entries: list[int], is_the_final: bool, opponents: Sequence[int] = ()) -> Round:
    """Adds a round, or the first stage of a final, for these entries. The house bots play too."""
    regulations, anchors = Regulations.of(store), anchors_of(store)
    field = [*entries, *opponents, *anchors]
    secrets.SystemRandom().shuffle(field)  # so that pods differ from round to round
    if not is_the_final:
        boards = boards_for_each(regulations.boards_each, len(field))
        return store.add_round(
            boards, field, new_secret(), played_for=entries if regulations.enough else None
        )
    budget = budget_for(regulations, len(entries), len(anchors))
    return store.add_round(
        budget.first_stage,
        field,
        new_secret(),
        companions=company_for_final(store),
        stage=1,
        places=budget.places,
        budget_end=store.boards_planned() + budget.boards,
    )


class Rounds:
    """Plays one round after another, until `stopping` is set."""

    def __init__(
        self, store: Store, machines: Machines, observer: Observer, intake: Intake, stopping: threading.Event
    ) -> None:
        self._store = store
        self._machines = machines
        self._observer = observer
        self._intake = intake
        self._stopping = stopping
        self._rested_until = 0.0
        if machines.scheduler is None:
            store.record_workers(min(machines.workers or usual_workers(), cores()))

    def play_what_is_due(self, conditions: Callable[[], PlayConditions]) -> None:
        """Plays the round that is unfinished or due, and any stages that follow it."""
        store = self._store
        store.reload()
        if suspended_final(store):  # no entry has changed, so there is nothing new to play
            if not self._intake.is_busy and restore_final(store):
                self._observer.notice(RESTORED)
            return
        last = store.last_round()
        round_ = last if last and not last.is_revealed else None
        if round_ is None and not self._is_due(last):
            return
        with open_pool(self._machines, self._observer.notice, is_background=True) as pool:
            if self._machines.scheduler is not None:
                store.record_workers(pool.size)
            round_ = round_ or self._open_round(conditions(), pool)
            while round_:
                round_ = self._play(round_, conditions(), pool)

    def _is_due(self, last: Round | None) -> bool:
        store, now = self._store, time.time()
        if not Teams(store).entries() or results_are_final(store):
            return False
        if has_closed(store):
            return now >= max(self._rested_until, start_of_final(store) or 0) and not self._awaits_entries()
        in_need = entries_in_need(store, Teams(store).entries())
        if not in_need:
            return False
        if has_newcomer(store, last, in_need):
            return True
        ended = max(store.last_stored(), last.abandoned or 0) if last else 0
        return now > max(self._rested_until, ended + 60 * Regulations.of(store).pause_minutes)

    def _awaits_entries(self) -> bool:
        return self._intake.is_busy or bool(Teams(self._store).waiting())

    def _open_round(self, conditions: PlayConditions, pool: Pool) -> Round | None:
        """Opens the final if entries have closed, and otherwise an ordinary round."""
        store = self._store
        is_closed = has_closed(store)
        if is_closed:
            self._require_companions(conditions, pool)
            wanted = LineUp(in_need=Teams(store).entries(), opponents=[])
        else:
            wanted = line_up(store)
        entries = wanted.in_need + wanted.opponents
        unfit = self._find_unfit(entries, conditions, pool)
        store.require_in_place()
        with store.operation(ARENA):
            if unfit is None or self._has_changed(entries, is_closed):
                return None
            for entry, reason in unfit.items():
                store.record_absence(Absence(len(store.rounds()) + 1, entry, reason))
                self._observer.notice(
                    f"{store.entrants()[entry].name} would not start, and sits this round out."
                )
            fit = [entry for entry in wanted.in_need if entry not in unfit]
            if not fit:
                self._rested_until = time.time() + 60 * max(1, Regulations.of(store).pause_minutes)
                return None
            if is_closed:
                self._observer.notice(forecast(store, fit))
                store.note("final", "it began")
            opponents = [entry for entry in wanted.opponents if entry not in unfit]
            return open_round(store, fit, is_closed, opponents)

    def _require_companions(self, conditions: PlayConditions, pool: Pool) -> None:
        """Every grade rests on them, so the final waits for one that will not start."""
        store = self._store
        entrants = store.entrants()
        companions = [package_of(store, entrants[companion]) for companion in company_for_final(store)]
        problems = startup_problems(companions, conditions, pool, should_stop=self._stopping.is_set)
        if problems:
            raise ArenaError(
                "the final is waiting for its companions. To name others, use `arena competition set DIR "
                "--field BOT...`.\n" + "\n".join(problems.values())
            )

    def _has_changed(self, entries: list[int], was_closed: bool) -> bool:
        """Whether another round has become the one to open, while these entries were being tried."""
        store = self._store
        if was_closed != has_closed(store) or current_final(store) or suspended_final(store):
            return True
        if was_closed:
            return entries != Teams(store).entries() or self._awaits_entries()
        return not set(entries) <= store.entrants().keys()

    def _find_unfit(
        self, entries: list[int], conditions: PlayConditions, pool: Pool
    ) -> dict[int, str] | None:
        """Why each entry that cannot play cannot. Nothing, if the check was cut short."""
        store = self._store
        entrants, called, unfit = store.entrants(), {}, {}
        for entry in entries:
            try:
                called[entry] = package_of(store, entrants[entry])
            except DamagedCopy as error:
                unfit[entry] = str(error)

        def should_stop() -> bool:
            return self._stopping.is_set() or not Teams(store).withdrawn_versions().isdisjoint(called)

        house = [package_of(store, entrants[anchor]) for anchor in anchors_of(store)]  # to learn their sizes
        problems = startup_problems([*called.values(), *house], conditions, pool, should_stop=should_stop)
        unfit |= {
            id_: problems[bot.content_hash] for id_, bot in called.items() if bot.content_hash in problems
        }
        return None if should_stop() else unfit

    def _play(self, round_: Round, conditions: PlayConditions, pool: Pool) -> Round | None:
        """Returns the stage that follows this round, if there is one."""
        store = self._store
        run, final = competition_run(store), current_final(store)
        entries = set((final.stages[0] if final else round_).entrants) - set(anchors_of(store))
        entries -= final.leavers(store) if final else set()
        runner = RoundRunner(store, run.seating(round_), conditions, pool, self._observer, entries)
        self._observer.begin(round_, store.boards_played(round_))
        while not self._stopping.is_set():
            for entry in entries & Teams(store).withdrawn_versions():
                runner.replace(entry, "the team was withdrawn.")
            if runner.is_done:
                break
            runner.step()
        for block in list(pool.running):
            pool.cancel(block)
        if self._stopping.is_set():
            return None
        following = run.conclude(round_)
        log_end_of_round(store, round_)
        if round_.stage and not following:
            self._announce_final()
        return following

    def _announce_final(self) -> None:
        final = current_final(self._store)
        if final is None or not final.last.is_revealed:  # it was voided
            return
        places = competition_run(self._store).standings().places_in_words
        self._observer.notice(f"The final is over. {places or ''}".strip())
        for finding in findings(self._store, final):
            self._observer.notice(finding)
