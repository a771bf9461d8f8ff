"""What the organiser has decided about how games are played."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self, TypeAlias

from arena.bots.limits import Limits
from arena.bots.running.host import Host, OpenHost
from arena.bots.running.sandbox.sandbox import Sandbox, sandbox_problem
from arena.errors import ArenaError
from arena.referee.pace import DEFAULT_IN_FLIGHT
from arena.rules import HouseRules
from arena.systems import require_unix

SandboxMode: TypeAlias = Literal["auto", "on", "off"]


@dataclass(frozen=True)
class PlayConditions:
    """What every bot at a table plays under. It goes with each job to a worker, on any machine."""

    rules: HouseRules = field(default_factory=HouseRules)
    limits: Limits = field(default_factory=Limits)
    in_flight: int = DEFAULT_IN_FLIGHT
    sandbox: SandboxMode = "auto"
    build_network: bool = True
    private: tuple[Path, ...] = ()  # the results, and the folders that bots were entered from
    is_timed: bool = True
    hides_samples: bool = False  # whether bots cannot import `sample_bots`

    def hiding(self, paths: Iterable[Path | None]) -> Self:
        return replace(self, private=(*self.private, *(path.resolve() for path in paths if path)))

    def settled(self, warn: Callable[[str], None]) -> Self:
        """These conditions with the sandbox on or off, as this machine allows."""
        require_unix()
        problem = sandbox_problem() if self.sandbox == "auto" else None
        if problem:
            warn(f"No sandbox: {problem}. Bots can do all that you can, so run only those that you trust.")
            return replace(self, sandbox="off")
        return replace(self, sandbox="on" if self.host.is_isolated else "off")

    @property
    def host(self) -> Host:
        """What builds and runs bots on this machine."""
        require_unix()
        if self.sandbox == "off":
            return OpenHost(self.limits, self.build_network, self.hides_samples)
        problem = sandbox_problem()
        if problem:
            raise ArenaError(
                f"the sandbox is required, but {problem}. "
                "To run bots that you trust without it: --sandbox off"
            )
        return Sandbox(self.limits, self.build_network, self.private, self.hides_samples)
