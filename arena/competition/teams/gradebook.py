"""A competition's results by team, for the organiser's records."""

import json
from collections.abc import Iterator

from arena.analysis.ratings.standings import Standing, Standings
from arena.competition.deadlines import time_words
from arena.competition.look_alikes.leads import find_leads
from arena.competition.setup import ANCHORS
from arena.competition.status import TeamStatus, team_statuses
from arena.records.store import Store
from arena.records.store.teams import Teams
from arena.tournament.kinds import run_of

COLUMNS = (
    *("rank", "team", "status", "version", "score", "low", "high", "games", "faults", "content_hash"),
    *("best_rank", "worst_rank"),
    *(f"over_{name}{ending}" for name in ANCHORS for ending in ("", "_clear")),
    *("plays_like", "entered"),
)


def gradebook(store: Store) -> tuple[list[str], list[list[object]]]:
    """Its headings, and a row for every team. Ranks are among the teams, without the house bots."""
    standings, statuses = run_of(store).standings(), team_statuses(store, Teams(store).all())
    entrants, ids = store.entrants(), {name: entrant for entrant, name in store.names().items()}
    listed = {row.team: row for row in standings.teams}
    shown = {status.team.entry or 0 for status in statuses} | {ids[row.name] for row in standings.teams}
    leads, places, rows = find_leads(store, shown), list(listed), []
    for status in sorted(
        statuses, key=lambda s: places.index(s.team.name) if s.team.name in listed else len(places)
    ):
        team, row = status.team, listed.get(status.team.name)
        cells: dict[str, object] = {"team": team.name, "status": _status(status, row)}
        if row:
            version = entrants[ids[row.name]]
            sent = [s.received for s in Teams(store).submissions(team) if s.entrant == version.id]
            cells |= {"version": version.version, **_figures(row), **dict(_margins(row, standings))}
            cells["entered"] = time_words(
                team.entered if version == status.entry else sent[0], to_the_second=True
            )
        alike = [lead.other_name for lead in leads if lead.entrant.name == team.name]
        cells["plays_like"] = "; ".join(dict.fromkeys(alike))
        for title, cell in json.loads(team.details).items():
            cells[f"{title} (roster)" if title.casefold() in COLUMNS else title] = cell
        rows.append(cells)
    headings = list(dict.fromkeys([*COLUMNS, *(title for cells in rows for title in cells)]))
    return headings, [list(map(cells.get, headings)) for cells in rows]


def _status(status: TeamStatus, row: Standing | None) -> str:
    if row is None:
        return status.state
    if row.unranked:
        return f"unranked: {row.unranked}"
    return "disqualified" if row.disqualified else "ranked" if row.team_rank else "not played"


def _figures(row: Standing) -> dict[str, object]:
    pence = {"score": row.score, "low": row.low, "high": row.high}
    return {
        **{column: None if value is None else round(value, 3) for column, value in pence.items()},
        "rank": row.team_rank,
        "best_rank": row.best_team_rank,
        "worst_rank": row.worst_team_rank,
        "games": row.games,
        "faults": row.faults,
        "content_hash": row.content_hash,
    }


def _margins(row: Standing, standings: Standings) -> Iterator[tuple[str, object]]:
    """A margin is clear when its 95% interval does not take in zero, whichever its sign."""
    for pair in standings.head_to_head:
        for own, other, sign in ((pair.ahead, pair.behind, 1), (pair.behind, pair.ahead, -1)):
            if own == row.name and other in standings.anchors:
                column = f"over_{other.removesuffix(' (house)')}"
                yield column, round(sign * pair.difference, 3) + 0.0
                yield f"{column}_clear", "yes" if pair.low > 0 or pair.high < 0 else "no"
