"""A competition's results by team, for the organiser's records."""

from collections.abc import Iterator

from arena.records.store import Store
from arena.records.store.teams import Teams
from arena.tournament.kinds import run_of

COLUMNS = ("rank", "team", "status", "version", "score", "low", "high", "games", "faults", "content_hash")


def table_rows(store: Store) -> Iterator[tuple[object, ...]]:
    """Ranks are among the teams, without the house bots."""
    entrants, ids = store.entrants(), {name: entrant for entrant, name in store.names().items()}
    unlisted = {team.name: team for team in Teams(store).all()}
    for row in run_of(store).standings().teams:
        entrant = entrants[ids[row.name]]
        del unlisted[entrant.name]
        status = "disqualified" if row.disqualified else "ranked" if row.team_rank else "not played"
        status = f"unranked: {row.unranked}" if row.unranked else status
        pence = [None if value is None else round(value, 3) for value in (row.score, row.low, row.high)]
        yield (
            row.team_rank,
            entrant.name,
            status,
            entrant.version,
            *pence,
            row.games,
            row.faults,
            row.content_hash,
        )
    for team in unlisted.values():
        yield None, team.name, "withdrawn" if team.is_withdrawn else "no bot", *[None] * (len(COLUMNS) - 3)
