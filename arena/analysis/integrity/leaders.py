"""The leads on unfair play that touch a leading place. They are for the organiser alone."""

from collections.abc import Sequence

import numpy as np

from arena.analysis.integrity.leads import Suspicion, suspicions_in
from arena.analysis.ratings.fit import fit_ratings
from arena.analysis.ratings.sittings import load_sittings
from arena.analysis.ratings.standings import Standings
from arena.records.store import Round, Store

_LEADING_PLACES = 3  # of a level final, which has none to settle


def leads_on_leaders(store: Store, table: Standings, stages: Sequence[Round]) -> list[Suspicion]:
    """A leader is a bot that may hold such a place, that played on for one, or that has one by all games."""
    places = stages[-1].places or _LEADING_PLACES
    boards = range(stages[0].first_board, stages[-1].last_board + 1)
    names = store.names()
    ranked = {row.name: row.best_team_rank or row.team_rank for row in table.teams}
    leaders = {name for name, rank in ranked.items() if rank and rank <= places}
    leaders.update(names[entrant] for stage in stages[1:] for entrant in stage.entrants)

    ratings = fit_ratings(load_sittings(store, boards))
    by_all_games = [names[entrant] for entrant in ratings.ids[np.argsort(-ratings.score)].tolist()]
    leaders.update([name for name in by_all_games if name in ranked][:places])

    leaders.intersection_update(ranked)  # without the house bots
    return [lead for lead in suspicions_in(store, boards) if leaders.intersection(lead.bots)]
