"""A team's own results, for its page. Every open page asks often, so what is costly is kept."""

from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

from arena.analysis.ratings.fit import fit_ratings, tidy
from arena.analysis.ratings.sittings import load_sittings
from arena.analysis.ratings.standings import by_secret
from arena.records.record import LEGS
from arena.records.store import Entrant, Store
from arena.records.store.tables import Team
from arena.tournament.stages import anchors_of
from arena.web.server.final_words import final_words
from arena.web.site.pages import Report

_ROUNDS, _FAULTS = 20, 10


class TeamResults:
    """Follows the leaderboard that is being served, so that the two always agree."""

    def __init__(self, report: Callable[[], Report]) -> None:
        self._report = report
        self._rounds: dict[
            int, tuple[int, dict[int, dict[str, Any]]]
        ] = {}  # by first board, with boards played
        self._teams = WeakKeyDictionary[Report, dict[Team, dict[str, Any]]]()

    def of(self, store: Store, team: Team, versions: Mapping[int, Entrant]) -> dict[str, Any]:
        report = self._report()
        if team not in (kept := self._teams.setdefault(report, {})):
            kept[team] = self._work_out(store, report, team, versions)
        return kept[team]

    def _work_out(
        self, store: Store, report: Report, team: Team, versions: Mapping[int, Entrant]
    ) -> dict[str, Any]:
        table = report.standings
        row = next((row for row in table.teams if report.ids[row.name] in versions), None)
        shown = row and report.ids[row.name]
        return {
            "table": table.table,
            "teams": table.teams_ranked,
            "final_words": final_words(report, team, row),
            "standing": row
            and vars(row) | {"version": versions[shown or 0].version, "page": f"bots/{shown}.html"},
            "rounds": [
                {
                    "round": round_["round"],
                    "number": round_["number"],
                    "is_final": bool(round_["stage"]),
                    "is_void": bool(round_["voided"]),
                    "version": version.version,
                }
                | rated
                for round_ in by_secret(table.rounds)[-_ROUNDS:]
                for entrant, rated in self._rated(store, report, round_).items()
                if (version := versions.get(entrant))
            ],
            "worst_boards": [board._asdict() for board in report.best_and_worst(shown)[1]] if shown else [],
            "faults": [
                {key: getattr(fault, key) for key in ("board", "leg", "move", "kind", "detail", "penalty")}
                | {"version": versions[fault.entrant].version}
                for fault in report.latest_faults(versions)[:_FAULTS]
            ],
        }

    def _rated(self, store: Store, report: Report, round_: Mapping[str, Any]) -> dict[int, dict[str, Any]]:
        """Each version's rating by this round's boards alone."""
        boards = range(round_["first_board"], round_["last_board"] + 1)
        played = sum(
            each["boards_played"] for each in report.standings.rounds if each["first_board"] in boards
        )
        if self._rounds.get(boards.start, (0, {}))[0] != played:
            substitutes = [entrant.id for entrant in store.entrants().values() if entrant.is_substitute]
            ratings = fit_ratings(load_sittings(store, boards), substitutes, anchors_of(store))
            self._rounds[boards.start] = (
                played,
                {
                    entrant: {
                        "games": LEGS * int(ratings.boards[place]),
                        "score": tidy(ratings.score[place]),
                        "margin": ratings.margin(place, bool(round_["places"])),
                    }
                    for place, entrant in enumerate(ratings.ids.tolist())
                },
            )
        return self._rounds.get(boards.start, (0, {}))[1]
