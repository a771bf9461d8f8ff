"""Which card to try first. Each weight is the one that gave the smallest searches; none changes a result."""

from arena.solver.bounds import ruffers
from arena.solver.compiling import Words, compiled, count, highest
from arena.solver.layout import ACES, DECLARERS, TRUMPS, cards_of, side_of, suit_of
from arena.solver.misere import weak_spot

GOOD_IN_A_LIKE_POSITION = 70
GOOD_LAST_TIME = 59
_TRUMP_STRENGTH = 104


@compiled
def lead_promise(memory: Words, frame: int, seat: int, card: int) -> int:
    suit, side, hand, trumps = suit_of(card), side_of(memory, seat), memory[frame + seat], memory[TRUMPS]
    is_lowest = _is_lowest(hand, card)
    promise = _honours_promise(memory, frame, seat, card) + 5 * count(hand & suit) - 6 * is_lowest
    for other in range(4):
        if not side >> other & 1:  # the fewer his choices, the fewer replies there are to refute
            held = memory[frame + other] & suit
            promise -= 18 * count(held & ~(held >> 1)) if held else 130
    if suit == trumps:
        return promise if cards_of(memory, frame, side ^ 15) & suit else promise - 46
    ruffing = ruffers(memory, frame, suit)
    if ruffing & ~side:
        promise -= 85
    if ruffing & side:
        promise += 85 - 20 * is_lowest
    is_making_a_void = count(hand & suit) == 1 and hand & trumps != 0
    return promise + 43 * is_making_a_void


@compiled
def _honours_promise(memory: Words, frame: int, seat: int, card: int) -> int:
    """How well the top of the suit lies for a lead from this seat."""
    suit, hand = suit_of(card), memory[frame + seat]
    ours, ace = cards_of(memory, frame, side_of(memory, seat)) & suit, highest(suit)
    has_king, has_queen = ours >> ace - 1 & 1, ours >> ace - 2 & 1
    if hand >> ace & 1:
        return (134 if card == ace else 56) + 23 * has_king
    ace_plays = _turn_of(memory, frame, seat, ace)
    if ours >> ace:
        is_finesse = has_queen and not has_king and _turn_of(memory, frame, seat, ace - 1) < ace_plays
        return 76 + 58 * _is_lowest(hand, card) + (74 if is_finesse else 16 * (has_king | has_queen))
    if _turn_of(memory, frame, seat, highest(ours)) > ace_plays:  # through the ace
        return 92 if has_king else 35
    if has_king and has_queen:
        return 82 if card == highest(hand & suit) else 47
    return 8 * has_king


@compiled
def _turn_of(memory: Words, frame: int, leader: int, card: int) -> int:
    """How many seats after the leader a card lies."""
    odd, late = memory[frame + 1] | memory[frame + 3], memory[frame + 2] | memory[frame + 3]
    return (odd >> card & 1) + 2 * (late >> card & 1) - leader & 3


@compiled
def _is_lowest(hand: int, card: int) -> bool:
    """Whether all of a hand's lower cards in the suit touch this one."""
    lower = hand & suit_of(card) & (2 << card) - 1
    return lower + (lower & -lower) == 2 << card


@compiled
def strength(card: int, led: int, trumps: int) -> int:
    """Of two cards in a trick, the stronger wins."""
    return card + _TRUMP_STRENGTH if trumps >> card & 1 else card + 52 if led >> card & 1 else 0


@compiled
def prospects(
    memory: Words, frame: int, seat: int, place: int, led: int, best: int, winner: int
) -> tuple[int, int]:
    """The strongest card that this seat's allies, and then its opponents, have played or can still play."""
    side, trumps = side_of(memory, seat), memory[TRUMPS]
    ours, theirs = (
        (strength(best, led, trumps), 0) if side >> winner & 1 else (0, strength(best, led, trumps))
    )
    for step in range(1, 4 - place):
        later = (seat + step) & 3
        cards = memory[frame + later] & led or memory[frame + later] & trumps
        if cards and side >> later & 1:
            ours = max(ours, strength(highest(cards), led, trumps))
        elif cards:
            theirs = max(theirs, strength(highest(cards), led, trumps))
    return ours, theirs


@compiled
def follow_promise(hand: int, trumps: int, card: int, led: int, best: int, ours: int, theirs: int) -> int:
    """Win as cheaply as is safe. Failing that, force out a high card, or part with what is least missed."""
    suit, power, rank = suit_of(card), strength(card, led, trumps), card % 13
    if power > theirs > ours:
        return 400 - rank
    forces = theirs > ours and power > strength(best, led, trumps)
    if suit == led:
        is_sequence = rank > 0 and hand >> card - 1 & 1 == 1
        return (23 if is_sequence else 7) * (forces and theirs < _TRUMP_STRENGTH) - rank
    if suit == trumps:
        return (30 if forces else -84) - rank
    length, above = count(hand & suit), highest(suit) - highest(hand & suit)
    is_guard = hand & suit & ACES != 0 or above == length - 1
    return (
        (-3 if hand & trumps else 15) * length
        - 3 * rank // 2
        - 14 * is_guard
        - 23 * (not _is_lowest(hand, card))
    )


@compiled
def misere_promise(
    memory: Words, frame: int, seat: int, place: int, card: int, led: int, best: int, winner: int
) -> int:
    """Everyone sheds high cards when it is safe to, and the defenders lead where the caller is weak."""
    suit, height = suit_of(card), 12 - card % 13
    caller = highest(memory[DECLARERS])
    lowest_of_his = highest(memory[frame + caller] & suit)
    if place and suit != led:
        length = 0 if seat == caller else count(memory[frame + seat] & suit)
        return height + 20 * weak_spot(memory, frame, suit)[0] - length
    if seat == caller:
        return 20 + height if place and card > best else -height
    if not place:
        if weak_spot(memory, frame, suit)[0]:
            return 40 + (height if card > lowest_of_his else -height)
        return 20 * (lowest_of_his >= 0) - height
    if (caller - seat & 3) < 4 - place:  # he has yet to play
        return 20 + height if min(card, best) > lowest_of_his else -height
    return 20 + height if winner == caller and card > best else height
