"""What every kind of run can do. The statistics are imported late, since NumPy would slow a run's start."""

from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError
from arena.records.store import Round, Store
from arena.records.store.games import ALL_BOARDS
from arena.referee.conditions import PlayConditions
from arena.tournament.runner import Observer, RoundRunner
from arena.tournament.seating import Seating
from arena.tournament.stages import Series, all_series
from arena.workers.jobs import Pool

if TYPE_CHECKING:
    from arena.analysis.ratings.comparison import Comparison
    from arena.analysis.ratings.sittings import Sittings
    from arena.analysis.ratings.standings import Evidence, Standings


class Run:
    """A stored run: how its boards are seated, played and rated."""

    may_stop_early = False  # whether a finished round may have unplayed boards

    def __init__(self, store: Store) -> None:
        self.store = store

    def seating(self, round_: Round) -> Seating:
        return Seating(round_, origin=round_.first_board if round_.stage else 1)

    def play(self, conditions: PlayConditions, pool: Pool, observer: Observer) -> None:
        """Plays the missing boards of the last round, and any stages that follow from it."""
        round_: Round | None = self.store.rounds()[-1]
        while round_ is not None:
            RoundRunner(self.store, self.seating(round_), conditions, pool, observer).run()
            round_ = self.conclude(round_)

    def conclude(self, round_: Round) -> Round | None:
        """Ends a round whose boards are all stored. Returns the next stage, if there is one."""
        if round_.stage:
            return all_series(self.store.rounds()[: round_.id])[-1].advance(self.store)
        self.store.reveal(round_)
        return None

    def series(self) -> Series | None:
        """The stages that the standings come from, if they do."""
        return next(iter(all_series(self.store.rounds())), None)

    def other_tables(self) -> dict[str, "Run"]:
        """The standings that are on view beside these, by their short names."""
        return {}

    def require_extendable(self) -> None:
        """Raises the reason why `arena extend` cannot add boards to this run, if there is one."""
        raise ArenaError(
            f"{self.store.folder} is a {self.store.kind}, and only a tournament or a comparison can be "
            f"extended."
        )

    def comparison(self) -> "Comparison | None":
        """The verdict on two bots, if that is what the run was for."""
        return None

    def standings(self) -> "Standings":
        from arena.analysis.ratings.standings import standings_of

        return standings_of(self.evidence())

    def evidence(self) -> "Evidence":
        from arena.analysis.ratings.standings import Evidence

        store = self.store
        sittings = self.sittings()
        return Evidence(
            name=store.name,
            sittings=sittings,
            entrants=store.entrants(),
            names=store.names(),
            listed=self.listed(sittings.who_played()),
            anchors=self.anchors(),
            kind=store.kind,
            rounds=self._published_rounds(),
            first_board=max(1, self.rated_boards().start),
            boards=store.boards_played(),
            boards_planned=store.boards_planned(),
            is_isolated=store.is_isolated(),
            caveats=self.caveats(),
            is_over=self.is_over(),
            places=series.last.places if (series := self.series()) else 0,
        )

    def sittings(self) -> "Sittings":
        """Those that the ratings come from."""
        from arena.analysis.ratings.sittings import load_sittings

        return load_sittings(self.store, self.rated_boards())

    def is_over(self) -> bool:
        return all(round_.is_revealed for round_ in self.store.rounds())

    def rated_boards(self) -> range:
        return ALL_BOARDS

    def listed(self, played: Collection[int]) -> list[int]:
        """The entrants that have a row in the standings, given those that have played."""
        return [entrant.id for entrant in self.store.entrants().values() if not entrant.is_substitute]

    def anchors(self) -> list[int]:
        """The entrants that ratings are measured against. With none, it is the rest of the field."""
        return []

    def caveats(self) -> list[str]:
        """What a reader of the standings should know about this run."""
        return []

    def reservation(self) -> str | None:
        """Why even a clear lead cannot be called certain, if there is a reason."""
        return None if self.is_over() else "the run is not finished"

    def news(self) -> str | None:
        """Why this table has taken the place of another that its readers knew, if it has."""
        return None

    def unfinished(self) -> str | None:
        """Says so, if the run was stopped or is still going on."""
        return None

    def unplayed_ranges(self) -> list[tuple[int, int]]:
        """The first and last of each stretch of boards that are planned and not stored."""
        played, stretches = self.store.boards_by_round(), list[tuple[int, int]]()
        for round_ in self.store.rounds():
            for board in (
                self.store.unplayed(round_.boards) if played.get(round_.id, 0) < len(round_.boards) else ()
            ):
                joins = bool(stretches) and stretches[-1][1] == board - 1
                stretches.append((stretches.pop()[0] if joins else board, board))
        return stretches

    def gaps(self) -> list[str]:
        """Games that were found, and that no figure counts."""
        return []

    def _published_rounds(self) -> list[dict[str, Any]]:
        """Enough of each for anyone to check the log against."""
        store = self.store
        names, played = store.names(), store.boards_by_round()
        absent = defaultdict[int, list[str]](list)
        for absence in store.absences():
            absent[absence.round] += [names[absence.entrant]] * absence.is_replaced
        return [
            {
                "round": round_.id,
                "first_board": round_.first_board,
                "last_board": round_.last_board,
                "secret_hash": round_.commitment,
                "secret": round_.public_secret,
                "deals_file": round_.deals_file,
                "boards_played": played.get(round_.id, 0),
                "abandoned": round_.abandoned is not None,
                "field": [names[entrant] for entrant in round_.entrants],
                "replaced": absent[round_.id],
                "stage": round_.stage,
                "places": round_.places,
                "budget_end": round_.budget_end,
                "voided": round_.voided,
            }
            for round_ in store.rounds()
        ]
