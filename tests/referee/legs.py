"""Plays single legs, between fake players or with real bots among them."""

from typing import NamedTuple

import trio

from arena.bots.building.build import build
from arena.bots.limits import Limits
from arena.bots.packaging.locate import locate
from arena.protocol.answers import Answer
from arena.records.record import FaultKind
from arena.records.validate import validate
from arena.referee.bot_player import BotPlayer
from arena.referee.conditions import PlayConditions
from arena.referee.interview import interview
from arena.referee.leg import Leg
from arena.referee.pace import Pace
from arena.referee.player import PlayerFailure
from arena.referee.refereed_game import RefereedGame
from arena.rules import Game, HouseRules, deal_board, seat_seeds


def first_legal(game_id, view):
    return view.legal[0]


class Fake:
    """Passes, and plays its lowest card. The starts and requests that fail are counted from 1."""

    def __init__(self, choose=first_legal, max_batch=2048, seconds=0, bad_starts=(), bad_requests=()):
        self.max_batch = max_batch
        self.starts = self.stops = 0
        self.batches = []
        self.endings = []
        self._choose = choose
        self._seconds = seconds
        self._bad_starts = bad_starts
        self._bad_requests = bad_requests

    async def start(self, nursery):
        self.starts += 1
        await trio.sleep(self._seconds)
        if self.starts in self._bad_starts:
            raise PlayerFailure(FaultKind.CRASH, "it did not start")

    async def ask(self, decisions, endings):
        self.batches.append([game_id for game_id, _ in decisions])
        self.endings += endings
        await trio.sleep(self._seconds)
        if len(self.batches) in self._bad_requests:
            raise PlayerFailure(FaultKind.TIMEOUT, "it hung")
        return [Answer(self._choose(game_id, view)) for game_id, view in decisions]

    async def dismiss(self, endings):
        self.endings += endings

    async def stop(self):
        self.stops += 1


class Result(NamedTuple):
    records: list
    incidents: list

    @property
    def faults(self):
        """The game, seat and kind of each."""
        return [(n, str(f.seat), f.kind) for n, record in enumerate(self.records) for f in record.faults]


async def play_leg(players, games, pace=None, restarts=3):
    """The players sit N, E, S, W. Every record must pass verification."""
    records = {}

    def deal(index):
        rules = HouseRules()
        cards = deal_board("legs", index + 1, rules.dealing)
        return RefereedGame(index, Game(cards, rules, seat_seeds("legs", index + 1)), [0, 1, 2, 3])

    def finish(index, record):
        assert index not in records
        validate(record)
        records[index] = record

    leg = Leg(players, games, deal, finish, pace or Pace(), restarts)
    await leg.play()
    return Result([records[index] for index in range(leg.begun)], leg.incidents)


async def real_player(folder, sandbox="auto", is_timed=True, **limits):
    package = locate(str(folder))
    conditions = PlayConditions(limits=Limits(**limits), sandbox=sandbox, is_timed=is_timed).settled(print)
    return BotPlayer(package, await build(package, conditions.host), conditions)


async def offers_to(player, batch, decisions):
    """Asks a bot that sends `view.seconds` as a metric, and returns those. It must not fail."""
    player.max_batch = batch
    dealt = [Game(deal_board("legs", board + 1), HouseRules()) for board in range(decisions)]
    answers = await interview(player, [game.view(game.turn) for game in dealt])
    assert {answer.problem for answer in answers} == {""}
    assert player.usage.requests == decisions // batch
    return [dict(answer.metrics)["seconds"] for answer in answers]


async def play_as_north(player, games=2):
    """One game at a time, against three who always pass."""
    with trio.fail_after(90):
        return await play_leg([player, Fake(), Fake(), Fake()], games, Pace(1), restarts=games)
