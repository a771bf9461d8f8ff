"""A server's signs of life. It keeps them in a file too, so that other commands can see them."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from arena.records.formats.export import replacing
from arena.records.results_folder import PULSE_NAME
from arena.records.run_lock import is_being_run
from arena.records.store import Round
from arena.tournament.runner import Observer


class Pulse(BaseModel):
    """Times are in seconds since 1970, and are 0 for what has not happened since the server started."""

    takes_uploads: bool = True
    started: float = 0
    taken: float = 0  # when this was true
    duties_seen: float = 0  # every duty has been seen at work since then
    failed: float = 0  # when a duty last failed
    checked: float = 0  # when a check last ended
    played: float = 0  # when a round last began or moved on, even within a block

    def save(self, folder: Path) -> None:
        # The health of a server with a full disk, or without its folder, says so by other means.
        with suppress(OSError):
            if folder.is_dir():
                with replacing(folder / PULSE_NAME) as draft:
                    draft.write_text(self.model_dump_json(), "utf-8")


def read_pulse(folder: Path) -> Pulse | None:
    """Nothing, if no server is running. One that is starting, or is of an older release, has a blank one."""
    if not is_being_run(folder):
        return None
    try:
        return Pulse.model_validate_json((folder / PULSE_NAME).read_bytes())
    except (FileNotFoundError, ValidationError):
        return Pulse()


class Watchdog:
    """Each duty often looks whether it is to stop. So one that has not looked for long is hung."""

    def __init__(self) -> None:
        self._looks: dict[int, float] = {}  # the latest, by thread

    def watch_this_thread(self) -> None:
        self._looks[threading.get_ident()] = time.time()

    def note_look(self) -> None:
        if threading.get_ident() in self._looks:
            self._looks[threading.get_ident()] = time.time()

    @property
    def all_seen_since(self) -> float:
        return min(self._looks.copy().values(), default=time.time())


class StopSignal(threading.Event):
    """Tells duties to stop, and tells the watchdog whenever one looks at it."""

    def __init__(self, watchdog: Watchdog) -> None:
        super().__init__()
        self._watchdog = watchdog

    def is_set(self) -> bool:
        self._watchdog.note_look()
        return super().is_set()

    def wait(self, timeout: float | None = None) -> bool:
        super().wait(timeout)
        return self.is_set()


class PlayWatcher(Observer):
    """Notes in a pulse when play moves on, and passes the news to another observer."""

    def __init__(self, pulse: Pulse, observer: Observer) -> None:
        self._pulse = pulse
        self._observer = observer
        self._boards = 0.0

    def begin(self, round_: Round, stored: int) -> None:
        self._boards, self._pulse.played = stored, time.time()
        self._observer.begin(round_, stored)

    def progress(self, boards: float) -> None:
        if boards != self._boards:
            self._boards, self._pulse.played = boards, time.time()
        self._observer.progress(boards)

    def notice(self, text: str) -> None:
        self._observer.notice(text)
