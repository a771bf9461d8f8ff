"""Asking a player about positions: batches, restarts, and what a failure costs."""

from arena.protocol.answers import Answer
from arena.records.record import FaultKind
from arena.referee.interview import interview, interviewing
from arena.referee.player import PlayerFailure
from arena.rules import Call, Game, HouseRules, deal_board

VIEW = Game(deal_board("interview", 1), HouseRules()).view(deal_board("interview", 1).dealer.left)


class Passer:
    """Passes, and keeps a diary. It crashes at the events whose numbers it is given, counting from 1."""

    max_batch = 2

    def __init__(self, *crashes):
        self.diary = []
        self._crashes = crashes

    def _note(self, event):
        self.diary.append(event)
        if len(self.diary) in self._crashes:
            raise PlayerFailure(FaultKind.CRASH, "it crashed")

    async def start(self, nursery):
        self._note("start")

    async def ask(self, decisions, endings):
        self._note([game for game, _ in decisions] + [f"end {game}" for game, _ in endings])
        return [Answer(Call.PASS)] * len(decisions)

    async def dismiss(self, endings):
        self._note(["dismiss"] + [f"end {game}" for game, _ in endings])

    async def stop(self):
        self._note("stop")


async def test_a_batch_is_no_larger_than_the_player_takes_and_has_no_game_twice():
    player = Passer()
    await interview(player, [VIEW] * 5, games=[0, 1, 2, 2, 0])
    assert player.diary == ["start", [0, 1], [2], [2, 0], ["dismiss"], "stop"]


async def test_a_crash_costs_its_batch_and_a_new_process_takes_the_rest():
    player = Passer(2)
    answers = await interview(player, [VIEW] * 3, restarts=1)
    assert [answer.move for answer in answers] == [None, None, Call.PASS]
    assert player.diary == ["start", [0, 1], "stop", "start", [2], ["dismiss"], "stop"]


async def test_a_failed_start_costs_only_a_restart():
    answers = await interview(Passer(1), [VIEW] * 3, restarts=1)
    assert [answer.move for answer in answers] == [Call.PASS] * 3


async def test_with_no_restart_left_the_rest_is_unanswered_and_says_why():
    player = Passer(3)
    answers = await interview(player, [VIEW] * 5)
    assert [answer.problem for answer in answers] == [""] * 2 + ["no answer, since it crashed"] * 3
    assert ["dismiss"] not in player.diary


async def test_the_end_of_each_game_is_told_once():
    player = Passer()
    async with interviewing(player) as interviewer:
        interviewer.end_game((0, VIEW))
        await interviewer.ask([(1, VIEW)])
        interviewer.end_game((1, VIEW))
    assert player.diary == ["start", [1, "end 0"], ["dismiss", "end 1"], "stop"]
