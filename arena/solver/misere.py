"""What makes a misère quick to solve. Remember that its ranks are upside down: a higher bit is a lower card.

With three hands free to play anything, showing that the caller is safe takes a vast search. So an easier game
is tried first, in which the defenders may pass the lead among themselves at will. There a high card is never
worth keeping, so they have few real choices. If he is safe even then, he is safe.
"""

from arena.solver.compiling import Words, compiled, count, highest, kept, variable
from arena.solver.layout import DECLARERS, SUIT, all_cards, cards_of, frame_of, gather, longest, suit_of
from arena.solver.table import ANY_LEADER, UNKNOWN, recall, remember


@compiled
def weak_spot(memory: Words, frame: int, suit: int) -> tuple[bool, int]:
    """Whether a misère's caller might be caught in a suit. If not, the ranks that keep him safe.

    He is safe if, for as many rounds as can be led, his nth lowest card has under n of theirs below it.
    """
    held = cards_of(memory, frame, memory[DECLARERS]) & suit
    theirs, ranks = all_cards(memory, frame) & suit & ~held, 0
    for rounds in range(min(count(held), longest(memory, frame, memory[DECLARERS] ^ 15, suit))):
        card = highest(held)
        if count(theirs >> card) > rounds:
            return True, 0
        ranks = 1 << card
        held ^= ranks
    return False, ranks


@compiled
def _top(cards: int) -> int:
    """The highest-ranking of some cards of one suit, as a mask."""
    return cards & -cards


@compiled
def discards(hand: int) -> int:
    """The top card of each suit."""
    return _top(hand & SUIT) | _top(hand & SUIT << 13) | _top(hand & SUIT << 26) | _top(hand & SUIT << 39)


@compiled
def cover(memory: Words, frame: int, seat: int, place: int, best: int) -> int:
    """The highest card that is sure to be in the trick. The caller does best to play just under it."""
    led = suit_of(best)
    for step in range(1, 4 - place):
        following = memory[frame + (seat + step & 3)] & led
        if following:
            best = min(best, highest(following))
    return best


@compiled
def duck(holding: int, covering: int) -> int:
    """The highest card under the cover, or nothing."""
    return _top(holding & -(1 << covering))


@compiled
def _real_choices(holding: int, callers: int) -> int:
    """A defender's highest card in each gap between the caller's."""
    choices = 0
    while holding:
        choices |= _top(holding)
        holding &= -_top(callers & -_top(holding))
    return choices


@compiled
def _survey(memory: Words, frame: int) -> tuple[int, int]:
    """The suits in which the caller is weak, and the ranks that matter to the easier game."""
    weak, ranks = 0, 0
    for shift in (0, 13, 26, 39):
        is_weak, guards = weak_spot(memory, frame, SUIT << shift)
        weak |= SUIT << shift if is_weak else 0
        ranks |= _top(cards_of(memory, frame, memory[DECLARERS]) & SUIT << shift) if is_weak else guards
    return weak, ranks


@kept("int64(CPointer(int64), int64, int64, int64, int64, int64, int64)")
def _escape(memory: Words, left: int, seat: int, place: int, trick: int, best: int, weak: int) -> int:
    """In the easier game, the ranks by which the caller escapes, or `UNKNOWN` if he is caught."""
    frame, caller = frame_of(left), highest(memory[DECLARERS])
    callers, none = memory[frame + caller], variable(0)
    if place == 4:
        gather(memory, frame, trick)
        return _escape(memory, left - 1, caller, none, none, none, none)
    if place:
        hand, led = memory[frame + seat], suit_of(best)
        if not hand & led:
            cards = discards(hand & weak if seat == caller else hand)
        elif seat == caller:
            cards = duck(hand & led, cover(memory, frame, seat, place, best))
        else:
            cards = _real_choices(hand & led, callers & led & weak & (0 if trick & callers else -1))
        while cards:
            card = highest(cards)
            cards ^= 1 << card
            top = min(best, card) if hand & led else best
            escapes = _escape(memory, left, seat + 1 & 3, place + 1, trick | 1 << card, top, weak) != UNKNOWN
            if escapes == (seat == caller):
                return 0 if escapes else UNKNOWN
        return UNKNOWN if seat == caller else 0

    weak, ranks = _survey(memory, frame)
    if not weak:
        return ranks
    known = recall(memory, frame, ANY_LEADER, 0)[0]
    if known != UNKNOWN:
        return known >> 1 if known & 1 else UNKNOWN
    for suits in (weak, ~weak):
        for step in range(1, 4):
            leader = caller - step & 3
            for shift in (0, 13, 26, 39):
                suit = SUIT << shift & suits
                cards = _real_choices(memory[frame + leader] & suit, callers & suit & weak)
                if cards and not suit & weak:
                    suits &= ~suit  # a later seat's lead of it would only tell the caller more
                while cards:
                    card = highest(cards)
                    cards ^= 1 << card
                    if _escape(memory, left, leader + 1 & 3, none + 1, 1 << card, card, weak) == UNKNOWN:
                        remember(memory, frame, ANY_LEADER, 0, ranks << 1, UNKNOWN)
                        return UNKNOWN
    remember(memory, frame, ANY_LEADER, 0, ranks << 1 | 1, UNKNOWN)
    return ranks


@compiled
def surely_safe(memory: Words, left: int, leader: int) -> int:
    """The outcome at the start of a trick, as `search` gives it, or `UNKNOWN`."""
    if memory[DECLARERS] >> leader & 1:
        return UNKNOWN
    ranks = _escape(memory, left, leader, 0, 0, 0, 0)
    return UNKNOWN if ranks == UNKNOWN else ranks << 1 | 1
