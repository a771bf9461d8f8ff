"""A temporary store that is filled from a log, so that what reads stores can read logs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.records.formats.log_sittings import Sitting
from arena.records.record import EntrantRole
from arena.records.store.rows import BlockRows, deal_row
from arena.records.store.store import RunKind, Store
from arena.records.store.tables import Round
from arena.rules import HouseRules

_GAMES_IN_A_BLOCK = 10_000


class ScratchStore:
    """Takes sittings, and enters each player as it is first met. Call `flush` before reading `store`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.ids: dict[str, int] = {}
        self._round: Round | None = None
        self._rows = BlockRows(is_isolated=True)

    def entrant(self, name: str, role: EntrantRole = EntrantRole.RANKED) -> int:
        if name not in self.ids:
            self.ids[name] = self.store.add_entrant(name, "", role)
        return self.ids[name]

    def add(self, round_: Round, board: int, arm: int, sitting: Sitting) -> None:
        if round_ is not self._round or len(self._rows.games) >= _GAMES_IN_A_BLOCK:
            self.flush()
        self._round, chairs = round_, [self.entrant(name) for name in sitting.chairs]
        for game in sitting.games:
            self._rows.add_game(board, arm, game.leg, chairs, game._replace(notes=()))
        if arm and round_.companions:  # arm 0 may not have played this board
            self._rows.deals.append(deal_row(board, sitting.games[0].game.deal))

    def flush(self) -> None:
        if self._round is not None:
            self.store.add_block(self._round._replace(deals_file=None), self._rows)  # with its deals
        self._round, self._rows = None, BlockRows(is_isolated=True)


@contextmanager
def scratch_store(
    name: str, kind: RunKind, rules: HouseRules, settings_json: str = "{}"
) -> Iterator[ScratchStore]:
    with TemporaryDirectory(prefix="arena-log-") as folder:
        Store.create(Path(folder), name, kind, rules, settings_json, lambda store: None)
        with Store.open(Path(folder), write=True) as store, store.transaction():
            yield ScratchStore(store)
