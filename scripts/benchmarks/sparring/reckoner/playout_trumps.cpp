// A quick player for contracts with trumps. It sees all four hands, but looks only one trick ahead.

#include "playout.h"

namespace {

// What it costs to throw a card away.
constexpr int kCostOfATrump = 100;
constexpr int kCostOfAWinner = 50;
constexpr int kCostOfAGuard = 25;

int Cheapest(const Position& position) {
  const Cards legal = position.Legal();
  if (legal & position.led) return Lowest(legal);
  const Cards others = position.Unplayed() & ~legal;
  return BestOfSuits(legal, [&](Cards held) -> Rated {
    const int low = Lowest(held);
    if (held & position.trumps) return {-kCostOfATrump, low};
    if (!(others & Above(low))) return {-kCostOfAWinner, low};
    const int higher = Count(others & Above(Highest(held)));
    const bool is_guard = higher <= 2 && Count(held) == higher + 1;
    return {-Rank(low) - (is_guard ? kCostOfAGuard : Count(held)), low};
  });
}

// The card that would hold the trick, if the strongest of these were played after `best`.
int Strongest(const Position& position, int best, Cards cards) {
  const Cards winners = cards & position.Beating(best);
  if (!winners) return best;
  return Highest(winners & position.trumps ? winners & position.trumps : winners);
}

int Follow(const Position& position) {
  Cards allies = 0;
  Cards foes = 0;
  for (int step = 1; step < kSeats - position.cards_in_trick; ++step) {
    const int seat = SeatAfter(position.turn, step);
    (position.IsAlly(seat) ? allies : foes) |= position.LegalFor(seat);
  }
  const int threat = Strongest(position, position.best_card, foes);
  if (threat == position.best_card && position.IsAlly(position.best_seat)) return Cheapest(position);

  const Cards legal = position.Legal();
  const Cards sure = legal & position.Beating(threat);
  const Cards allies_sure = allies & position.Beating(threat);
  if (allies_sure) {
    // Of two allies who can win the trick, the one with the cheaper card should.
    const bool ally_must_ruff = allies_sure & ~position.led;
    const bool is_mine = sure & position.led && (ally_must_ruff || Lowest(sure) < Lowest(allies_sure));
    return is_mine ? Lowest(sure) : Cheapest(position);
  }
  if (sure) return Lowest(sure);

  // The trick is lost, but a foe can be made to pay for it with his best card.
  const int second_threat = Strongest(position, position.best_card, foes & ~Only(threat));
  const Cards forcing = legal & position.led & position.Beating(second_threat);
  const bool is_forced_already = second_threat == position.best_card && position.IsAlly(position.best_seat);
  if (forcing && !is_forced_already && !(allies & position.Beating(second_threat))) return Lowest(forcing);
  return Cheapest(position);
}

}  // namespace

int QuickCardWithTrumps(const Position& position) {
  return position.cards_in_trick == 0 ? QuickLeadWithTrumps(position) : Follow(position);
}
