"""A progress bar with an estimate, or an occasional line where there is no terminal to draw on."""

import time
from datetime import timedelta
from typing import Self

from rich.progress import BarColumn, Progress, TextColumn

from arena.cli.console import err, print_status

_SECONDS_BETWEEN_LINES = 10


class Meter:
    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._bar = Progress(
            BarColumn(),
            TextColumn("{task.description}", markup=False),
            console=err,
            transient=True,
            disable=not err.is_terminal,
            redirect_stdout=False,
            refresh_per_second=5,
        )
        self._task = self._bar.add_task("getting ready", total=None)
        self.restart(0, 0)

    def __enter__(self) -> Self:
        if err.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if err.is_terminal:
            self._bar.stop()

    def restart(self, done: float, total: int) -> None:
        self._done_at_start, self._total = done, total
        self._started = self._last_line = time.monotonic()

    def update(self, done: float, remark: str | None = None) -> None:
        """The remark takes the place of the estimate."""
        now = time.monotonic()
        text = f"{int(done):,} of {self._total:,} {self._noun}"
        if remark is not None:
            text += remark
        elif done > self._done_at_start and now - self._started > 1:
            seconds = (now - self._started) * (self._total - done) / (done - self._done_at_start)
            text += f", about {timedelta(seconds=round(seconds))} left"
        self._bar.update(self._task, completed=done, total=self._total, description=text)
        if not err.is_terminal and now - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = now
            print_status(text)
