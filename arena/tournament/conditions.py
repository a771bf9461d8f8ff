"""What the organiser has decided about how games are played. A resumed run reads it back from the store."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from arena.bots.host import OpenHost
from arena.bots.limits import Limits
from arena.bots.sandbox import Sandbox, sandbox_problem
from arena.errors import ArenaError
from arena.records.store import Store
from arena.referee.pace import DEFAULT_IN_FLIGHT
from arena.referee.terms import Terms
from arena.rules import HouseRules


@dataclass(frozen=True)
class Conditions:
    rules: HouseRules = field(default_factory=HouseRules)
    limits: Limits = field(default_factory=Limits)
    in_flight: int = DEFAULT_IN_FLIGHT
    sandbox: str = "auto"
    build_network: bool = True
    private: tuple[Path, ...] = ()  # the results, and the folders that bots were entered from

    def as_settings(self) -> dict[str, Any]:
        return {
            "limits": asdict(self.limits),
            "in_flight": self.in_flight,
            "sandbox": self.sandbox,
            "build_network": self.build_network,
            "private": list(map(str, self.private)),
        }

    @classmethod
    def of(cls, store: Store) -> Self:
        settings = store.settings
        return cls(
            store.rules,
            Limits(**settings["limits"]),
            settings["in_flight"],
            settings["sandbox"],
            settings["build_network"],
            (*map(Path, settings["private"]), store.folder.resolve()),
        )

    def hiding(self, paths: Iterable[Path | None]) -> Self:
        return replace(self, private=(*self.private, *(path.resolve() for path in paths if path)))

    def settled(self, warn: Callable[[str], None]) -> Self:
        """These conditions with the sandbox on or off, as this machine allows."""
        if self.sandbox == "auto" and (problem := sandbox_problem()):
            warn(f"No sandbox: {problem}. Bots can do all that you can, so run only those that you trust.")
            return replace(self, sandbox="off")
        if self.sandbox == "on":
            _require_sandbox()
        return replace(self, sandbox="off" if self.sandbox == "off" else "on")

    def terms(self, is_timed: bool = True) -> Terms:
        """What a bot plays under on this machine."""
        if self.sandbox == "off":
            return Terms(OpenHost(self.limits, self.build_network), self.rules, self.limits, is_timed)
        _require_sandbox()
        return Terms(
            Sandbox(self.limits, self.build_network, self.private), self.rules, self.limits, is_timed
        )


def _require_sandbox() -> None:
    if problem := sandbox_problem():
        raise ArenaError(
            f"the sandbox is required, but {problem}. To run bots that you trust without it: --sandbox off"
        )
