"""Blocks on a Dask cluster. Each task is tied to a worker, so that a bot is sent only where it is lacking."""

import logging
import pickle
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from threading import Event
from typing import Any

import dask.config
from distributed import Client, Future
from distributed.comm import resolve_address

from arena.errors import ArenaError
from arena.processes import Lost
from arena.workers.cluster import tasks as cluster_tasks
from arena.workers.cluster.members import ANSWER_SECONDS, Member, Members
from arena.workers.jobs import Block, Checked, Job, Outcome, Refused, StartupCheck

_ROLL_CALL_SECONDS = 1.0
# How long a cluster may have no worker, before any has come and after all have gone.
_FIRST_WORKER_SECONDS = 10
_NEXT_WORKER_SECONDS = 60
# A job that outlives this many workers may be what is killing them.
_MOST_MOVES = 5
_SETTINGS = {
    "distributed.comm.timeouts.connect": f"{ANSWER_SECONDS}s",
    "distributed.admin.large-graph-warning-threshold": "8GB",
}


@contextmanager
def open_cluster(address: str, most: int | None, notice: Callable[[str], None]) -> Iterator["ClusterPool"]:
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # what matters is reported in plain words
    with dask.config.set(_SETTINGS):
        try:
            resolve_address(address)  # a client that is given a bad one is slow to close
            client = Client(address, timeout=ANSWER_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise ArenaError(
                f"cannot reach a Dask scheduler at {address}: {error.__cause__ or error}"
            ) from None
        try:
            yield ClusterPool(client, address, most, notice)
        finally:
            with suppress(OSError):
                client.close(timeout=1)


class ClusterPool:
    """Does jobs on a cluster's workers, and moves them when a worker leaves."""

    def __init__(self, client: Client, address: str, most: int | None, notice: Callable[[str], None]) -> None:
        self.running: dict[Job, float] = {}
        self.footprints: dict[str, int] = {}
        self.memory_for_bots: int | None = None
        self._client = client
        self._address = address
        self._most = most
        self._notice = notice
        self._members = Members(client, notice)
        self._placed: dict[Job, tuple[Member, Future]] = {}
        self._moves: Counter[Job] = Counter()
        self._news = Event()
        self._topic = f"arena-{uuid.uuid4().hex}"
        self._progress: dict[str, float] = {}
        self._next_roll_call = 0.0
        self._patience = _FIRST_WORKER_SECONDS
        self._empty_since: float | None = None
        client.subscribe_topic(self._topic, self._hear)
        while not self._members.fit:
            self.collect(_ROLL_CALL_SECONDS / 10)
        self._patience = _NEXT_WORKER_SECONDS

    @property
    def size(self) -> int:
        threads = max(1, sum(member.threads for member in self._members.fit.values()))
        return min(threads, self._most or threads)

    def submit(self, job: Job) -> None:
        self.running[job] = 0.0
        self._news.set()

    def cancel(self, job: Job) -> None:
        del self.running[job], self._moves[job]
        if job in self._placed:
            member, future = self._placed.pop(job)
            member.jobs -= 1
            future.release()

    def collect(self, seconds: float) -> list[tuple[Job, Outcome]]:
        self._news.wait(seconds)
        self._news.clear()
        try:
            ended = []
            for job in list(self._placed):
                outcome = self._outcome(job)
                if outcome is not None:
                    ended.append((job, outcome))
            for job, _ in ended:
                del self.running[job], self._moves[job]
            self._keep_track()
            self._place_jobs()
        except (OSError, CancelledError, RuntimeError) as error:
            raise ArenaError(
                f"the Dask scheduler at {self._address} has stopped answering: {str(error).rstrip('.')}."
            ) from None
        return ended

    def _hear(self, event: tuple[float, Any]) -> None:
        key, boards = event[1]
        if key in self._progress:
            self._progress[key] = boards

    def _keep_track(self) -> None:
        now, members = time.monotonic(), self._members
        if now >= self._next_roll_call:
            self._next_roll_call = now + _ROLL_CALL_SECONDS
            members.call_the_roll()
        if members.fit:
            self._empty_since = None
        elif members.unfit:
            raise ArenaError(
                "\n".join([f"no worker at {self._address} can play.", *members.unfit.values()][:6])
            )
        elif self._empty_since is None:
            self._empty_since = now
            self._notice(f"The cluster has no workers. Waiting {self._patience} s for one.")
        elif now - self._empty_since > self._patience:
            raise ArenaError(f"the cluster has no workers. Start one with: dask worker {self._address}")

    def _place_jobs(self) -> None:
        for job in [job for job in self.running if job not in self._placed]:
            free = [member for member in self._members.fit.values() if member.jobs < member.threads]
            if not free:
                return
            member = min(free, key=lambda member: member.jobs / member.threads)
            member.jobs += 1
            future = self._send(job, member)
            future.add_done_callback(lambda _: self._news.set())
            self._placed[job] = (member, future)
            self._progress[str(future.key)] = 0.0

    def _send(self, job: Job, member: Member) -> Future:
        if isinstance(job, StartupCheck):
            return self._prepared(job, member)
        assert isinstance(job, Block)
        # Every worker sees each bot start once, so that what a machine lacks never becomes a bot's fault.
        # The values that a trial tries may be the very ones that stop it from starting.
        bots = [bot if job.only_leg is None else replace(bot, changes={}) for bot in job.packages.values()]
        prepared = [self._prepared(StartupCheck(bot, job.conditions), member) for bot in bots]
        return self._task(member, cluster_tasks.play, pickle.dumps(job), self._topic, *prepared)

    def _prepared(self, check: StartupCheck, member: Member) -> Future:
        bot = check.package.content_hash
        if bot not in member.prepared:
            files = None if bot in member.cached else cluster_tasks.bundle(check.package)
            starting = StartupCheck(check.package, check.conditions)
            member.prepared[bot] = self._task(member, cluster_tasks.prepare, pickle.dumps(starting), files)
        return member.prepared[bot]

    def _task(self, member: Member, function: Callable[..., bytes], *arguments: object) -> Future:
        key = f"{function.__name__}-{uuid.uuid4().hex}"
        return self._client.submit(function, *arguments, key=key, workers=[member.address])

    def _outcome(self, job: Job) -> Outcome | None:
        """Nothing, if the job is still in hand or must go to another worker."""
        member, future = self._placed[job]
        is_there = member.address in self._members.fit
        if is_there and not future.done():
            self.running[job] = self._progress.get(str(future.key), 0.0)
            return None
        member.jobs -= 1
        self.running[job] = 0.0
        del self._placed[job]
        self._progress.pop(str(future.key), None)
        outcome = _result(future) if is_there else None
        if isinstance(outcome, Lost):
            member.prepared.clear()
        elif isinstance(outcome, Refused) and outcome.bot:
            return (
                None if self._members.set_aside_for(outcome.bot, member.address, outcome.reason) else outcome
            )
        elif isinstance(outcome, Refused):
            self._members.set_aside(member.address, outcome.reason)
            return None
        elif isinstance(outcome, Checked) and outcome.lacks_tool and isinstance(job, StartupCheck):
            bot, why = job.package.content_hash, outcome.problem or ""
            return None if self._members.set_aside_for(bot, member.address, why) else outcome
        elif outcome is None and member.address not in self._members.unfit:
            self._moves[job] += 1
            return Lost("workers keep leaving.") if self._moves[job] >= _MOST_MOVES else None
        return outcome


def _result(future: Future) -> Outcome:
    try:
        outcome: Outcome = pickle.loads(future.result(timeout=ANSWER_SECONDS))
    except (Exception, CancelledError) as error:
        return Lost(f"a task failed on the cluster: {error!r}")
    return outcome
