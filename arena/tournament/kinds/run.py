"""What every kind of run can do. The statistics are imported late, since NumPy would slow a run's start."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError
from arena.records.record import EntrantRole
from arena.records.store import Round, Store
from arena.records.store.games import ALL_BOARDS
from arena.referee.conditions import PlayConditions
from arena.tournament.disqualification import substitute
from arena.tournament.runner import Observer, RoundRunner
from arena.tournament.seating import GauntletSeating, Seating
from arena.tournament.stages import Series, Stage, all_series, anchors_of, house_chairs
from arena.workers.jobs import Pool

if TYPE_CHECKING:
    from arena.analysis.integrity.leads import Suspicion
    from arena.analysis.ratings.comparison import Comparison
    from arena.analysis.ratings.methods import RatingMethod
    from arena.analysis.ratings.sittings import Sittings
    from arena.analysis.ratings.standings import Evidence, Standings


class Run:
    """A stored run: how its boards are seated, played and rated.

    A round that has `companions` is a gauntlet in any kind of run: see `Store.add_round`. It is seated,
    staged and audited as one, and is rated as one if `series` gives the stages that it belongs to. Its
    anchors are rated if they took chair 0, but they are in no race, so they play only the first stage.
    """

    may_stop_early = False  # whether a finished round may have unplayed boards
    may_skip_boards = False  # whether a round may begin later than the board after the last round
    names_winners = True
    # Whether its entrants are the versions of teams, which come and go, among house bots.
    has_teams = False
    arms_in_a_block = 1  # they are stored together, so no board is ever found with only some of them
    boards_searched_for_swings = ALL_BOARDS.stop  # the latest, for the site's front page
    beyond_audit: Sequence[str] = ()  # what its games cannot show to be right

    def __init__(self, store: Store) -> None:
        self.store = store

    def seating(self, round_: Round) -> Seating:
        if round_.companions:
            return GauntletSeating(round_, round_.entrants, round_.companions)
        return Seating(round_, self.schedule_origin(round_))

    def schedule_origin(self, round_: Round) -> int:
        """The board at which a round-robin's schedule begins. An extension goes on where it had got to."""
        return round_.first_board if round_.stage else 1

    def needed(self) -> list[int]:
        """The bots that must be fit to play, for the run to go on."""
        return [entrant.id for entrant in self.store.entrants().values() if not entrant.disqualified]

    def play(self, conditions: PlayConditions, pool: Pool, observer: Observer) -> None:
        """Plays the missing boards of the last round, and any stages that follow from it."""
        round_: Round | None = self.store.rounds()[-1]
        while round_ is not None:
            RoundRunner(self.store, self.seating(round_), conditions, pool, observer).run()
            round_ = self.conclude(round_)

    def conclude(self, round_: Round) -> Round | None:
        """Ends a round whose boards are all stored. Returns the next stage, if there is one."""
        if round_.stage:
            return self._advance(all_series(self.store.rounds()[: round_.id])[-1])
        self.store.reveal(round_)
        return None

    def _advance(self, series: Series) -> Round | None:
        """Adds the next stage, or else ends the series and reveals its secret."""
        store, last = self.store, series.last
        with store.transaction():
            # It may have been abandoned, or suspended for a moment with boards still to play.
            if store.has_ended(last) or self.seating(last).boards_left(store):
                return None
            stage = self.next_stage(series, last.budget_end)
            if stage is None:
                store.reveal(last)
                return None
            return store.add_round(
                stage.boards,
                stage.entrants if last.companions else self.field_of(stage, series),
                last.secret,
                last.deals_file,
                companions=last.companions,
                stage=len(series.stages) + 1,
                places=last.places,
                budget_end=last.budget_end,
            )

    def next_stage(self, series: Series, budget_end: int) -> Stage | None:
        """The stage that follows these, once they are played. There is none if all is settled or spent.

        The audit asks this of every series in the store, so it must go by `series` and not by `self.series`.
        """
        from arena.analysis.ratings.sittings import load_sittings

        substitutes = self.store.with_role(EntrantRole.SUBSTITUTE)
        anchors = anchors_of(self.store)
        racing = [entrant for entrant in self.contenders(series) if entrant not in (*substitutes, *anchors)]
        if not racing or not series.last.places:
            return None
        method = self.rating_method(series)
        sittings = load_sittings(self.store, self.boards_judged(series))
        ratings = method.rate(sittings, substitutes, anchors, racing)
        race = method.race(ratings, racing, series.last.places)
        planned = race.next_stage(budget_end - series.last.last_board)
        return None if planned is None else Stage(*planned)

    def contenders(self, series: Series) -> list[int]:
        leavers = series.leavers(self.store)
        return [entrant for entrant in series.stages[0].entrants if entrant not in leavers]

    def boards_judged(self, series: Series) -> range:
        """Those from which its next stage is planned."""
        return series.boards

    def field_of(self, stage: Stage, series: Series) -> list[int]:
        """Spare chairs go to a house bot. One that is out of the race could throw games to a friend."""
        spare_chairs = house_chairs(len(stage.entrants), series.is_run_off)
        if not spare_chairs:
            return stage.entrants
        anchors = anchors_of(self.store)
        filler = anchors[0] if anchors else substitute(self.store)
        return stage.entrants + [filler] * spare_chairs

    def rating_method(self, series: Series | None) -> "RatingMethod":
        """How the sittings of this series are rated, or with none, those of the other rounds."""
        from arena.analysis.ratings.methods import GauntletMethod, RatingMethod
        from arena.analysis.ratings.run_off import RunOff

        if series and series.is_run_off:
            stages = [stage.boards for stage in series.stages]
            return RunOff(stages, series.last.places, self.store.rules.unit)
        rounds = series.stages if series else [round_ for round_ in self.store.rounds() if not round_.stage]
        if rounds and rounds[-1].companions:
            return GauntletMethod(rounds[-1].companions)
        return RatingMethod()

    def series(self) -> Series | None:
        """The stages that the standings come from, if they do."""
        return next(iter(all_series(self.store.rounds())), None)

    def other_tables(self) -> dict[str, "Run"]:
        """The standings that are on view beside these, by their short names."""
        return {}

    def require_extendable(self) -> None:
        """Raises the reason why `arena extend` cannot add boards to this run, if there is one."""
        raise ArenaError(
            f"{self.store.folder} is a {self.store.kind}, and only a tournament, a gauntlet or a comparison "
            "can be extended."
        )

    def comparison(self) -> "Comparison | None":
        """The verdict on two bots, if that is what the run was for."""
        return None

    def standings(self) -> "Standings":
        from arena.analysis.ratings.standings import standings_of

        return standings_of(self.evidence())

    def leads_on_leaders(self, table: "Standings") -> list["Suspicion"]:
        """The leads on unfair play that touch a leading place of a final or staged run. Never public."""
        series = self.series()
        if series is None or series.last.companions:
            return []
        from arena.analysis.integrity.leaders import leads_on_leaders

        return leads_on_leaders(self.store, table, series.stages)

    def evidence(self) -> "Evidence":
        from arena.analysis.ratings.standings import Evidence

        store = self.store
        sittings = self.sittings()
        series = self.series()
        return Evidence(
            name=store.name,
            sittings=sittings,
            entrants=store.entrants(),
            names=store.names(),
            listed=self.listed(sittings.who_played()),
            anchors=self.anchors(),
            kind=store.kind,
            rounds=self._published_rounds(),
            first_board=max(self._first_board(), self.rated_boards().start),
            boards=store.boards_played(),
            boards_planned=store.boards_in_rounds(),
            is_isolated=store.is_isolated(),
            caveats=self.caveats(),
            is_over=self.is_over(),
            places=series.last.places if series else 0,
            method=self.rating_method(series),
            names_winners=self.names_winners,
        )

    def sittings(self) -> "Sittings":
        """Those that the ratings come from."""
        from arena.analysis.ratings.sittings import load_sittings

        return load_sittings(self.store, self.rated_boards())

    def sittings_for(self, listed: Collection[int]) -> "Sittings":
        """The same for a table that lists these entrants, as one that was published earlier may."""
        return self.sittings()

    def is_over(self) -> bool:
        return all(round_.is_revealed for round_ in self.store.rounds())

    def was_extended(self) -> bool:
        return len({round_.commitment for round_ in self.store.rounds()}) > 1

    def _first_board(self) -> int:
        rounds = self.store.rounds()
        return rounds[0].first_board if rounds else 1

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
        """The first and last of each stretch of boards that are not stored, up to the last one planned."""
        played = self.store.boards_by_round()
        stretches: list[tuple[int, int]] = []
        next_board = 1
        for round_ in self.store.rounds():
            if round_.first_board > next_board:
                stretches.append((next_board, round_.first_board - 1))
            next_board = round_.last_board + 1
            if played.get(round_.id, 0) == len(round_.boards):
                continue
            for board in self.store.unplayed(round_.boards):
                if stretches and stretches[-1][1] == board - 1:
                    stretches[-1] = (stretches[-1][0], board)
                else:
                    stretches.append((board, board))
        return stretches

    def withheld(self) -> Round | None:
        """The round whose stored games must not be published yet, if there is one."""
        return None

    def private_entrants(self) -> list[int]:
        """Those whose notes are never published, since they could tell what the bot is."""
        return []

    def gaps(self) -> list[str]:
        """Games that were found, and that no figure counts."""
        return []

    def _published_rounds(self) -> list[dict[str, Any]]:
        """Enough of each for anyone to check the log against."""
        store = self.store
        names, played = store.names(), store.boards_by_round()
        absent = defaultdict[int, list[str]](list)
        for absence in store.absences():
            if absence.is_replaced:
                absent[absence.round].append(names[absence.entrant])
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
                "played_for": round_.played_for and [names[entrant] for entrant in round_.played_for],
                "companions": [names[companion] for companion in round_.companions],
                "added": round_.added,
                "replaced": absent[round_.id],
                "stage": round_.stage,
                "places": round_.places,
                "budget_end": round_.budget_end,
                "run_off": bool(round_.run_off),
                "voided": round_.voided,
            }
            for round_ in store.rounds()
        ]
