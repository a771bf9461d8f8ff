"""Results that can be seen without searching. Each comes with the ranks that it relies on."""

from arena.solver.compiling import Words, compiled, count, highest
from arena.solver.layout import (
    ACES,
    AIM,
    DECLARERS,
    EVERY_TRICK,
    SUIT,
    TRUMPS,
    cards_of,
    longest,
    side_of,
    top_cards,
)
from arena.solver.table import UNKNOWN


@compiled
def foregone(memory: Words, frame: int, leader: int, left: int, need: int) -> int:
    """The outcome at the start of a trick, as `search` gives it, or `UNKNOWN`."""
    declares = memory[DECLARERS] >> leader & 1
    if memory[AIM] == EVERY_TRICK:  # tricks count only in an unbroken run
        ranks = _quick_tricks(memory, frame, leader, need) if declares else UNKNOWN
        if ranks != UNKNOWN:
            return ranks << 1 | 1
    side, wanted = side_of(memory, leader), need if declares else left - need + 1
    if memory[AIM] != EVERY_TRICK or not declares:
        ranks = _sure_trumps(memory, frame, side, wanted)
        if ranks == UNKNOWN:
            ranks = _quick_tricks(memory, frame, leader, wanted)
        if ranks != UNKNOWN:
            return ranks << 1 | declares
    if memory[AIM] != EVERY_TRICK or declares:
        ranks = _sure_trumps(memory, frame, side ^ 15, left - wanted + 1)
        if ranks == UNKNOWN and wanted == left:
            ranks = _sure_stopper(memory, frame, leader)
        if ranks != UNKNOWN:
            return ranks << 1 | declares ^ 1
    return UNKNOWN


@compiled
def _sure_trumps(memory: Words, frame: int, side: int, wanted: int) -> int:
    """One hand's trumps go to different tricks, and each higher trump against it can spoil only one."""
    against = cards_of(memory, frame, side ^ 15) & memory[TRUMPS]
    for seat in range(4):
        trumps = memory[frame + seat] & memory[TRUMPS]
        if side >> seat & 1 and count(trumps) >= wanted:
            if count(trumps) - count(against) >= wanted:
                return 0
            for played in range(1, count(trumps) + 1):
                card = highest(trumps)
                trumps ^= 1 << card
                if played - count(against >> card) >= wanted:
                    return 1 << card
    return UNKNOWN


@compiled
def _sure_stopper(memory: Words, frame: int, leader: int) -> int:
    """With no trumps on the leader's side, whether the others have the master of every suit he can lead."""
    side = side_of(memory, leader)
    ours, masters = cards_of(memory, frame, side), 0
    if ours & memory[TRUMPS]:
        return UNKNOWN
    for shift in (0, 13, 26, 39):
        if memory[frame + leader] & SUIT << shift:
            masters |= ACES & SUIT << shift
    return UNKNOWN if ours & masters else masters


@compiled
def _quick_tricks(memory: Words, frame: int, leader: int, wanted: int) -> int:
    """Whether the leader can cash this many at once, or cross to an ally who can."""
    ranks = _cash(memory, frame, leader, wanted)
    if ranks != UNKNOWN:
        return ranks
    for step in range(1, 4):
        ally = (leader + step) & 3
        if side_of(memory, leader) >> ally & 1:
            for shift in (0, 13, 26, 39):
                suit = SUIT << shift
                entry = memory[frame + ally] & suit & ACES
                if (
                    entry
                    and memory[frame + leader] & suit
                    and not ruffers(memory, frame, suit) & ~(1 << ally)
                ):
                    ranks = _cash(memory, frame, ally, wanted)
                    if ranks != UNKNOWN:
                        return ranks | entry
                    break
    return UNKNOWN


@compiled
def ruffers(memory: Words, frame: int, suit: int) -> int:
    """The seats that have trumps and none of a suit."""
    seats = 0
    for seat in range(4):
        if memory[frame + seat] & memory[TRUMPS] and not memory[frame + seat] & suit:
            seats |= 1 << seat
    return seats


@compiled
def _run(memory: Words, frame: int, seat: int, suit: int) -> tuple[int, int]:
    """A suit's tricks from the top, and how many of them need their rank."""
    held = memory[frame + seat] & suit
    masters = highest(suit) - highest(suit & ~held | (suit & -suit) >> 1)
    rounds = longest(memory, frame, 15 ^ 1 << seat, suit)
    return (count(held), rounds) if masters >= rounds else (masters, masters)


@compiled
def _cash(memory: Words, frame: int, seat: int, wanted: int) -> int:
    """Trumps are drawn first, as far as they can be from the top."""
    trumps, side = memory[TRUMPS], side_of(memory, seat)
    drawn, by_rank = _run(memory, frame, seat, trumps) if trumps else (0, 0)
    ranks = top_cards(trumps, min(by_rank, wanted))
    if drawn >= wanted:
        return ranks
    threats = 0
    for other in range(4):
        if other != seat and count(memory[frame + other] & trumps) > drawn:
            threats |= 1 << other
    for ally in range(4):
        # An ally with nothing left but trumps would have to ruff, and the lead would be lost.
        if (threats & side) >> ally & 1 and count(memory[frame + ally] & ~trumps) + 1 < wanted - drawn:
            return UNKNOWN
    for shift in (0, 13, 26, 39):
        suit = SUIT << shift
        if suit != trumps and memory[frame + seat] & suit:
            tricks, by_rank = _run(memory, frame, seat, suit)
            for other in range(4):
                if (threats & ~side) >> other & 1:
                    tricks = min(tricks, count(memory[frame + other] & suit))
            ranks |= top_cards(suit, min(by_rank, tricks, wanted - drawn))
            drawn += tricks
            if drawn >= wanted:
                return ranks
    return UNKNOWN
