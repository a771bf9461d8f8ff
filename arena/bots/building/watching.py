"""Holds a running build to its limits, and says what it is doing."""

import os
import time
from contextlib import suppress
from pathlib import Path

import trio

from arena.bots.building import news
from arena.bots.limits import MIB, Limits
from arena.bots.running.process import Process

_WATCH_SECONDS = 0.5
_WATCHES_BETWEEN_WEIGHINGS = 10
_SECONDS_BEFORE_NEWS = 2
_SECONDS_BETWEEN_NEWS = 5
_LONGEST_QUOTE = 70


async def watch(process: Process, limits: Limits, draft: Path, heading: str | None) -> str | None:
    """Waits for a build to end. Returns early with the limit that it has passed, if it passes one.

    Without a `heading`, what the build prints is private, and no news of it is told.
    """
    began = time.monotonic()
    next_news = _SECONDS_BEFORE_NEWS
    for number in range(1, int(limits.build_seconds / _WATCH_SECONDS) + 2):
        with trio.move_on_after(_WATCH_SECONDS):
            await process.exited.wait()
        has_ended = process.exited.is_set()
        if process.usage.exceeds(limits.build_memory_mib * MIB):
            return f"it used more than {limits.build_memory_mib:,} MiB of memory"
        is_time_to_weigh = has_ended or number % _WATCHES_BETWEEN_WEIGHINGS == 0
        if is_time_to_weigh and _weigh(draft) > limits.build_disk_mib * MIB:
            return f"it wrote more than {limits.build_disk_mib:,} MiB"
        if has_ended:
            return None
        seconds = int(time.monotonic() - began)
        if heading and seconds >= next_news:
            next_news = seconds + _SECONDS_BETWEEN_NEWS
            news.tell(f"{heading} ({seconds} s) {_last_line(process)}".rstrip())
    return f"it took more than {limits.build_seconds:g} s"


def _last_line(process: Process) -> str:
    lines = process.log.text().strip().splitlines()
    return lines[-1].strip()[:_LONGEST_QUOTE] if lines else ""


def _weigh(folder: Path) -> int:
    size = 0
    for parent, folders, files in os.walk(folder):
        for name in folders + files:
            with suppress(OSError):  # the build is still at work
                size += max(os.lstat(os.path.join(parent, name)).st_size, 4096)
    return size
