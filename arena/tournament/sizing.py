"""How many bots share a block, and how many blocks are played at once.

Every block starts each of its bots four times. So a large field plays in few blocks with all its bots in
them, if the memory budget has room for that.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from arena.bots.limits import MIB, Limits
from arena.records.store import Store
from arena.records.store.rows import BlockRows
from arena.records.store.summaries import total_usage
from arena.tournament.schedule import MAX_POD
from arena.workers.jobs import Pool

# One block may use the memory of this many workers, which every run has even with fewer.
_SHARES_IN_A_BLOCK = 2
# The sandbox's own processes, and what a bot gains once it has games in hand.
_HEADROOM = 4 * MIB
_UNMEASURED = 64 * MIB
# A further block is worth its starts if it then plays for this many times as long as they take.
_WORTH_STARTING = 4
# Until a block has been measured: the time for a board, and for the four starts of one bot.
_BOARD_SECONDS, _STARTS_SECONDS = 0.002, 0.25


class Sizing:
    """Knows the memory that each entrant needs, from its opening check and the blocks that it has played."""

    def __init__(
        self, store: Store, field: Sequence[int], limits: Limits, pool: Pool, has_pods: bool = True
    ) -> None:
        entrants = store.entrants()
        self._pool = pool
        self._limits = limits
        self._field = set(field)
        self._has_pods = has_pods and len(self._field) > MAX_POD
        self._board_seconds, self._starts_seconds = _BOARD_SECONDS, _STARTS_SECONDS * len(self._field)
        self._memory = {
            id_: max(total_usage(store, id_).peak_memory, pool.footprints.get(entrants[id_].content_hash, 0))
            for id_ in self._field
        }

    @property
    def budget(self) -> int:
        allowed = max(self._pool.size, _SHARES_IN_A_BLOCK) * self._limits.worker_mib * MIB
        return min(allowed, self._pool.memory_for_bots or allowed)

    @property
    def spans_pods(self) -> bool:
        is_known = self._has_pods and all(self._memory[entrant] for entrant in self._field)
        return is_known and self.needs([self._field]) <= self._largest_block

    def blocks_at_once(self, boards_left: float) -> int:
        if not self.spans_pods:
            return self._pool.size
        to_fill_the_cores = max(1, self._pool.size * MAX_POD // len(self._field))
        worthwhile = int(boards_left * self._board_seconds / (_WORTH_STARTING * self._starts_seconds))
        return min(
            self._pool.size, max(to_fill_the_cores, worthwhile), self.budget // self.needs([self._field])
        )

    def needs(self, tables: Iterable[Iterable[int]]) -> int:
        """The memory of the processes that these tables take. Copies at one table are separate processes."""
        processes: Counter[int] = Counter()
        for table in tables:
            processes |= Counter(table)
        return sum(
            copies * ((self._memory.get(id_) or _UNMEASURED) + _HEADROOM) for id_, copies in processes.items()
        )

    def allowance(self, needed: int, at_once: int) -> int:
        """A block's share of the budget: what it needs, and its part of what is to spare."""
        return max(
            needed, min(self._largest_block, self.budget // max(1, min(at_once, self.budget // needed)))
        )

    def fitting(self, tables: Iterable[tuple[int, ...]]) -> Callable[[tuple[int, ...]], bool]:
        """Tells which of these tables to play in one block: the first, and all that there is room for."""
        tables = list(dict.fromkeys(tables))
        if self.needs(tables) <= self._largest_block:
            return lambda table: True
        chosen = {tables[0]}
        room = max(self._largest_block, self.needs(chosen))
        for table in tables:
            if self.needs([*chosen, table]) <= room:
                chosen.add(table)
        return chosen.__contains__

    def learn(self, rows: BlockRows) -> None:
        self._grow({entrant: used.peak_memory for entrant, used in rows.usage.items()})
        starts = sum(used.starts for used in rows.usage.values())
        if self.spans_pods and starts:
            # They start side by side, so the mean start is about as long as a leg's whole start.
            starting = 4 * sum(used.startup_seconds for used in rows.usage.values()) / starts
            self._starts_seconds = max(starting, _STARTS_SECONDS)
            self._board_seconds = max(rows.seconds - starting, 0) / len(rows.deals)

    def learn_excess(self, memory: Mapping[int, int]) -> None:
        """They were still growing when their block was dropped."""
        self._grow(
            {entrant: max(seen, self._memory.get(entrant, 0)) * 5 // 4 for entrant, seen in memory.items()}
        )

    def _grow(self, memory: Mapping[int, int]) -> None:
        for entrant, seen in memory.items():
            self._memory[entrant] = max(self._memory.get(entrant, 0), seen)

    @property
    def _largest_block(self) -> int:
        return min(self.budget, _SHARES_IN_A_BLOCK * self._limits.worker_mib * MIB)
