"""A tournament: a fixed field that plays a fixed number of boards, and may be given more."""

from arena.errors import ArenaError
from arena.tournament.kinds.run import Run


class TournamentRun(Run):
    """The run that `arena run` makes."""

    def require_extendable(self) -> None:
        if not self.store.rounds()[-1].is_revealed:
            raise ArenaError(
                f"the tournament is not finished. Finish it first, with: arena resume {self.store.folder}"
            )

    def unfinished(self) -> str | None:
        played, planned = self.store.boards_played(), self.store.boards_planned()
        if not self.is_over() and self.series():
            return f"Unfinished: {played:,} boards are in, and more stages may follow."
        return f"Unfinished: {played:,} of {planned:,} boards are in." if played < planned else None

    def caveats(self) -> list[str]:
        unfinished = self.unfinished()
        caveats = [unfinished] if unfinished else []
        if self.was_extended():
            caveats.append(
                "Exploratory: boards were added after results had been seen, which the intervals ignore."
            )
        return caveats

    def reservation(self) -> str | None:
        if self.was_extended():
            return "boards were added after results had been seen"
        return super().reservation()
