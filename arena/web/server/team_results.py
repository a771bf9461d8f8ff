"""A team's own results, for its page. Every open page asks often, so what is costly is kept."""

from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakKeyDictionary

from arena.analysis.ratings.standings import by_secret
from arena.competition.teams.at_home import final_at_home
from arena.competition.teams.round_ratings import RoundRatings
from arena.records.store import Entrant, Store
from arena.records.store.tables import Team
from arena.web.server.final_words import final_words
from arena.web.site.pages import Report

_ROUNDS, _FAULTS = 20, 10


class TeamResults:
    """Follows the leaderboard that is being served, so that the two always agree."""

    def __init__(self, report: Callable[[], Report]) -> None:
        self._report = report
        self._round_ratings = RoundRatings()
        self._teams = WeakKeyDictionary[Report, dict[Team, dict[str, Any]]]()

    def of(self, store: Store, team: Team, versions: Mapping[int, Entrant]) -> dict[str, Any]:
        report = self._report()
        kept = self._teams.setdefault(report, {})
        if team not in kept:
            kept[team] = self._work_out(store, report, team, versions)
        return kept[team]

    def _work_out(
        self, store: Store, report: Report, team: Team, versions: Mapping[int, Entrant]
    ) -> dict[str, Any]:
        table = report.standings
        row = next((row for row in table.teams if report.ids[row.name] in versions), None)
        shown = row and report.ids[row.name]
        at_home = final_at_home(store, versions[shown]) if shown and table.table == "final" else None
        return {
            "table": table.table,
            "teams": table.teams_ranked,
            "final_words": final_words(report, team, row),
            "against": table.against,
            "at_home": at_home and at_home._asdict(),
            "standing": row
            and vars(row) | {"version": versions[shown or 0].version, "page": f"bots/{shown}.html"},
            "rounds": self._rounds(store, report, versions),
            "worst_boards": [board._asdict() for board in report.best_and_worst(shown)[1]] if shown else [],
            "faults": [
                {key: getattr(fault, key) for key in ("board", "leg", "move", "kind", "detail", "penalty")}
                | {"version": versions[fault.entrant].version}
                for fault in report.latest_faults(versions)[:_FAULTS]
            ],
        }

    def _rounds(self, store: Store, report: Report, versions: Mapping[int, Entrant]) -> list[dict[str, Any]]:
        published, rows = report.standings.rounds, []
        own_names = {name for name, entrant in report.ids.items() if entrant in versions}
        played_in = [round_ for round_ in by_secret(published) if not own_names.isdisjoint(round_["field"])]
        for round_ in played_in[-_ROUNDS:]:
            stages = [each for each in published if each["secret_hash"] == round_["secret_hash"]]
            played = sum(stage["boards_played"] for stage in stages)
            about = {
                "round": round_["round"],
                "number": round_["number"],
                "is_final": bool(round_["stage"]),
                "is_void": bool(round_["voided"]),
            }
            for entrant, rating in self._round_ratings.of(store, round_, played).items():
                if entrant in versions:
                    rows.append(about | {"version": versions[entrant].version} | rating._asdict())
        return rows
