"""Starts processes and looks at them. Any process may end between being listed and being asked about."""

import os
import subprocess
import uuid
from contextlib import suppress

import psutil

_started = []


def start(command, **options):
    """A process that ends with its test at the latest, so that one failure cannot cause another."""
    _started.append(subprocess.Popen(list(map(str, command)), **options))
    return _started[-1]


def end_all_started():
    while _started:
        with _started.pop() as process:
            process.kill()


def crowd_the_machine(for_each_core):
    for _ in range(for_each_core * len(os.sched_getaffinity(0))):
        start(["sh", "-c", "while :; do :; done"])


def new_marker():
    return f"marker-{uuid.uuid4().hex}"


def marked(marker):
    """The living processes with this marker in their command lines."""
    return [process for process in psutil.process_iter() if marker in _command_line(process)]


def children_of(process, containing="", recursive=False):
    with suppress(psutil.NoSuchProcess):
        children = psutil.Process(process.pid).children(recursive)
        return [child for child in children if containing in _command_line(child)]
    return []


def workers_of(organiser):
    """It has other children for a moment, such as the one that tries the sandbox."""
    return children_of(organiser, "arena.workers.worker")


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def cpu_seconds(process):
    with suppress(psutil.NoSuchProcess):
        return process.cpu_times().user
    return 0


def _command_line(process):
    with suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""
