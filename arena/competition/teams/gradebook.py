"""A competition's results by team or by student, for the organiser's records."""

from collections import defaultdict
from typing import NamedTuple

from arena.analysis.ratings.standings import Standing, Standings
from arena.competition.deadlines import time_words
from arena.competition.folder import ANCHORS
from arena.competition.look_alikes.leads import find_leads
from arena.competition.play.run import competition_run
from arena.competition.teams.people import person_in
from arena.competition.teams.roster_columns import by_column, details_of
from arena.competition.teams.status import TeamStatus, team_statuses
from arena.errors import ArenaError
from arena.records.store import Store
from arena.records.store.rosters import KeptRow, kept_rows
from arena.records.store.tables import Team
from arena.records.store.teams import Teams
from arena.records.wording import listed

COLUMNS = (
    *("rank", "team", "status", "version", "score", "low", "high", "games", "faults", "content_hash"),
    *("best_rank", "worst_rank"),
    *(f"over_{name}{ending}" for name in ANCHORS for ending in ("", "_clear")),
    *("plays_like", "entered", "against", "fair_play"),
)
_HOW_TO_GET_ROWS = "enrol the roster again, which changes no token and no result"


class Gradebook(NamedTuple):
    headings: list[str]
    rows: list[list[object]]
    doubts: list[str]


def by_team(store: Store) -> Gradebook:
    """A row for every team: its results, and then the roster's other columns."""
    kept = kept_rows(store)
    rows = []
    for team, cells in _results(store).items():
        for title, cell in details_of(team, kept).items():
            cells[f"{title} (roster)" if title.casefold() in COLUMNS else title] = cell
        if team.contact:
            cells["contact (arena)" if "contact" in cells else "contact"] = team.contact
        rows.append(cells)
    headings = list(dict.fromkeys([*COLUMNS, *(title for cells in rows for title in cells)]))
    return Gradebook(headings, [[cells.get(heading) for heading in headings] for cells in rows], doubts=[])


def by_student(store: Store) -> Gradebook:
    """A row for each in the roster: its own columns, and then its team's results."""
    students = [row for row in kept_rows(store) if row.cells.text()]
    if not students:
        raise ArenaError(
            "this competition holds no students' rows. An older arena did not keep them. To get them, "
            f"{_HOW_TO_GET_ROWS}: arena competition enrol DIR FILE"
        )
    results = {team.id: cells for team, cells in _results(store).items()}
    own_cells = [by_column(student.cells) for student in students]
    own_columns = list(dict.fromkeys(column for cells in own_cells for column in cells))
    rows = []
    for student, own in zip(students, own_cells, strict=True):
        of_team = {"status": "no team"} if student.team is None else results[student.team]
        rows.append([*(own.get(column) for column in own_columns), *map(of_team.get, COLUMNS)])

    own_headings = [column.heading for column in own_columns]
    team_headings = [f"{title} (arena)" if title in own_headings else title for title in COLUMNS]
    return Gradebook(own_headings + team_headings, rows, _doubts(Teams(store).all(), students))


def _doubts(teams: list[Team], students: list[KeptRow]) -> list[str]:
    doubts = []
    team_ids = {student.team for student in students}
    missing = [team.name for team in teams if team.id not in team_ids and team.takes_part]
    if missing:
        doubts.append(
            f"This table has no student of {listed(missing)}. If a roster lists any, {_HOW_TO_GET_ROWS}."
        )
    is_one_row_each = len(students) == len(team_ids)
    if is_one_row_each and not any(person_in(student.cells) for student in students):
        doubts.append(
            "The roster seems to have a row for each team, and so has this table. For a row for each "
            "student, enrol a roster that has one."
        )
    return doubts


def _results(store: Store) -> dict[Team, dict[str, object]]:
    """Each team's cells, the best team first. Ranks are among the teams, without the house bots."""
    run = competition_run(store)
    standings = run.standings()
    suspicions = run.leads_on_leaders(standings)
    statuses = team_statuses(store, Teams(store).all())
    entrants = store.entrants()
    ids = {name: entrant for entrant, name in store.names().items()}
    standing_of = {row.team: row for row in standings.teams}
    places = {name: place for place, name in enumerate(standing_of)}
    shown = {status.team.entry or 0 for status in statuses} | {ids[row.name] for row in standings.teams}
    leads = find_leads(store, shown)
    margins = _margins(standings)
    results = {}
    for status in sorted(statuses, key=lambda status: places.get(status.team.name, len(places))):
        team = status.team
        row = standing_of.get(team.name)
        cells: dict[str, object] = {"team": team.name, "status": _status(status, row)}
        if row:
            version = entrants[ids[row.name]]
            sent = [s.received for s in Teams(store).submissions(team) if s.entrant == version.id]
            cells |= {"version": version.version, **_figures(row), **margins.get(row.name, {})}
            cells["against"] = standings.against
            cells["entered"] = time_words(
                team.entered if version == status.entry else sent[0], to_the_second=True
            )
            cells["fair_play"] = " ".join(found.sentence for found in suspicions if row.name in found.bots)
        alike = [lead.other_name for lead in leads if lead.entrant.name == team.name]
        cells["plays_like"] = "; ".join(dict.fromkeys(alike))
        results[team] = cells
    return results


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


def _margins(standings: Standings) -> dict[str, dict[str, object]]:
    """Each row's cells. A margin is clear when its 95% interval does not take in zero, whichever its sign."""
    cells = defaultdict[str, dict[str, object]](dict)
    for pair in standings.head_to_head:
        for own, other, sign in ((pair.ahead, pair.behind, 1), (pair.behind, pair.ahead, -1)):
            if other in standings.anchors:
                column = f"over_{other.removesuffix(' (house)')}"
                cells[own][column] = round(sign * pair.difference, 3) + 0.0
                cells[own][f"{column}_clear"] = "yes" if pair.low > 0 or pair.high < 0 else "no"
    return cells
