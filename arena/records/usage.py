"""What a bot's processes did and used."""

from dataclasses import dataclass


@dataclass
class BotUsage:
    """The running totals of one entrant in one block. Time is known by request, not by decision."""

    games: int = 0
    spoiled_games: int = 0
    incidents: int = 0
    starts: int = 0
    startup_seconds: float = 0.0
    requests: int = 0
    decisions: int = 0
    cpu_seconds: float = 0.0
    wall_seconds: float = 0.0
    slowest_request_seconds: float = 0.0
    slowest_request_decisions: int = 0
    peak_memory: int = 0

    def count_request(self, decisions: int, seconds: float) -> None:
        self.requests += 1
        self.decisions += decisions
        self.wall_seconds += seconds
        if seconds > self.slowest_request_seconds:
            self.slowest_request_seconds = seconds
            self.slowest_request_decisions = decisions
