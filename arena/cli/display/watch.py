"""What the organiser sees while boards are played."""

import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

import typer

from arena.cli import INTERRUPTED
from arena.cli.console import err, print_status, warn
from arena.cli.display.progress import Meter
from arena.errors import ArenaError, describe
from arena.records.results_folder import what_is_in
from arena.records.store import Round
from arena.records.wording import interval, pence
from arena.tournament.runner import Observer

if TYPE_CHECKING:
    from arena.analysis.ratings.sequential import Estimate

# About what 128 random bits take to write.
_SAFE_SEED_LENGTH = 22
_NEARLY_DONE = 1_000  # boards
_log = logging.getLogger(__name__)


def _size(round_: Round, stored: int = 0) -> str:
    each = " each" if round_.companions else ""
    return f"{len(round_.boards) - stored:,} boards to play{each}, {len(set(round_.entrants))} bots"


@cache
def _load_scipy() -> None:
    """The standings need it, and it is slow to load. Until they are due, this process only waits."""
    interrupts = []  # one that came inside an import could be lost, or change the exit status
    handler = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        import_module("scipy.special")
    finally:
        signal.signal(signal.SIGINT, handler)
    if interrupts:
        signal.raise_signal(signal.SIGINT)


class Watcher(Observer):
    def __init__(self, meter: Meter, remark: str | None) -> None:
        self.meter = meter
        self.has_begun = False
        self._remark = remark
        self._boards = 0
        self._commitment: str | None = None  # the last that was shown

    def begin(self, round_: Round, stored: int) -> None:
        self.has_begun = True
        self._boards = len(round_.boards)
        self.meter.restart(stored, self._boards)
        if round_.commitment != self._commitment and not round_.added:  # a latecomer's boards are known
            self._commitment = round_.commitment
            self._show_secret(round_)
        if round_.stage and not round_.added:
            left = round_.budget_end - round_.last_board
            print_status(
                f"Stage {round_.stage}: {_size(round_)}, with {left:,} boards in reserve", style="dim"
            )

    def _show_secret(self, round_: Round) -> None:
        print_status(f"SHA-256 of the secret: {round_.commitment}", style="dim")
        if round_.deals_file is None and len(round_.secret) < _SAFE_SEED_LENGTH:
            self.notice("A short seed is fine for practice, but a bot could guess it and know every deal.")

    def added(self, name: str) -> None:
        print_status(f"Added: {name}")

    def progress(self, boards: float) -> None:
        self.meter.update(boards, self._remark)
        if self._boards - boards <= _NEARLY_DONE:
            _load_scipy()

    def estimate(self, estimate: "Estimate") -> None:
        so_far = f"{pence(estimate.difference)} pence a game"
        if estimate.low is not None:
            so_far += f" ({interval(estimate.low, estimate.high)})"
        self._remark = f" at most. So far: {so_far}"
        if not err.is_terminal:
            print_status(f"After {estimate.boards:,} boards: {so_far}")

    def notice(self, text: str) -> None:
        warn(text)


class Announcer(Observer):
    """For a server, whose terminal is a log."""

    def begin(self, round_: Round, stored: int) -> None:
        stage = f", stage {round_.stage} of the final" if round_.stage else ""
        _log.info("Round %d%s: %s", round_.id, stage, _size(round_, stored))

    def notice(self, text: str) -> None:
        _log.warning("%s", text)


@contextmanager
def watching(folder: Path, remark: str | None = None) -> Iterator[Watcher]:
    """Shows progress, and says how to go on if the run is stopped."""
    how_to_resume = f"Finished boards are stored. To go on: arena resume {quote(str(folder))}"
    watcher = Watcher(Meter("boards"), remark)
    try:
        with watcher.meter:
            yield watcher
    except KeyboardInterrupt:
        print_status(
            f"Stopped. {how_to_resume}" if watcher.has_begun else "Stopped before any board was played."
        )
        raise typer.Exit(INTERRUPTED) from None
    except (ArenaError, OSError) as error:
        if not watcher.has_begun or what_is_in(folder) is None:
            raise
        raise ArenaError(f"{describe(error)}\n{how_to_resume}") from None
