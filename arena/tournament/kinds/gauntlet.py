"""A gauntlet: each entrant in turn takes the same chair, among the same companions, on the same boards.

How such a round is seated, rated and staged goes by the round, and is in `Run`. This class has the rest.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.records.record import EntrantRole
from arena.records.store import Round
from arena.referee.conditions import PlayConditions
from arena.tournament.kinds.run import Run
from arena.tournament.runner import Observer, RoundRunner
from arena.tournament.stages import Series, Stage, all_series
from arena.workers.jobs import Pool

if TYPE_CHECKING:
    from arena.analysis.ratings.standings import Evidence


class GauntletRun(Run):
    """The run that `arena run --field` makes. Its first round has every entrant, however late it came."""

    may_skip_boards = True

    def play(self, conditions: PlayConditions, pool: Pool, observer: Observer) -> None:
        """An entrant that was added has boards to play in the earlier rounds too."""
        for round_ in self.store.rounds()[:-1]:
            seating = self.seating(round_)
            if seating.boards_left(self.store):
                RoundRunner(self.store, seating, conditions, pool, observer).run()
        super().play(conditions, pool, observer)

    def needed(self) -> list[int]:
        """Later stages aside, only those that have boards left. A large league then costs no more to join."""
        needed: list[int] = []
        for round_ in self.store.rounds():
            seating = self.seating(round_)
            for group in seating.boards_left(self.store):
                needed += seating.players(group)
        return list(dict.fromkeys(needed))

    def contenders(self, series: Series) -> list[int]:
        """Everyone who was in the gauntlet at the time, since a later series begins with only the leaders."""
        return self.still_in(series.last, without=series.last.latecomers)

    def still_in(self, last: Round, without: Collection[int] = ()) -> list[int]:
        """The entrants that were not out by the end of this round."""
        out = {absence.entrant for absence in self.store.absences() if absence.round <= last.id}
        everyone = self.store.rounds()[0].entrants
        return [entrant for entrant in everyone if entrant not in out and entrant not in without]

    def stage_for_leaders(self, entrants: list[int], places: int, budget: int) -> Stage | None:
        """The first stage of a series that follows all the boards so far."""
        method = self.rating_method(self.series())
        ratings = method.rate(self.sittings(), unranked=(), anchors=(), wanted=entrants)
        planned = method.race(ratings, entrants, places).next_stage(budget)
        return None if planned is None else Stage(*planned)

    def boards_judged(self, series: Series) -> range:
        return range(1, series.boards.stop)

    def series(self) -> Series | None:
        rounds = self.store.rounds()
        return all_series(rounds)[-1] if rounds and rounds[-1].stage else None

    def listed(self, played: Collection[int]) -> list[int]:
        return self.store.with_role(EntrantRole.RANKED)

    def evidence(self) -> "Evidence":
        """Each version is an entrant in its own right, and so wins under its own name."""
        evidence = super().evidence()
        entrants = {id_: row._replace(name=evidence.names[id_]) for id_, row in evidence.entrants.items()}
        return replace(evidence, entrants=entrants)

    def require_extendable(self) -> None:
        if not self.is_over():
            raise ArenaError(
                f"the gauntlet is not finished. Finish it first, with: arena resume {self.store.folder}"
            )

    def unfinished(self) -> str | None:
        if self.is_over():
            return None
        left = sum(
            sum(self.seating(round_).boards_left(self.store).values()) for round_ in self.store.rounds()
        )
        more = ", and more stages may follow" if self.series() else ""
        return f"Unfinished: between them, the entrants have {left:,} boards still to play{more}."

    def caveats(self) -> list[str]:
        unfinished = self.unfinished()
        caveats = [unfinished] if unfinished else []
        if any(round_.added for round_ in self.store.rounds()):
            caveats.append(self._about_seen_boards())
        elif self.was_extended():
            caveats.append(
                "Exploratory: boards were added after results had been seen, which the intervals ignore."
            )
        return caveats

    def _about_seen_boards(self) -> str:
        rounds = self.store.rounds()
        seen = [round_ for round_ in rounds if round_.added]
        warning = (
            f"Bots were added after boards {seen[0].first_board:,} to {seen[-1].last_board:,} had been seen. "
            "Those boards are no longer secret, and picking the best of many on the same boards flatters it."
        )
        if seen == rounds:
            return f"{warning} For fresh ones: arena extend DIR --boards N"
        return f"{warning} The ratings count them with the fresh ones."

    def reservation(self) -> str | None:
        if self.store.rounds()[-1].added:
            return "bots were added after the boards had been seen"
        if self.was_extended():
            return "boards were added after results had been seen"
        return super().reservation()
