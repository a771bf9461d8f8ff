"""The transposition table.

An entry is a pattern: who holds each of the ranks that mattered to a result. It stands for every position
with the same leader and suit lengths that agrees on those ranks, wherever the small cards lie. Entries sit
four to a block, in chains that begin at a slot. When the blocks run out, the table is emptied.
"""

from arena.solver.compiling import Words, compiled
from arena.solver.layout import END, FIRST_BLOCK, NEXT_BLOCK, PACK, SHAPE, SLOT_MASK, SLOTS, and_above

_KEY, _NEXT, _USED, _SLOT, _ENTRIES = range(5)
BLOCK_WORDS = 16
# The two words that say who holds each rank have room above the cards: for the result, and for the best lead.
_SPARE = 52
UNKNOWN = -1
ANY_LEADER = 4


@compiled
def _key(memory: Words, frame: int, leader: int) -> int:
    """The last suit length follows from the others, which leaves room for the leader."""
    return (memory[frame + SHAPE] & (1 << 60) - 1) << 3 | leader


@compiled
def _slot(memory: Words, key: int) -> int:
    return SLOTS + (key * 0x2545F4914F6CDD1D >> 36 & memory[SLOT_MASK])


@compiled
def recall(memory: Words, frame: int, leader: int, need: int) -> tuple[int, int]:
    """The outcome, as `search` gives it, or `UNKNOWN`. And a lead that was good in such a position."""
    key = _key(memory, frame, leader)
    odd, late = memory[frame + 1] | memory[frame + 3], memory[frame + 2] | memory[frame + 3]
    block, hint = memory[_slot(memory, key)], UNKNOWN
    while block:
        if memory[block + _KEY] == key:
            for entry in range(block + memory[block + _USED] - 3, block + _ENTRIES - 1, -3):
                ranks = memory[entry]
                if not ((odd ^ memory[entry + 1]) | (late ^ memory[entry + 2])) & ranks:
                    needed, was_made = memory[entry + 1] >> _SPARE + 1, memory[entry + 1] >> _SPARE & 1
                    if need <= needed if was_made else need >= needed:
                        return ranks << 1 | was_made, UNKNOWN
                    if hint == UNKNOWN:
                        hint = (memory[entry + 2] >> _SPARE) - 1
        block = memory[block + _NEXT]
    return UNKNOWN, hint


@compiled
def remember(memory: Words, frame: int, leader: int, need: int, outcome: int, lead: int) -> None:
    key = _key(memory, frame, leader)
    slot = _slot(memory, key)
    block = memory[slot]
    while block and memory[block + _KEY] != key:
        block = memory[block + _NEXT]
    if not block or memory[block + _USED] == BLOCK_WORDS:
        if memory[NEXT_BLOCK] + BLOCK_WORDS > memory[END]:
            forget(memory)
        block = memory[NEXT_BLOCK]
        memory[NEXT_BLOCK] += BLOCK_WORDS
        memory[block + _KEY], memory[block + _NEXT] = key, memory[slot]
        memory[block + _USED], memory[block + _SLOT] = _ENTRIES, slot
        memory[slot] = block
    entry = block + memory[block + _USED]
    memory[block + _USED] += 3
    memory[entry] = and_above(outcome >> 1 & PACK)
    memory[entry + 1] = memory[frame + 1] | memory[frame + 3] | (need << 1 | outcome & 1) << _SPARE
    memory[entry + 2] = memory[frame + 2] | memory[frame + 3] | lead + 1 << _SPARE


@compiled
def forget(memory: Words) -> None:
    """Takes as long as the table is full, so small problems stay cheap."""
    for block in range(memory[FIRST_BLOCK], memory[NEXT_BLOCK], BLOCK_WORDS):
        memory[memory[block + _SLOT]] = 0
    memory[NEXT_BLOCK] = memory[FIRST_BLOCK]
