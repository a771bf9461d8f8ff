"""A casual table: the players cut for seats, the deal passes left, and nothing is stored or rated."""

import secrets
from collections.abc import Callable, Sequence

from arena.cache import cache_folder
from arena.records.record import GameRecord
from arena.referee.leg import Leg
from arena.referee.pace import Pace
from arena.referee.player import Player, Turn
from arena.referee.refereed_game import RefereedGame
from arena.rules import SEATS, Contract, Game, HouseRules, deal_board, seat_seeds
from arena.rules.dealing import cut

# Four bots that never call would otherwise be dealt to for ever.
MAX_REDEALS = 20


def attach_token() -> str:
    """The same from one run to the next, so that a debugger need be set up only once."""
    kept = cache_folder() / "attach-token"
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.touch(0o600)
        kept.write_text(secrets.token_hex(16))
    return kept.read_text()


class CasualTable(Pace):
    """One game at a time, until `games` have been played. A deal that is passed out does not count."""

    def __init__(self, names: Sequence[str], rules: HouseRules, secret: str, games: int) -> None:
        super().__init__(in_flight=1)
        # The lowest cut deals first, and north deals board 1.
        self.seated, self.cuts = cut(secret)
        self._names = tuple(names[player] for player in self.seated)
        self._rules = rules
        self._secret = secret
        self.games_left = games
        self._redeals = 0

    async def play(
        self, players: Sequence[Player], restarts: int, show: Callable[[GameRecord], None]
    ) -> None:
        def finish(index: int, record: GameRecord) -> None:
            if record.game.contract is Contract.PASSED_OUT:
                self._redeals += 1
            else:
                self._redeals = 0
                self.games_left -= 1
            show(record._replace(board=index + 1, players=self._names))

        await Leg(players, self.games_left * MAX_REDEALS, self._deal, finish, self, restarts).play()

    def ending_for(self, seat: int, record: GameRecord) -> Turn:
        """What a seat is told of the game that has just ended."""
        return self._latest.game_id, self._latest.ending(SEATS[seat], record)

    def window(self, seconds: float, moves_finished: int, begun: int, offered: int) -> int:
        goes_on = self.games_left > 0 and self._redeals < MAX_REDEALS
        return 1 if goes_on else 0

    def _deal(self, index: int) -> RefereedGame:
        deal = deal_board(self._secret, index + 1, self._rules.dealing)
        game = Game(deal, self._rules, seat_seeds(self._secret, index + 1))
        self._latest = RefereedGame(index, game, self.seated)
        return self._latest
