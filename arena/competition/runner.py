"""The work that a competition does by itself. All that it needs is in the store, so it outlives a crash."""

import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from arena.competition.entries.checks import CHECKS_AT_ONCE, Checks
from arena.competition.entries.uploads import Intake
from arena.competition.health.pulse import PlayWatcher, Pulse, StopSignal, Watchdog
from arena.competition.look_alikes.prober import Prober
from arena.competition.play.rounds import Rounds
from arena.competition.storage.clean_up import CleanUp
from arena.competition.storage.limits import room_in_words
from arena.competition.storage.usage import room_left
from arena.errors import ArenaError, describe
from arena.records.store import Store
from arena.referee.conditions import PlayConditions, SandboxMode
from arena.tournament.runner import Observer
from arena.tournament.settings import Settings
from arena.workers.local_pool import LocalPool
from arena.workers.pools import Machines

_POLL_SECONDS = 0.25
_DISK_SECONDS = 1
_CLEAN_UP_SECONDS = 10
_RETRY_SECONDS = 15


class CompetitionRunner:
    """Checks submissions, plays rounds, probes entries and tends the disk, each in a thread of its own."""

    def __init__(
        self, folder: Path, sandbox: SandboxMode, machines: Machines, observer: Observer, runs_entries: bool
    ) -> None:
        self._watchdog = Watchdog()
        self.stopping = StopSignal(self._watchdog)
        self.intake = Intake(is_open=runs_entries)
        self.duties = [self.watch_disk, self.clean_up, self.update_store_file]
        if runs_entries:
            self.duties += [self.check_submissions, self.play_rounds, self.probe_entries]
        # It is set while the disk is nearly full, and once the server is stopping.
        self._halted = StopSignal(self._watchdog)
        # Only the rounds' own thread clears this, so a round that was cut short never passes for whole.
        self._leave_round = StopSignal(self._watchdog)
        self._folder = folder
        self._sandbox = sandbox
        self._machines = machines
        self._pulse = Pulse(takes_uploads=runs_entries, started=time.time())
        self._observer = PlayWatcher(self._pulse, observer)
        self._places: dict[int, int] = {}

    def place_of(self, submission: int) -> int | None:
        """Its place in the queue, or 0 while it is being checked."""
        return self._places.get(submission)

    def pulse(self) -> Pulse:
        latest = {"taken": time.time(), "duties_seen": self._watchdog.all_seen_since}
        return self._pulse.model_copy(update=latest)

    def report_failure(self, text: str) -> None:
        self._pulse.failed = time.time()
        self._observer.notice(text)

    def check_submissions(self) -> None:
        self._keep_at(self._check_submissions)

    def play_rounds(self) -> None:
        self._keep_at(self._play_rounds)

    def probe_entries(self) -> None:
        self._keep_at(self._probe_entries)

    def clean_up(self) -> None:
        self._keep_at(self._clean_up)

    def watch_disk(self) -> None:
        self._keep_at(self._watch_disk)
        self._halt()

    def update_store_file(self) -> None:
        self._keep_at(self._update_store_file)

    def _update_store_file(self, store: Store) -> None:
        while not self.stopping.wait(_POLL_SECONDS):
            store.update_file()

    def _halt(self) -> None:
        self._halted.set()
        self._leave_round.set()

    def _clean_up(self, store: Store) -> None:
        clean_up = CleanUp(store, self.stopping.is_set)
        while not self.stopping.is_set():
            clean_up.run()
            self.stopping.wait(_CLEAN_UP_SECONDS)

    def _watch_disk(self, store: Store) -> None:
        while not self.stopping.is_set():
            store.reload()
            room = room_left(store)
            if room.is_nearly_full != self._halted.is_set():
                if room.is_nearly_full:
                    self._halt()
                else:
                    self._halted.clear()
                self._observer.notice(room_in_words(room))
            self.stopping.wait(_DISK_SECONDS)

    def _probe_entries(self, store: Store) -> None:
        prober = Prober(store, self._observer.notice)
        while not self.stopping.wait(_POLL_SECONDS):
            if not self._halted.is_set():
                prober.catch_up(self._conditions(store), self._halted.is_set)

    def _keep_at(self, duty: Callable[[Store], None]) -> None:
        self._watchdog.watch_this_thread()
        while not self.stopping.is_set():
            try:
                with Store.open(self._folder, write=True) as store:
                    duty(store)
            except (ArenaError, OSError) as error:
                self.report_failure(f"The arena will try again, and no bot is to blame: {describe(error)}")
            except Exception:  # a fault in one duty must stop neither the others nor the site
                self.report_failure(
                    f"The arena has a fault of its own, and will try again. Please report it:\n"
                    f"{traceback.format_exc()}"
                )
            self.stopping.wait(_RETRY_SECONDS)

    def _conditions(self, store: Store) -> PlayConditions:
        store.reload()
        return replace(Settings.of(store).conditions, sandbox=self._sandbox)

    def _check_submissions(self, store: Store) -> None:
        with LocalPool(CHECKS_AT_ONCE, is_background=True) as pool:
            checks = Checks(store, pool, self._observer.notice)
            while not self.stopping.wait(_POLL_SECONDS):
                checks.take_back()
                self._pulse.checked = checks.last_ended or self._pulse.checked
                if not self._halted.is_set():
                    self._places = checks.hand_out(lambda: self._conditions(store))

    def _play_rounds(self, store: Store) -> None:
        rounds = Rounds(store, self._machines, self._observer, self.intake, self._leave_round)
        while not self.stopping.wait(_POLL_SECONDS):
            self._leave_round.clear()
            if not self._halted.is_set():
                rounds.play_what_is_due(lambda: self._conditions(store))
