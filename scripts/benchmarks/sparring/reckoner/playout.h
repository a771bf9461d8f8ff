// The quick players who finish an imagined deal.

#pragma once

#include "position.h"

int QuickLeadWithTrumps(const Position& position);
int QuickCardWithTrumps(const Position& position);
int QuickCardInAMisere(const Position& position);

// `rate` is given each suit's cards, and returns one of them with a number for how much it likes it.
struct Rated {
  int liking;
  int card;
};

template <typename Rate>
int BestOfSuits(Cards hand, Rate rate) {
  Rated best = rate(hand & SuitWith(Lowest(hand)));
  for (hand &= ~SuitWith(best.card); hand; hand &= ~SuitWith(Lowest(hand))) {
    const Rated next = rate(hand & SuitWith(Lowest(hand)));
    if (next.liking > best.liking) best = next;
  }
  return best.card;
}
