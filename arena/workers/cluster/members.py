"""A Dask cluster's workers: which are there, and which are fit to play."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field

from distributed import Client, Future

from arena import __version__
from arena.cache import cached_hashes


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
        self._client = client
        self._notice = notice

    def call_the_roll(self) -> None:
        threads: dict[str, int] = self._client.nthreads()
        for address in self.fit.keys() - threads.keys():
            del self.fit[address]
            self._notice(
                f"The worker {address} has left. Its boards will be played again, and no bot is to blame."
            )
        self.unfit = {address: why for address, why in self.unfit.items() if address in threads}
        if new := [address for address in threads if address not in self.fit and address not in self.unfit]:
            self._admit(new, threads)

    def set_aside(self, address: str, why: str) -> None:
        if address not in self.unfit:
            self.fit.pop(address, None)
            self.unfit[address] = f"The worker {address} cannot play: {why}"
            self._notice(self.unfit[address])

    def _admit(self, new: list[str], threads: dict[str, int]) -> None:
        # The standard library asks, since a worker may have another arena or none.
        versions = self._client.run(pkgutil.resolve_name, "arena:__version__", workers=new, on_error="return")
        for address, version in versions.items():
            if isinstance(version, ImportError | AttributeError):
                self.set_aside(address, f"it does not have solo-arena. Install version {__version__} there.")
            elif isinstance(version, str) and version != __version__:
                self.set_aside(address, f"it has arena version {version}, and this is {__version__}.")
        if alike := [address for address, version in versions.items() if version == __version__]:
            for address, cached in self._client.run(cached_hashes, workers=alike, on_error="return").items():
                if isinstance(cached, list):  # else it has just gone
                    self.fit[address] = Member(address, threads[address], set(cached))
