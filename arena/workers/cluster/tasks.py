"""What a Dask worker does. Each job runs in a process of its own, just as it would at the organiser's.

Jobs and outcomes travel pickled, since Dask would otherwise search every board of them for tasks.
"""

import pickle
import platform
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import get_worker

from arena.bots.packaging.package import Package, content_hash, keep_package
from arena.cache import cached_packages
from arena.errors import describe
from arena.processes import Lost
from arena.workers.jobs import Block, Checked, Job, Outcome, Refused, StartupCheck
from arena.workers.local_pool import LocalPool

_REPORT_SECONDS = 2.0


def trouble_reading(job: bytes) -> str | None:
    """One Python cannot always read what another has pickled: 3.13 moved `Path`, for example."""
    try:
        pickle.loads(job)
    except Exception as error:
        return f"its Python {platform.python_version()} cannot read our messages ({error})"
    return None


def bundle(package: Package) -> bytes:
    paths = [path for path in package.folder.rglob("*") if path.is_file()]
    return pickle.dumps({p.relative_to(package.folder): (p.read_bytes(), p.stat().st_mode) for p in paths})


def prepare(check: bytes, files: bytes | None) -> bytes:
    """Keeps a bot's files if they have been sent, and then builds and starts it."""
    job: StartupCheck = pickle.loads(check)
    try:
        if files is not None:
            _keep(job.package, files)
        package = _here(job.package)
        if content_hash(package.folder) != package.content_hash:
            return pickle.dumps(
                Refused(f"its copy of '{package.name}' in {package.folder} has been changed.")
            )
    except OSError as error:
        return pickle.dumps(Refused(describe(error)))
    return pickle.dumps(_do(replace(job, package=package), None))


def play(block: bytes, topic: str, *prepared: bytes) -> bytes:
    """`prepared` are the outcomes of `prepare` on this worker, for each of the block's bots."""
    job: Block = pickle.loads(block)
    for package, outcome in zip(job.packages.values(), map(pickle.loads, prepared), strict=True):
        if not isinstance(outcome, Checked):
            return pickle.dumps(outcome)
        if outcome.problem:
            return pickle.dumps(Refused(outcome.problem, package.content_hash))
    packages = {entrant: _here(package) for entrant, package in job.packages.items()}
    return pickle.dumps(_do(replace(job, packages=packages), topic))


def _here(package: Package) -> Package:
    return replace(package, folder=cached_packages() / package.content_hash)


def _keep(package: Package, files: bytes) -> None:
    with TemporaryDirectory() as scratch:
        for name, (data, mode) in pickle.loads(files).items():
            path = Path(scratch, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            path.chmod(mode)
        keep_package(replace(package, folder=Path(scratch)), cached_packages())


def _do(job: Job, topic: str | None) -> Outcome:
    worker = get_worker()
    key = worker.get_current_task()
    next_report = 0.0
    with LocalPool(1) as pool:
        pool.submit(job)
        while True:
            ended = pool.collect(_REPORT_SECONDS)
            if ended:
                _, outcome = ended[0]
                return outcome
            task = worker.state.tasks.get(key)
            if task is None or task.state == "cancelled":  # Dask cannot stop a thread, so it must ask
                return Lost("the organiser has gone.")
            if topic and time.monotonic() > next_report:
                next_report = time.monotonic() + _REPORT_SECONDS
                worker.log_event(topic, [key, pool.running[job]])
