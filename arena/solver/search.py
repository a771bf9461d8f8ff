"""The search: can the declarers score so many of the tricks that are left?

An outcome is `ranks << 1 | yes`. The ranks are those that the answer relies on: it holds however the cards
below them are shared out, so long as each hand keeps its length in each suit.
"""

from arena.solver.bounds import foregone
from arena.solver.compiling import Words, compiled, count, highest, kept, variable
from arena.solver.layout import (
    ACES,
    AIM,
    DECLARERS,
    LAST_GOOD_LEAD,
    MOST_TRICKS,
    MOVES,
    NO_TRICK,
    PACK,
    TRUMPS,
    and_above,
    frame_of,
    gather,
    suit_of,
    with_gap,
)
from arena.solver.misere import cover, discards, duck, surely_safe
from arena.solver.ordering import (
    GOOD_IN_A_LIKE_POSITION,
    GOOD_LAST_TIME,
    follow_promise,
    lead_promise,
    misere_promise,
    prospects,
    strength,
)
from arena.solver.table import UNKNOWN, recall, remember


@compiled
def takes_over(memory: Words, card: int, best: int, led: int) -> bool:
    if memory[AIM] == NO_TRICK:
        return card < best and led >> card & 1 == 1
    return strength(card, led, memory[TRUMPS]) > strength(best, led, memory[TRUMPS])


@compiled
def _list_moves(
    memory: Words, left: int, seat: int, place: int, cards: int, led: int, best: int, winner: int, hint: int
) -> int:
    """Lists the cards, most promising first. Returns where the list begins."""
    frame, start = frame_of(left), MOVES + 16 * (4 * left + place)
    if count(cards) < 2:
        memory[start] = highest(cards)
        return start
    ours, theirs = prospects(memory, frame, seat, place, led, best, winner) if place else (0, 0)
    for end in range(start, start + count(cards)):
        card = highest(cards)
        cards ^= 1 << card
        if memory[AIM] == NO_TRICK:
            promise = misere_promise(memory, frame, seat, place, card, led, best, winner)
        elif place:
            promise = follow_promise(memory[frame + seat], memory[TRUMPS], card, led, best, ours, theirs)
        else:
            promise = lead_promise(memory, frame, seat, card)
        if not place:
            promise += GOOD_IN_A_LIKE_POSITION * (card == hint)
            promise += GOOD_LAST_TIME * (card == memory[frame + LAST_GOOD_LEAD])
        at = end
        while at > start and memory[at - 1] < promise << 6 | card:
            memory[at] = memory[at - 1]
            at -= 1
        memory[at] = promise << 6 | card
    return start


@compiled
def _put_back(ranks: int, trick: int) -> int:
    """Ranks in the next frame, as they are in this."""
    while trick:
        ranks = with_gap(ranks, highest(trick))
        trick ^= 1 << highest(trick)
    return ranks


@compiled
def _deciding_rank(memory: Words, trick: int, best: int) -> int:
    """The card whose rank settled a trick, if it was not won by a ruff or for want of a rival."""
    rivals = trick & suit_of(best) ^ 1 << best
    if memory[AIM] == NO_TRICK:
        return rivals & -rivals
    return 1 << best if rivals else 0


@compiled
def _whole_sequences(ranks: int, cards: int) -> int:
    """Touching cards were tried as one, so if the higher matters then so does the lower."""
    ranks = and_above(ranks)
    lower = cards & ~ACES
    while (ranks & cards) >> 1 & lower & ~ranks:
        ranks |= (ranks & cards) >> 1 & lower
    return ranks


@kept("int64(CPointer(int64), int64, int64, int64, int64, int64, int64, int64, int64, int64)")
def search(
    memory: Words,
    left: int,
    need: int,
    seat: int,
    place: int,
    trick: int,
    led: int,
    best: int,
    winner: int,
    only: int,
) -> int:
    """`seat` plays one of `only`, at this `place` in a trick that `winner` is winning with `best`."""
    frame, hint, none, every_card = frame_of(left), UNKNOWN, variable(0), variable(PACK)
    is_whole_position, is_misere = place == 0 and only == PACK, memory[AIM] == NO_TRICK
    if is_whole_position:
        outcome = surely_safe(memory, left, seat) if is_misere else foregone(memory, frame, seat, left, need)
        if outcome == UNKNOWN and left > 1:
            outcome, hint = recall(memory, frame, seat, need)
        if outcome != UNKNOWN:
            return outcome

    legal = (memory[frame + seat] & led or memory[frame + seat]) & only
    cards = legal & ~(legal >> 1 & ~ACES)  # touching cards are as good as each other
    wish, ranks, pointless, good = memory[DECLARERS] >> seat & 1, 0, 0, UNKNOWN
    if is_misere and wish and place and only == PACK:  # the caller has no use for a high card
        covering = cover(memory, frame, seat, place, best)
        cards, ranks = (duck(legal, covering), 1 << covering) if legal & led else (discards(legal), 0)
        legal = cards
    start = _list_moves(memory, left, seat, place, cards, led, best, winner, hint)
    for at in range(start, start + count(cards)):
        card = memory[at] & 63
        if pointless >> card & 1:
            continue
        played, suit = trick | 1 << card, led if place else suit_of(card)
        top, taker = (card, seat) if place == 0 or takes_over(memory, card, best, led) else (best, winner)
        scored = (memory[DECLARERS] >> taker & 1) ^ is_misere
        if place < 3:
            outcome = search(
                memory, left, need, (seat + 1) & 3, place + 1, played, suit, top, taker, every_card
            )
        elif need == scored or (not scored and (need == left or memory[AIM] != MOST_TRICKS)):
            outcome = _deciding_rank(memory, played, top) << 1 | scored
        else:
            gather(memory, frame, played)
            later = search(memory, left - 1, need - scored, taker, none, none, none, top, taker, every_card)
            outcome = (_put_back(later >> 1, played) | _deciding_rank(memory, played, top)) << 1 | later & 1
        if outcome & 1 == wish:
            ranks, good = outcome >> 1, card
            break
        ranks |= outcome >> 1
        small = suit_of(card) & ~and_above(outcome >> 1)
        if small >> card & 1:  # any other small card of the suit would fail in the same way
            pointless |= small

    outcome = _whole_sequences(ranks, legal) << 1 | wish ^ 1 if good == UNKNOWN else ranks << 1 | wish
    if is_whole_position and left > 1:
        remember(memory, frame, seat, need, outcome, good)
        if good != UNKNOWN:
            memory[frame + LAST_GOOD_LEAD] = good
    return outcome
