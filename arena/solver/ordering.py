"""Which card to try first. A poor guess costs only time."""

from arena.solver.bounds import ruffers, weak_spot
from arena.solver.compiling import Words, compiled, count, highest
from arena.solver.layout import ACES, DECLARERS, SLOTS, TRUMPS, cards_of, side_of, suit_of

W = SLOTS - 128


@compiled
def _holder(memory: Words, frame: int, card: int) -> int:
    return (
        (memory[frame + 1] >> card & 1)
        + 2 * (memory[frame + 2] >> card & 1)
        + 3 * (memory[frame + 3] >> card & 1)
    )


@compiled
def lead_promise(memory: Words, frame: int, seat: int, card: int) -> int:
    suit, side, hand = suit_of(card), side_of(memory, seat), memory[frame + seat]
    ours, theirs = cards_of(memory, frame, side) & suit, cards_of(memory, frame, side ^ 15) & suit
    ace, is_trump = ACES & suit, suit == memory[TRUMPS]
    ruffing = 0 if is_trump else ruffers(memory, frame, suit)
    is_lowest = not hand & suit & (1 << card) - 1 & ~_sequence(hand, card)
    is_highest = not (hand & suit) >> card + 1
    ally_cards = ours & ~hand
    promise = memory[W + 0] * is_lowest + memory[W + 1] * is_trump
    # The fewer cards they have, the fewer replies there are to refute.
    for other in range(4):
        if not side >> other & 1:
            held = memory[frame + other] & suit
            promise -= memory[W + 2] * count(held & ~(held >> 1)) if held else memory[W + 3]
    if ruffing & ~side:
        promise -= memory[W + 4]
    if ruffing & side:
        promise += memory[W + 5] + memory[W + 6] * is_lowest
    if hand & ace:
        promise += memory[W + 7] if 1 << card == ace else memory[W + 8]
        if ours & ace >> 1:
            promise += memory[W + 9]
        elif theirs & ace >> 1 and hand & ace >> 2:
            promise += memory[W + 10]
    elif ours & ace:
        promise += memory[W + 11] + memory[W + 12] * is_lowest
        if ours & ace >> 1:
            promise += memory[W + 13]
        elif theirs & ace >> 1 and ours & ace >> 2:
            through = (_holder(memory, frame, highest(ace) - 1) - seat & 3) < (
                _holder(memory, frame, highest(ace)) - seat & 3
            )
            promise += memory[W + 14] if through else memory[W + 15]
            if through and is_highest and _sequence(hand, card) & ace >> 2:
                promise += memory[W + 16]
    else:
        if ours:
            best = highest(ours)
            top = _holder(memory, frame, highest(ace)) - seat & 3
            behind = (_holder(memory, frame, best) - seat & 3) > top
            second = ours & ace >> 1
            if second and behind:
                promise += memory[W + 17]
            elif second and ours & ace >> 2:
                promise += memory[W + 18] + memory[W + 19] * is_highest
            elif second:
                promise += memory[W + 20]
            elif behind:
                promise += memory[W + 21]
    if is_highest and count(_sequence(hand, card)) > 1:
        promise += memory[W + 22]
    if not is_trump and memory[TRUMPS]:
        if count(hand & suit) == 1 and hand & memory[TRUMPS]:
            promise += memory[W + 23]
        if count(ally_cards) == 1 and cards_of(memory, frame, side) & ~hand & memory[TRUMPS]:
            promise += memory[W + 24]
    if is_trump:
        promise += memory[W + 25] * (count(ours) - count(theirs)) + memory[W + 26] * (not theirs)
    return promise + memory[W + 27] * count(hand & suit)


@compiled
def _sequence(hand: int, card: int) -> int:
    """A card, and those that touch it from below."""
    gaps = suit_of(card) & ~hand & (1 << card) - 1
    return hand & suit_of(card) & (2 << card) - 1 & -(1 << highest(gaps) + 1)


@compiled
def strength(card: int, led: int, trumps: int) -> int:
    """Of two cards in a trick, the stronger wins."""
    return card + 104 if trumps >> card & 1 else card + 52 if led >> card & 1 else 0


@compiled
def prospects(
    memory: Words, frame: int, seat: int, place: int, led: int, best: int, winner: int
) -> tuple[int, int]:
    """The strongest card that each side has played or can still play, without this seat. Its own comes first."""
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
def follow_promise(
    memory: Words, frame: int, seat: int, card: int, led: int, best: int, ours: int, theirs: int
) -> int:
    hand, suit, trumps = memory[frame + seat], suit_of(card), memory[TRUMPS]
    power, rank = strength(card, led, trumps), card % 13
    if power > theirs > ours:
        return 400 - rank
    if suit == led:
        forces = theirs > ours and power > strength(best, led, trumps) and theirs < 104
        if forces and count(_sequence(hand, card)) > 1:
            return memory[W + 28] - rank
        return (memory[W + 29] if forces else 0) - rank
    if suit == trumps:
        return (
            memory[W + 30] if theirs > ours and power > strength(best, led, trumps) else memory[W + 31]
        ) - rank
    promise = memory[W + 32] * count(hand & suit) - memory[W + 33] * rank // 2
    if hand & suit & (1 << card) - 1 & ~_sequence(hand, card):
        promise -= memory[W + 34]
    if hand & trumps:
        promise -= memory[W + 35] * count(hand & suit)
    if hand & suit & ACES:
        promise += memory[W + 36]
    elif count(hand & suit) > 1 and highest(suit) - highest(hand & suit) == count(hand & suit) - 1:
        promise += memory[W + 37]
    return promise


@compiled
def misere_promise(
    memory: Words, frame: int, seat: int, place: int, card: int, led: int, best: int, winner: int
) -> int:
    suit, height = suit_of(card), 12 - card % 13
    exposed = cards_of(memory, frame, memory[DECLARERS]) & suit
    is_caller = memory[DECLARERS] >> seat & 1
    if place and suit != led:
        return (
            height
            + 20 * weak_spot(memory, frame, suit)[0]
            - (0 if is_caller else count(memory[frame + seat] & suit))
        )
    if is_caller:
        return 20 + height if place and card > best else -height
    if not place:
        is_weak = weak_spot(memory, frame, suit)[0]
        return (
            (40 + (height if card > highest(exposed) else -height))
            if is_weak
            else (20 if exposed else 0) - height
        )
    caller = highest(memory[DECLARERS])
    if (caller - seat & 3) < 4 - place:  # he has yet to play
        keeps_him_high = card > highest(exposed) and best > highest(exposed)
        return 20 + height if keeps_him_high else -height
    return 20 + height if winner == caller and card > best else height
