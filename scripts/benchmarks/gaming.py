"""Equal teams in a real competition's store, four of which try to game it. Only the games are simulated."""

from pathlib import Path

import numpy as np

from arena.analysis.ratings.sittings import Floats
from arena.competition.entries.versions import decide
from arena.competition.folder import open_competition
from arena.competition.play.rounds import open_round
from arena.competition.teams.enrolment import enrol
from arena.competition.teams.roster import RosterTeam
from arena.records.store import Round, Store
from arena.records.store.game_tables import DealRow
from arena.records.store.rows import BlockRows, SittingTotals
from arena.records.store.tables import Absence
from arena.records.store.teams import Teams
from arena.results import run_of
from benchmarks.staged import Field, tables_for

TEAMS, ROUNDS, MOST_UPLOADS = 10, 15, 10
EARLY, LATE, REPEATER, REFUSER = GAMERS = (
    "uploads early",
    "uploads once, late",
    "uploads again until it leads",
    "does that, and then will not start",
)


def winners(folder: Path, rng: np.random.Generator, luck: Floats) -> tuple[str | None, str | None]:
    """The team that leads the provisional rounds, and the one that wins the final."""
    with open_competition(folder, create=True) as store, store.transaction():
        enrol(
            store,
            [RosterTeam(name) for name in (*GAMERS, *(f"team {n}" for n in range(TEAMS - len(GAMERS))))],
        )
        teams, leader = Teams(store), None
        for number in range(1, ROUNDS + 1):
            for team in teams.all():
                is_first = number == (ROUNDS if team.name == LATE else 1)
                tries_again = team.name in (REPEATER, REFUSER) and team.name != leader
                if is_first or (tries_again and number > ROUNDS - MOST_UPLOADS + 1):
                    decide(store, teams.submit(team, f"{team.id}-{number}"), [], is_accepted=True)
            _play(store, open_round(store, teams.entries(), is_the_final=False), rng, luck)
            leader = run_of(store).standings().teams[0].team if number > ROUNDS - MOST_UPLOADS else None
        refuser = teams.named(REFUSER).entry or 0
        store.record_absence(Absence(ROUNDS + 1, refuser, "it exited with status 1"))
        _play(
            store,
            open_round(store, [e for e in teams.entries() if e != refuser], is_the_final=True),
            rng,
            luck,
        )
        return leader, run_of(store).standings().winners[0]


def _play(store: Store, round_: Round | None, rng: np.random.Generator, luck: Floats) -> None:
    while round_:
        tables, rows = tables_for(round_.entrants, len(round_.boards)), BlockRows(is_isolated=True)
        scores = Field(np.zeros(max(round_.entrants) + 1), luck).play(rng, tables)
        for board, chairs, pence in zip(round_.boards, tables.tolist(), scores.tolist(), strict=True):
            rows.deals.append(DealRow(board, 0, 0, 0, 0, 0, 0))
            rows.sittings[board, 0] = totals = SittingTotals(chairs)
            totals.scores = pence
        store.add_block(round_, rows)
        round_ = run_of(store).conclude(round_)
