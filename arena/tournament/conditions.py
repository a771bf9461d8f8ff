"""What the organiser has decided about how games are played. A resumed run reads it back from the store."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from arena.bots.limits import Limits
from arena.records.store import Store
from arena.referee.pace import DEFAULT_IN_FLIGHT
from arena.rules import HouseRules


@dataclass(frozen=True)
class Conditions:
    rules: HouseRules = field(default_factory=HouseRules)
    limits: Limits = field(default_factory=Limits)
    in_flight: int = DEFAULT_IN_FLIGHT

    def as_settings(self) -> dict[str, Any]:
        return {"limits": asdict(self.limits), "in_flight": self.in_flight}

    @classmethod
    def of(cls, store: Store) -> Self:
        settings = store.settings
        return cls(store.rules, Limits(**settings["limits"]), settings["in_flight"])
