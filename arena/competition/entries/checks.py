"""The queue of submissions that are waiting to be checked."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict

from arena.bots.packaging.locate import open_kept
from arena.bots.packaging.package import DamagedCopy, Package
from arena.check.report import Mark, Step, has_passed
from arena.competition.entries.versions import decide
from arena.competition.log import log_upload
from arena.processes import Losses, Lost, TooManyLosses
from arena.records.store import Store
from arena.records.store.tables import Submission
from arena.records.store.teams import Teams
from arena.referee.conditions import PlayConditions
from arena.tournament.folder import stored_packages
from arena.workers.jobs import Examination, Examined, Job, Pool, Refused

# A build can take minutes, so the bots that have none are checked in a lane of their own.
_CHECKS_IN_A_LANE = 2
CHECKS_AT_ONCE = 2 * _CHECKS_IN_A_LANE


class Checks:
    """Hands waiting submissions to workers, and stores the verdicts."""

    def __init__(self, store: Store, pool: Pool, notice: Callable[[str], None]) -> None:
        self._store = store
        self._teams = Teams(store)
        self._pool = pool
        self._notice = notice
        self._in_hand: dict[Job, Submission] = {}
        self._packages: dict[int, Package] = {}
        self._losses = defaultdict[int, Losses](Losses)  # by submission
        self._last_turn = defaultdict[int, float](float)

    @property
    def last_ended(self) -> float | None:
        return max(self._last_turn.values(), default=None)

    def hand_out(self, conditions: Callable[[], PlayConditions]) -> dict[int, int]:
        """Begins all that it can. Returns each submission's place in its lane, or 0 if it has begun."""
        waiting = self._teams.waiting()
        for job in [job for job, submission in self._in_hand.items() if submission not in waiting]:
            self._pool.cancel(job)  # its team has been withdrawn
            del self._in_hand[job]
        places = {submission.id: 0 for submission in self._in_hand.values()}
        busy = Counter(self._has_build(submission) for submission in self._in_hand.values())
        queued: Counter[bool] = Counter()
        # One at a time for each team, so that its versions are numbered in the order sent.
        teams_ahead = {submission.team for submission in self._in_hand.values()}
        # Teams take turns, so that one with many slow uploads holds the others up only once.
        for submission in sorted(waiting, key=lambda sent: max(sent.received, self._last_turn[sent.team])):
            if submission.id in places:
                continue
            try:
                lane = self._has_build(submission)
            except DamagedCopy as error:
                self._give_up(submission, str(error))
                continue
            if busy[lane] < _CHECKS_IN_A_LANE and submission.team not in teams_ahead:
                job = Examination(self._package(submission), conditions())
                self._in_hand[job], places[submission.id] = submission, 0
                self._pool.submit(job)
                busy[lane] += 1
            else:
                queued[lane] += 1
                places[submission.id] = queued[lane]
            teams_ahead.add(submission.team)
        return places

    def take_back(self) -> None:
        for job, outcome in self._pool.collect(0):
            submission = self._in_hand.pop(job)
            params = json.dumps(self._packages.pop(submission.id).params)
            self._last_turn[submission.team] = time.time()
            if isinstance(outcome, Examined):
                report = list(map(asdict, outcome.steps))
                decide(
                    self._store,
                    submission,
                    report,
                    has_passed(outcome.steps),
                    outcome.decision_seconds,
                    params,
                )
                log_upload(self._store, submission)
            elif isinstance(outcome, Lost | Refused):
                try:
                    self._losses[submission.id].add(outcome.reason)  # it is still waiting, and goes out again
                except TooManyLosses as error:
                    self._give_up(submission, error.reason)

    def _give_up(self, submission: Submission, reason: str) -> None:
        self._store.require_in_place()
        self._notice(f"Submission {submission.id} could not be checked: {reason}")
        sorry = Step("Check", Mark.FAILED, "the arena could not check it. Tell the organiser")
        decide(self._store, submission, [asdict(sorry)], is_accepted=False)
        log_upload(self._store, submission)

    def _has_build(self, submission: Submission) -> bool:
        return self._package(submission).manifest.needs_build

    def _package(self, submission: Submission) -> Package:
        if submission.id not in self._packages:
            package_folder = stored_packages(self._store)
            self._packages[submission.id] = open_kept(
                package_folder, "your bot", submission.content_hash or ""
            )
        return self._packages[submission.id]
