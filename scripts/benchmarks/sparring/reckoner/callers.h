// A model of how other players call: a count of points, and the chance of each call with so many.

#pragma once

#include "auction.h"

struct Appraisal {
  float points = 0;       // with the turn-up's suit as trumps. A trick is about four points
  float best_points = 0;  // with best_suit as trumps
  int best_suit = 0;
  float holes = 0;  // how badly the hand lacks the low cards for a misère
};

Appraisal Appraise(Cards hand, int turned_up);

// The chance that a player would make this call, if he may and has not chosen a higher one.
float Willingness(Call call, const Appraisal& hand);

// The chance that a player with this hand makes this call at this point.
float ChanceOfCall(Call call, const Appraisal& hand, const Auction& auction);

// `nerve` is from 0 to 1. A player keeps it for a whole auction, so that his calls agree with each other.
Call ImagineCall(const Appraisal& hand, const Auction& auction, double nerve);
