"""A Dask cluster's workers: which are there, and which are fit to play."""

import pickle
import pkgutil
import platform
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from distributed import Client, Future

from arena import __version__
from arena.bots.packaging.package import Manifest, Package
from arena.cache import cached_hashes
from arena.referee.conditions import PlayConditions
from arena.workers.cluster.tasks import trouble_reading
from arena.workers.jobs import StartupCheck

# Dask's own calls would wait for ever on a scheduler that is frozen.
ANSWER_SECONDS = 5
_SAMPLE_JOB = pickle.dumps(StartupCheck(Package("bot", "", Path(), Manifest(())), PlayConditions()))


@dataclass
class Member:
    address: str
    threads: int
    cached: set[str]
    prepared: dict[str, Future] = field(default_factory=dict)  # by a bot's hash
    jobs: int = 0


class Members:
    """Keeps the list of a cluster's workers up to date."""

    def __init__(self, client: Client, notice: Callable[[str], None]) -> None:
        self.fit: dict[str, Member] = {}
        self.unfit: dict[str, str] = {}  # why each was set aside
        self._lacking: dict[str, str] = {}  # the bot for which each was set aside
        self._client = client
        self._notice = notice

    def call_the_roll(self) -> None:
        threads: dict[str, int] = self._client.nthreads(callback_timeout=ANSWER_SECONDS)
        for address in self.fit.keys() - threads.keys():
            del self.fit[address]
            self._notice(
                f"The worker {address} has left. Its boards will be played again, and no bot is to blame."
            )
        self.unfit = {address: why for address, why in self.unfit.items() if address in threads}
        new = [address for address in threads if address not in self.fit and address not in self.unfit]
        if new:
            with suppress(TimeoutError):  # if it is the scheduler that is frozen, the next roll call will say
                self._admit(new, threads)

    def set_aside(self, address: str, why: str) -> None:
        if address not in self.unfit:
            self.fit.pop(address, None)
            self.unfit[address] = f"The worker {address} cannot play: {why}"
            self._notice(self.unfit[address])

    def set_aside_for(self, bot: str, address: str, why: str) -> bool:
        """Sets aside a worker that cannot play one bot. If it is the last, the bot is what is unfit.

        That returns false, and those that were set aside for the bot are taken back.
        """
        if self.fit.keys() - {address}:
            self._lacking[address] = bot
            self.set_aside(address, why)
            return True
        self.unfit = {other: why for other, why in self.unfit.items() if self._lacking.get(other) != bot}
        return False

    def _ask(self, workers: list[str], *call: object) -> dict[str, object]:
        return dict(
            self._client.run(*call, workers=workers, on_error="return", callback_timeout=ANSWER_SECONDS)
        )

    def _admit(self, new: list[str], threads: dict[str, int]) -> None:
        # The standard library asks, since a worker may have another arena or none.
        versions = self._ask(new, pkgutil.resolve_name, "arena:__version__")
        for address, version in versions.items():
            if isinstance(version, ImportError | AttributeError):
                self.set_aside(address, f"it does not have solo-arena. Install version {__version__} there.")
            elif isinstance(version, str) and version != __version__:
                self.set_aside(address, f"it has arena version {version}, and this is {__version__}.")
        alike = [address for address, version in versions.items() if version == __version__]
        if not alike:
            return
        for address, problem in self._ask(alike, trouble_reading, _SAMPLE_JOB).items():
            if isinstance(problem, str):
                ours = platform.python_version()
                self.set_aside(address, f"{problem}. Give it the Python that is here, which is {ours}.")
        alike = [address for address in alike if address not in self.unfit]
        if alike:
            for address, cached in self._ask(alike, cached_hashes).items():
                if isinstance(cached, list):  # else it has just gone
                    self.fit[address] = Member(address, threads[address], set(cached))
