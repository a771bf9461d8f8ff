"""How a competition is, for its organiser. Sizes are in bytes, and times in seconds since 1970."""

import time
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.competition.deadlines import time_code
from arena.competition.health.problems import Problem, in_a_word, problems_of, round_in_play
from arena.competition.health.pulse import read_pulse
from arena.competition.storage.usage import TeamUsage, folder_size, room_left, team_usages
from arena.records.store import Store
from arena.records.store.teams import Teams

_LARGEST_TEAMS = 5


class InPlay(NamedTuple):
    name: str  # such as "round 3"
    played: int
    boards: int


@dataclass(frozen=True)
class CompetitionStatus:
    problems: list[Problem]
    started: float | None  # the server, if one is running
    queue: int  # uploads that wait for a check, or are in one
    oldest_wait: float | None  # in seconds
    in_play: InPlay | None
    last_progress: float | None  # when a board was last stored, a round moved on or a check ended
    disk_used: int
    disk_left: int
    largest_teams: list[TeamUsage]

    def as_json(self) -> dict[str, Any]:
        return {
            "status": in_a_word(self.problems),
            "problems": self.problems,
            "started": time_code(self.started),
            "queue": self.queue,
            "oldest_wait_seconds": None if self.oldest_wait is None else round(self.oldest_wait),
            "in_play": self.in_play and self.in_play._asdict(),
            "last_progress": time_code(self.last_progress),
            "disk_used_bytes": self.disk_used,
            "disk_left_bytes": self.disk_left,
            "largest_teams": [
                {"team": usage.team.name, "files_bytes": usage.files, "logs_bytes": usage.logs}
                for usage in self.largest_teams
            ],
        }


def competition_status(store: Store) -> CompetitionStatus:
    """It works in the server and outside it. It looks at every file, so it may take seconds."""
    pulse, waiting, playing = read_pulse(store.folder), Teams(store).waiting(), round_in_play(store)
    progress = [store.last_stored(), pulse.played, pulse.checked] if pulse else [store.last_stored()]
    in_play = None
    if playing:
        in_play = InPlay(store.round_name(playing.id), store.boards_played(playing), len(playing.boards))
    return CompetitionStatus(
        problems=problems_of(store, pulse),
        started=pulse.started if pulse and pulse.started else None,
        queue=len(waiting),
        oldest_wait=max(0, time.time() - waiting[0].received) if waiting else None,
        in_play=in_play,
        last_progress=max(progress) or None,
        disk_used=folder_size(store.folder),
        disk_left=room_left(store).free,
        largest_teams=[usage for usage in team_usages(store)[:_LARGEST_TEAMS] if usage.total],
    )
