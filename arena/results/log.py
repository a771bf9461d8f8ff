"""A run that is known only from its log. If it has house bots, it was a competition."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from arena.competition.play.run import RATED_BOARDS
from arena.records.formats.log_sittings import LogSittings
from arena.records.record import EntrantRole
from arena.records.store import Round, RunKind, Store
from arena.records.store.games import ALL_BOARDS
from arena.records.store.scratch import scratch_store
from arena.records.wording import counted
from arena.tournament.kinds.run import Run

if TYPE_CHECKING:
    from arena.analysis.ratings.standings import Evidence


def team_of(name: str) -> str:
    """Only for a competition, where a version is called after its team, and no team may be called so."""
    return re.sub(r" v\d+$", "", name)


class LogRun(Run):
    """Rates the whole boards of a log."""

    def __init__(self, store: Store, games_left_out: int) -> None:
        super().__init__(store)
        self._games_left_out = games_left_out

    def evidence(self) -> "Evidence":
        return replace(super().evidence(), kind="log", is_over=False, rounds=[], is_isolated=None)

    def anchors(self) -> list[int]:
        return self.store.with_role(EntrantRole.HOUSE)

    def rated_boards(self) -> range:
        first = self.store.boards_planned() - RATED_BOARDS + 1
        return range(first, ALL_BOARDS.stop) if self.anchors() else ALL_BOARDS

    def listed(self, played: Collection[int]) -> list[int]:
        """In a competition, each team's latest version."""
        everyone, names = super().listed(played), self.store.names()
        if not self.anchors():
            return [entrant for entrant in everyone if entrant not in self.store.rounds()[0].companions]
        return list({team_of(names[entrant]): entrant for entrant in everyone}.values())

    def caveats(self) -> list[str]:
        return [
            "A log does not say who was disqualified, or whether boards are missing or play was staged.",
            *self.gaps(),
        ]

    def gaps(self) -> list[str]:
        games = self._games_left_out
        return [f"Left out: {counted(games, 'game')} of boards that are not whole."] if games else []


@contextmanager
def open_log(path: Path, title: str) -> Iterator[LogRun]:
    log = LogSittings(path)
    with scratch_store(title, RunKind.TOURNAMENT, log.rules) as scratch:
        round_ = Round.unscheduled(boards=0)
        boards: dict[int, tuple[int, int]] = {}  # numbered anew, since logs that were joined repeat numbers
        is_gauntlet = True
        for sitting in log:
            key = hash((sitting.games[0].board, sitting.games[0].game.deal))
            board, arm = boards.get(key, (len(boards) + 1, 0))
            boards[key] = board, arm + 1
            for name in sitting.chairs:
                scratch.entrant(name, log.roles.of(name))
            keeps_company = [log.roles.of(name) is EntrantRole.COMPANION for name in sitting.chairs]
            is_gauntlet = is_gauntlet and keeps_company == [False, True, True, True]
            scratch.add(round_, board, arm, sitting)
        scratch.flush()
        company = json.dumps(scratch.store.with_role(EntrantRole.COMPANION) if is_gauntlet else [])
        scratch.store.copy_round(Round.unscheduled(len(boards))._replace(company=company))
        yield LogRun(scratch.store, sum(len(sitting.games) for sitting in log.broken))
