"""What the referee needs from whoever holds a seat: a bot process, an attached debugger or a person."""

from collections.abc import Sequence
from typing import Protocol, TypeAlias

import trio

from arena.protocol.answers import Answer
from arena.records.record import FaultKind
from arena.rules import View

# A game's id, and this player's view of it.
Turn: TypeAlias = tuple[int, View]

# Keeps a batch far below gRPC's default limit of 4 MiB, even one that retells every game from its start.
MAX_BATCH = 2048


class PlayerFailure(Exception):
    """The player's own failure, which costs it the games that it was asked about. Never the arena's."""

    def __init__(self, kind: FaultKind, detail: str, exit_status: int | None = None) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail
        self.exit_status = exit_status


class Player(Protocol):
    """Whoever holds a seat."""

    max_batch: int

    async def start(self, nursery: trio.Nursery) -> None:
        """Gets ready, with no memory of an earlier start, or raises `PlayerFailure`."""

    async def ask(self, decisions: Sequence[Turn], endings: Sequence[Turn]) -> Sequence[Answer]:
        """An answer to each decision, or a `PlayerFailure`."""

    async def dismiss(self, endings: Sequence[Turn]) -> None:
        """Gives the last news. Nothing more is owed, so nothing can fail."""

    async def stop(self) -> None:
        """Undoes `start`, however far it got. Called even when cancelled."""
