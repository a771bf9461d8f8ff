"""A person in a seat. Like a bot, he learns of a game only from his views of it."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import trio

from arena.errors import ArenaError
from arena.protocol.answers import Answer
from arena.records.record import GameRecord
from arena.records.wording import contract_words
from arena.referee.player import Turn
from arena.rules import SEATS, Card, Phase, Seat, View
from arena.web.card_table.opponent import Opponent
from arena.web.public import as_seen_by
from arena.web.site.replay_data import board_data

Scene = dict[str, Any]

# A bot's output may come a moment after its answer, and it does not say when it has dealt with an ending.
_OUTPUT_LAG_SECONDS = 0.15


class StaleTurn(ArenaError):
    """A move was meant for a turn that has gone by."""


class Person:
    """A player whose moves come from a browser.

    Scenes are numbered, and kept until his next move shows that he has seen them. Each has the cards played
    since the last, and no trick twice.
    """

    max_batch = 1

    def __init__(self, is_their_author: bool) -> None:
        self.opponents: Sequence[Opponent] = ()
        self._is_their_author = is_their_author
        self._scenes: list[Scene] = []
        self._numbers = count(1)
        self._answered = self._handed_over = 0  # the numbers of scenes
        self._last_move: str | None = None
        self._view: View | None = None
        self._plays_told = 0
        self._totals = [0, 0, 0, 0]
        self._is_asked = trio.Event()
        self._post, self._answers = trio.open_memory_channel[Answer](1)

    async def start(self, nursery: trio.Nursery) -> None:
        pass

    async def ask(self, decisions: Sequence[Turn], endings: Sequence[Turn]) -> Sequence[Answer]:
        ((_, view),) = decisions
        await self.close_last_game()
        self._view = view
        self._scenes.append(
            self._turn(view) | {"plays": self._news(view.plays), "number": next(self._numbers)}
        )
        self._is_asked.set()
        return [await self._answers.receive()]

    async def dismiss(self, endings: Sequence[Turn]) -> None:
        pass

    async def stop(self) -> None:
        pass

    async def close_last_game(self) -> None:
        """Comes before anybody is asked anything, so that a report has nothing of the next game."""
        if self._unreported():
            await trio.sleep(_OUTPUT_LAG_SECONDS if self._is_their_author else 0)
            self._add_reports()

    def see_table_break_up(self) -> None:
        self._add_reports()
        self._view = None
        self._is_asked.set()

    def see_ending(self, record: GameRecord) -> None:
        """Once a game is over, he may look back at all of it."""
        self._totals = [total + record.total(seat) for seat, total in zip(SEATS, self._totals, strict=True)]
        board = board_data([as_seen_by(record, record.players if self._is_their_author else ())])
        news = self._news(record.game.plays)
        self._scenes.append(
            {
                "kind": "end",
                "plays": news,
                "board": board,
                "totals": self._totals,
                "number": next(self._numbers),
            }
        )
        self._plays_told = 0

    def move(self, text: object, turn: object = None) -> None:
        """A slip is refused, and is no fault. `turn` is the number of the scene that the move answers."""
        if turn is not None and (self._view is None or turn != self._scenes[-1]["number"]):
            raise StaleTurn("that turn is over, so this request changed nothing.")
        if self._view is None:
            raise ArenaError("it is not your turn.")
        legal = {str(move): move for move in self._view.legal}
        if not isinstance(text, str) or text not in legal:
            raise ArenaError(f"that is not a legal move. The legal ones are: {', '.join(legal)}.")
        self._answered, self._last_move = self._scenes[-1]["number"], text
        self._view, self._is_asked, self._scenes = None, trio.Event(), []
        self._post.send_nowait(Answer(legal[text]))

    def has_just_made(self, text: object, turn: object) -> bool:
        """Whether this is his last move over again, as a browser sends it when the answer is lost."""
        return self._last_move is not None and (text, turn) == (self._last_move, self._answered)

    async def wait(self) -> None:
        """Until it is his turn, or the table has broken up."""
        await self._is_asked.wait()

    def scenes_since_move(self) -> list[Scene]:
        """The answer to his last move, or to his sitting down. It is the same however often he asks."""
        self._hand_over()
        return self.scenes_after(self._answered)

    def scenes_after(self, seen: int | None) -> list[Scene]:
        """The last is his turn, unless the table has broken up. With no number, none is given twice."""
        if seen is None:
            seen = self._handed_over
            self._hand_over()
        news = [scene for scene in self._scenes if scene["number"] > seen]
        if news and seen >= self._answered:
            return news
        # He is catching up, and may not look at a trick that has been turned.
        return [scene | {"plays": []} for scene in news or self._scenes[-1:] if news or self._view]

    def _hand_over(self) -> None:
        if self._scenes:
            self._handed_over = self._scenes[-1]["number"]

    def _unreported(self) -> list[Scene]:
        return [scene for scene in self._scenes if scene["kind"] == "end" and "reports" not in scene]

    def _add_reports(self) -> None:
        for scene in self._unreported():
            scene["reports"] = [opponent.report(self._is_their_author) for opponent in self.opponents]

    def _news(self, plays: Sequence[tuple[Seat, Card]]) -> list[tuple[int, str]]:
        news, self._plays_told = plays[self._plays_told :], len(plays)
        return [(seat, str(card)) for seat, card in news]

    def _turn(self, view: View) -> Scene:
        played = [seat for seat, _ in view.plays]
        return {
            "kind": "turn",
            "phase": str(view.phase),
            "legal": list(map(str, view.legal)),
            "dealer": view.dealer,
            "turnUp": str(view.turn_up) if len(played) < 4 else None,
            "hand": list(map(str, view.hand)),
            "held": [13 - played.count(seat) for seat in SEATS],
            "shown": {int(seat): list(map(str, cards)) for seat, cards in view.shown.items()},
            "calls": [(seat, str(call)) for seat, call in view.calls],
            "contract": contract_words(view) if view.phase is Phase.PLAY else None,
            "target": None if view.contract is None else view.contract.tricks,
            "declarers": view.declarers,
            "trumps": None if view.trumps is None else str(view.trumps),
            "trick": [((view.leader + place) % 4, str(card)) for place, card in enumerate(view.trick)],
            "tricksWon": view.tricks_won,
            "totals": self._totals,
        }
