"""A competition: provisional rounds that go on for weeks, and then a final that alone decides the table."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from arena.competition.play.phases import current_final, results_are_final
from arena.records.record import EntrantRole
from arena.records.store import Round, Store
from arena.records.store.summaries import played_towards_enough
from arena.records.store.teams import Teams
from arena.tournament.kinds.run import Run
from arena.tournament.stages import Series, all_series, anchors_of

if TYPE_CHECKING:
    from arena.analysis.ratings.sittings import Sittings
    from arena.analysis.ratings.standings import Evidence

# Where everyone plays in every round, ratings use this many of the latest boards, which bounds their cost.
RATED_BOARDS = 250_000


def competition_run(store: Store) -> "CompetitionRun":
    final = current_final(store)
    return CompetitionRun(store) if final is None else FinalRun(store, final, "final")


class CompetitionRun(Run):
    """The run that `arena serve` makes, rated by its rounds. The `competition` package plays them."""

    has_teams = True
    boards_searched_for_swings = 5_000
    beyond_audit = ("which teams were withdrawn, and which version is each team's entry",)

    def schedule_origin(self, round_: Round) -> int:
        return round_.first_board  # each round has a field of its own

    def series(self) -> Series | None:
        return None

    def other_tables(self) -> dict[str, Run]:
        tables: dict[str, Run] = {}
        if current_final(self.store) and self._provisional:
            tables["provisional"] = CompetitionRun(self.store)
        for number, final in enumerate(all_series(self.store.stages()), start=1):
            if final.last.voided:
                tables[f"final-{number}"] = FinalRun(self.store, final, f"final-{number}")
        return tables

    def evidence(self) -> "Evidence":
        return replace(super().evidence(), table="final" if self.is_over() else "provisional")

    def is_over(self) -> bool:
        """Only if it ended under the first release, which had no final."""
        return current_final(self.store) is None and results_are_final(self.store)

    def rated_boards(self) -> range:
        """The latest boards of the rounds in which everyone played. `sittings_for` adds the other rounds."""
        for_everyone = [round_ for round_ in self._provisional if round_.for_whom is None]
        last = for_everyone[-1].last_board if for_everyone else 0
        return range(last - RATED_BOARDS + 1, last + 1)

    def sittings(self) -> "Sittings":
        of_everyone = self.sittings_for(listed=())
        in_own_rounds = played_towards_enough(self.store)
        if not in_own_rounds:
            return of_everyone
        return self.sittings_for(self.listed(of_everyone.who_played() | in_own_rounds))

    def sittings_for(self, listed: Collection[int]) -> "Sittings":
        """A round that was played for some entries counts while one of them is listed, however old it is."""
        from arena.analysis.ratings.sittings import load_sittings

        first, shown = self.rated_boards().start, set(listed)
        stretches = []
        for round_ in self._provisional:
            if round_.for_whom is None:
                stretches.append(range(max(first, round_.first_board), round_.boards.stop))
            elif shown and not shown.isdisjoint(round_.played_for or ()):
                stretches.append(round_.boards)
        return load_sittings(self.store, stretches)

    @cached_property
    def _provisional(self) -> list[Round]:
        return [round_ for round_ in self.store.rounds() if not round_.stage]

    def listed(self, played: Collection[int]) -> list[int]:
        """A team's row goes to its entry or, until that has played, to its last entry that did."""
        teams, entrants = Teams(self.store), self.store.entrants()
        versions = teams.versions()
        turns = {version: turn for turn, version in enumerate(teams.entries_in_turn())}
        shown = []
        for team in teams.all():
            if team.entry is None or team.is_withdrawn:
                continue
            rated = [v for v in versions[team.id] if v in played and not entrants[v].disqualified]
            if team.entry in played or not rated:
                shown.append(team.entry)
            else:
                shown.append(max(rated, key=lambda version: (turns.get(version, -1), version)))
        return shown + self.anchors()

    def anchors(self) -> list[int]:
        """The field changes from round to round, and the house bots do not."""
        return anchors_of(self.store)

    def unfinished(self) -> str | None:
        return None if results_are_final(self.store) else "Unfinished: this competition is still going on."

    def caveats(self) -> list[str]:
        return (
            [] if self.is_over() else ["Provisional: only the final, after the deadline, decides the places."]
        )

    def reservation(self) -> str | None:
        return None if self.is_over() else "only the final decides the places"

    def withheld(self) -> Round | None:
        """In a gauntlet, one team has played a board that others are still to meet."""
        last = self.store.last_round()
        return last if last and last.companions and not last.is_revealed else None

    def private_entrants(self) -> list[int]:
        return self.store.with_role(EntrantRole.COMPANION)

    def news(self) -> str | None:
        finals = all_series(self.store.stages())
        if not finals or not finals[-1].last.voided:
            return None
        return (
            f"The last final is void, since {finals[-1].last.voided}, so the standings are provisional again."
        )


class FinalRun(CompetitionRun):
    """The same competition, rated by one final."""

    def __init__(self, store: Store, final: Series, table: str) -> None:
        super().__init__(store)
        self._final = final
        self._table = table
        self._absences = [a for a in store.absences(final.stages[0].id) if a.round <= final.last.id]

    def series(self) -> Series:
        return self._final

    def is_over(self) -> bool:
        return self._final.last.is_revealed and not self._final.last.voided

    def rated_boards(self) -> range:
        return self._final.boards

    def sittings(self) -> "Sittings":
        return Run.sittings(self)

    def sittings_for(self, listed: Collection[int]) -> "Sittings":
        return Run.sittings(self)

    def reservation(self) -> str | None:
        return None if self.is_over() else "the final is not over"

    def listed(self, played: Collection[int]) -> list[int]:
        """Each team's finalist, or else its entry. A void final keeps the rows that it had."""
        field, teams = self._final.stages[0].entrants, Teams(self.store)
        versions = teams.versions()
        if self._final.last.voided:
            called = {*field, *(absence.entrant for absence in self._absences)}
            kept = [id_ for team in teams.all() for id_ in versions.get(team.id, ()) if id_ in called]
            return kept + self.anchors()
        shown = [
            next((version for version in versions[team.id] if version in field), team.entry)
            for team in teams.all()
            if team.entry and not team.is_withdrawn and (team.entry in field or not team.is_erased)
        ]
        return shown + self.anchors()

    def evidence(self) -> "Evidence":
        evidence, field = super().evidence(), self._final.stages[0].entrants
        leavers = self._final.leavers(self.store)
        # What a bot printed is for its team, so these give no more than the kind of reason.
        unranked = dict.fromkeys(evidence.entrants, "it was not entered when the final began")
        unranked |= {absence.entrant: "it would not start for the final" for absence in self._absences}
        unranked = {entrant: reason for entrant, reason in unranked.items() if entrant not in field}
        unranked |= dict.fromkeys(leavers, "it left before the final was over")
        return replace(
            evidence, table=self._table, unranked=unranked, disqualified_later=set(field) - leavers
        )

    def caveats(self) -> list[str]:
        if self._final.last.voided:
            return [f"This final is void: {self._final.last.voided}."]
        if self.withheld():
            return ["The final is in play. None of its boards is published until every team has played it."]
        return [] if self.is_over() else ["The final is in play. Only its boards count in this table."]
