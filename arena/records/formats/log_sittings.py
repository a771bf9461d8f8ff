"""Gathers a log's games into sittings: one table's four games of a board, in whatever order they come."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.errors import CheckFailed
from arena.records.formats.jsonl import read_jsonl
from arena.records.formats.log_roles import LogRoles
from arena.records.record import LEGS, GameRecord, seat_of
from arena.rules import HouseRules


class Sitting(NamedTuple):
    line: int  # of its first game
    chairs: tuple[str, ...]
    games: list[GameRecord]  # in the order of the legs


class LogSittings:
    """Yields the whole sittings of a log. Afterwards, `broken` has those that lack a game."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rules: HouseRules = next(read_jsonl(path))[1].game.rules
        self.roles = LogRoles()
        self._open: dict[object, Sitting] = {}

    @property
    def broken(self) -> list[Sitting]:
        return list(self._open.values())

    def __iter__(self) -> Iterator[Sitting]:
        seen: set[int] = set()
        for line, record in read_jsonl(self.path):
            if record.game.rules != self.rules:
                raise CheckFailed(
                    f"{self.path}, line {line}: its house rules are not those of the first game."
                )
            if not record.players or not all(record.players) or not 0 <= record.leg < LEGS:
                raise CheckFailed(
                    f"{self.path}, line {line}: it does not name four players and a leg from 0 to 3."
                )
            try:
                self.roles.add(record)
            except ValueError as error:
                raise CheckFailed(f"{self.path}, line {line}: {error}.") from None
            chairs = tuple(record.players[seat_of(chair, record.leg)] for chair in range(4))
            key = record.board, record.arm, record.game.deal, chairs
            sitting = self._open.setdefault(key, Sitting(line, chairs, []))
            if hash(key) in seen or any(game.leg == record.leg for game in sitting.games):
                raise CheckFailed(
                    f"{self.path}, line {line}: leg {record.leg} of board {record.board} is in the log twice."
                )
            sitting.games.append(record)
            if len(sitting.games) == LEGS:
                seen.add(hash(key))
                sitting.games.sort(key=lambda game: game.leg)
                yield self._open.pop(key)
