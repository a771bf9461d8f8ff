#include "endgame.h"

namespace {

// Alpha-beta search. The declarers are already sure of `floor`, and the defenders of `ceiling`.
int Search(const Position& position, int floor, int ceiling, long& steps) {
  if (position.cards_in_trick == 0) {
    // Most lines end here early, because the tricks that are left can no longer change the result.
    const int with_none = position.Payment(position.declarers_tricks);
    const int with_all = position.Payment(position.declarers_tricks + position.tricks_left);
    const int least = std::min(with_none, with_all);
    const int most = std::max(with_none, with_all);
    if (least == most || least >= ceiling) return least;
    if (most <= floor) return most;
    floor = std::max(floor, least);
    ceiling = std::min(ceiling, most);
  }
  const bool declares = position.Declares(position.turn);
  for (Cards rest = position.DistinctLegal(); rest && floor < ceiling; rest = WithoutLowest(rest)) {
    Position next = position;
    next.Play(Lowest(rest));
    ++steps;
    const int payment = Search(next, floor, ceiling, steps);
    if (declares) {
      floor = std::max(floor, payment);
    } else {
      ceiling = std::min(ceiling, payment);
    }
  }
  return declares ? floor : ceiling;
}

}  // namespace

int ExactPayment(const Position& position, long& steps) {
  const int with_none = position.Payment(0);
  const int with_all = position.Payment(kTricks);
  return Search(position, std::min(with_none, with_all), std::max(with_none, with_all), steps);
}
