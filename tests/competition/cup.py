"""A competition whose games are played in this process, so that its rules can be tested quickly."""

import csv
from random import Random

from arena.competition.entries.versions import decide
from arena.competition.play.line_up import line_up
from arena.competition.play.rounds import open_round
from arena.records.record import LEGS, Fault, GameRecord, seat_of
from arena.records.store import Store
from arena.records.store.rows import BlockRows
from arena.records.store.teams import Teams
from arena.results import run_of
from arena.rules import SEATS, Game, deal_board, seat_seeds
from arena.tournament.disqualification import Disqualifications
from arena.tournament.settings import Settings
from sample_bots.steady import Steady
from tests.commands import arena_here

PAST, FUTURE = "2001-01-01", "2999-01-01"


class Cup:
    """A team whose name begins with "weak" plays at random. Every other bot plays as `steady` does."""

    def __init__(self, folder, *teams, **settings):
        self.folder = folder
        printed = self.do("enrol", *(f"--team={team}" for team in teams)).stdout
        self.tokens = {row["team"]: row["token"] for row in csv.DictReader(printed.splitlines())}
        settings = {"boards_each": 12, "final_boards": 12} | settings
        self.do("set", *(f"--setting={key}={value}" for key, value in settings.items()))
        for team in teams:
            self.enter(team)

    def do(self, command, *arguments, status=0):
        return arena_here("competition", command, self.folder, *arguments, status=status)

    def open(self):
        return Store.open(self.folder, write=True)

    def enter(self, team, files="first"):
        with self.open() as store:
            teams = Teams(store)
            decide(store, teams.submit(teams.named(team), f"{team} {files}"), [], is_accepted=True)

    def grades(self):
        return {row["team"]: row for row in csv.DictReader(self.do("table").stdout.splitlines())}

    def standings(self):
        with self.open() as store:
            return run_of(store).standings()

    def begin(self, is_the_final=False):
        if is_the_final:
            self.do("set", "--deadline", PAST)
        with self.open() as store:
            open_round(store, Teams(store).entries(), is_the_final)

    def play(self, is_the_final=False, crashing=None):
        """A whole round, or a whole final."""
        self.begin(is_the_final)
        self.finish(crashing)

    def play_for_those_in_need(self):
        """The round that a server would play next. Returns whether there was one."""
        with self.open() as store:
            wanted = line_up(store)
            if not wanted.in_need:
                return False
            open_round(store, wanted.in_need, is_the_final=False, opponents=wanted.opponents)
        self.finish()
        return True

    def finish(self, crashing=None):
        with self.open() as store:
            round_ = store.rounds()[-1]
            while round_:
                for board in list(store.unplayed(round_.boards)):
                    play_board(store, round_, board, crashing)
                round_ = run_of(store).conclude(round_)


def play_board(store, round_, board, crashing=None):
    """The team called `crashing` faults in every game."""
    referee = Disqualifications(store, run_of(store).seating(round_), Settings.of(store).conditions.limits)
    rows = BlockRows(is_isolated=True)
    for arm, scheduled in enumerate(run_of(store).seating(round_).arms(board)):
        chairs = [referee.playing_for(entrant) for entrant in scheduled]
        for leg in range(LEGS):
            names = {seat_of(chair, leg): referee.by_id[entrant].name for chair, entrant in enumerate(chairs)}
            rows.add_game(board, arm, leg, chairs, _game(store, round_.secret, board, names, crashing))
    for usage in rows.usage.values():
        usage.incidents = usage.spoiled_games
    with store.transaction():
        store.add_block(round_, rows)
        for entrant in rows.usage:
            referee.judge(entrant)


def _game(store, secret, board, names, crashing):
    game = Game(deal_board(secret, board, store.rules.dealing), store.rules, seat_seeds(secret, board))
    chance, steady = Random(board), Steady()
    while not game.is_over:
        view = game.view(game.turn)
        game.apply(chance.choice(view.legal) if names[game.turn].startswith("weak") else steady.decide(view))
    finished = game.finished()
    movers = [seat for seat, _ in finished.moves]
    faults = tuple(Fault(seat, "crash", movers.index(seat)) for seat in SEATS if names[seat] == crashing)
    penalties = tuple(finished.penalty_for(seat) if names[seat] == crashing else 0 for seat in SEATS)
    return GameRecord(finished, penalties=penalties, faults=faults)
