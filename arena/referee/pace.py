"""How many games a leg keeps in flight, and when it stops taking on more."""

# Bounds the memory of a block's results, however long the tournament.
MAX_BLOCK = 10_000
# A whole block at once takes the fewest requests.
DEFAULT_IN_FLIGHT = MAX_BLOCK

# Until some games have finished nothing is known of the bots' speed, and a slow one would be swamped.
# This is for each four players.
FIRST_GAMES = 32
# A leg plays for this many times as long as its processes took to start, so that starting costs little,
STARTUP_MULTIPLE = 10
# but within these bounds, so that progress is steady and a kill loses little.
SHORTEST_SECONDS = 2.0
LONGEST_SECONDS = 20.0
# Bots that are slow to start, or very many, still play for this many times as long.
LEAST_MULTIPLE = 4

_MOVES_IN_A_GAME = 57


class Pace:
    """Plays every game that is offered."""

    def __init__(self, in_flight: int = DEFAULT_IN_FLIGHT) -> None:
        self.in_flight = in_flight

    def begin(self, startup_seconds: float, players: int) -> None:
        """The players have started."""

    def window(self, seconds: float, moves_finished: int, begun: int, offered: int) -> int:
        """How many games may be in flight, after this long and this many moves of finished games."""
        return self.in_flight


class TimedPace(Pace):
    """Plays about as many of the games offered as fit its time. A block's first leg sizes the block so."""

    def begin(self, startup_seconds: float, players: int) -> None:
        longest = max(LONGEST_SECONDS, LEAST_MULTIPLE * startup_seconds)
        self._budget = min(max(STARTUP_MULTIPLE * startup_seconds, SHORTEST_SECONDS), longest)
        self._first_games = FIRST_GAMES * max(1, players // 4)

    def window(self, seconds: float, moves_finished: int, begun: int, offered: int) -> int:
        if offered - begun <= begun // 3:  # too few to be worth a block of their own
            return self.in_flight
        if begun < self._first_games:
            return min(self.in_flight, self._first_games)
        if seconds >= self._budget:
            return 0
        games_a_second = moves_finished / _MOVES_IN_A_GAME / max(seconds, 1e-6)
        return min(self.in_flight, max(self._first_games, int(games_a_second * (self._budget - seconds))))
