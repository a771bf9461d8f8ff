// A quick player for every kind of misère.

#include "playout.h"

namespace {

// Defenders who saw the caller's hand from the start would beat far more misères than real ones do.
// So they are taken to have worked it out only when so many tricks are left.
constexpr int kTricksLeftWhenRead = 7;

constexpr int kDecisive = 100;

int Duck(const Position& position) {
  const Cards legal = position.Legal();
  const Cards losers = legal & Below(position.best_card);
  if (losers) return Highest(losers);
  return position.cards_in_trick == kSeats - 1 ? Highest(legal) : Lowest(legal);
}

// The most by which a holding runs out of low cards before the others do, over its length.
int Danger(Cards held, Cards others) {
  int worst = -kTricks;
  int rounds = 0;
  for (; held; held = WithoutLowest(held), ++rounds) {
    worst = std::max(worst, Count(others & Below(Lowest(held))) - 2 * rounds);
  }
  return kDecisive * worst / (rounds + 1);
}

int AvoidTricks(const Position& position) {
  const Cards hand = position.hands[position.turn];
  const Cards others = position.Unplayed() & ~hand;
  if (hand & position.led) return Duck(position);
  return BestOfSuits(hand, [&](Cards held) -> Rated {
    if (position.cards_in_trick > 0) return {Danger(held, others), Highest(held)};
    const int low = Lowest(held);
    if (!(others & Above(low))) return {-kDecisive, low};
    return {-3 * std::max(1, Count(others & Below(low))) - Count(held), low};
  });
}

// Whether the caller must win the trick if this card is led.
bool Catches(const Position& position, int card, Cards callers) {
  const int escape = Lowest(callers);
  if (escape < card) return false;
  for (Cards hand : position.hands) {
    if (hand & Above(escape) && !(hand & (Below(escape) | Only(escape)))) return false;
  }
  return true;
}

Rated RateLead(const Position& position, Cards held) {
  const int low = Lowest(held);
  const Cards callers = position.hands[Lowest(position.declarers)] & SuitWith(low);
  const Cards others = position.Unplayed() & ~held;
  const int liking = -2 * Count(others & Below(low)) - Count(held);
  const int first_read = position.contract == kOpenMisere ? kTricks - 1 : kTricksLeftWhenRead;
  if (position.tricks_left > first_read) {
    // Even so, everyone notices a void once the suit has been played.
    const bool is_known_void = !callers && Count(position.Unplayed() & SuitWith(low)) <= kTricks / 2;
    return {is_known_void ? -kDecisive : liking, low};
  }
  if (!callers) return {-kDecisive, low};
  if (Catches(position, low, callers)) return {kDecisive * kDecisive, low};
  return {liking + std::max(0, Danger(callers, position.Unplayed() & ~callers)), low};
}

int Defend(const Position& position) {
  const Cards legal = position.Legal();
  if (position.cards_in_trick == 0) {
    return BestOfSuits(legal, [&](Cards held) { return RateLead(position, held); });
  }
  if (!(legal & position.led)) {
    return BestOfSuits(legal, [](Cards held) -> Rated {
      return {Rank(Highest(held)) - Count(held), Highest(held)};
    });
  }
  const int caller = Lowest(position.declarers);
  const int steps_to_caller = SeatAfter(caller, kSeats - position.turn);
  if (steps_to_caller < kSeats - position.cards_in_trick) {
    return position.hands[caller] & position.led ? Duck(position) : Highest(legal);
  }
  const bool can_leave_him_in = position.best_seat == caller && legal & Below(position.best_card);
  return can_leave_him_in ? Duck(position) : Highest(legal);
}

int ShedHighCards(const Position& position) {
  return BestOfSuits(position.Legal(), [](Cards held) -> Rated {
    return {Rank(Highest(held)), Highest(held)};
  });
}

}  // namespace

int QuickCardInAMisere(const Position& position) {
  if (position.IsMisere()) return position.Declares(position.turn) ? AvoidTricks(position) : Defend(position);
  return position.stakes->all_pass == Stakes::kLastTrick ? ShedHighCards(position) : AvoidTricks(position);
}
