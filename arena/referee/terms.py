"""What every bot at a table plays under."""

from dataclasses import dataclass

from arena.bots.host import Host
from arena.bots.limits import Limits
from arena.rules import HouseRules


@dataclass(frozen=True)
class Terms:
    host: Host
    rules: HouseRules
    limits: Limits
    is_timed: bool = True
