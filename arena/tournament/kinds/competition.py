"""A competition: rounds that go on for weeks, each with the teams' latest versions."""

from collections.abc import Collection

from arena.errors import ArenaError
from arena.records.store import Round
from arena.records.store.games import ALL_BOARDS
from arena.records.store.teams import Teams
from arena.tournament.kinds.run import Run
from arena.tournament.seating import Seating

# A competition may run for months. Its ratings use this many of the latest boards, which bounds their cost.
RATED_BOARDS = 250_000


class CompetitionRun(Run):
    """The run that `arena serve` makes. The `competition` package decides when its rounds are played."""

    def seating(self, round_: Round) -> Seating:
        return Seating(round_, origin=round_.first_board)  # each round has a field of its own

    def require_resumable(self) -> None:
        folder = self.store.folder
        raise ArenaError(f"{folder} is a competition, which goes on when it is served: arena serve {folder}")

    def rated_boards(self) -> range:
        return range(self.store.boards_planned() - RATED_BOARDS + 1, ALL_BOARDS.stop)

    def listed(self, played: Collection[int]) -> list[int]:
        """A team's row goes to its latest version that has played."""
        teams = Teams(self.store)
        versions = teams.versions()
        latest = [
            max(versions[team.id], key=lambda version: (version in played, version))
            for team in teams.all()
            if team.id in versions and not team.is_withdrawn
        ]
        return latest + self.anchors()

    def anchors(self) -> list[int]:
        """The field changes from round to round, and the house bots do not."""
        return Teams(self.store).anchors()
