#include "callers.h"

#include <array>
#include <cmath>
#include <vector>

namespace {

constexpr int kHoldings = 1 << kTricks;

// For the ace, king, queen, jack and ten, if they have enough small cards beside them.
constexpr std::array<float, 5> kTrumpHonours = {4.0, 3.2, 2.3, 1.4, 0.7};
constexpr std::array<float, 5> kSideHonours = {3.8, 2.3, 1.0, 0.3, 0.0};
constexpr float kLongTrump = 3.4;
constexpr float kShortness = 0.9;  // for each card that a side suit has fewer than three

// The misère holes of a card are the gaps below it that the hand's own lower cards cannot cover.
constexpr std::array<float, 4> kHoleWeights = {1.0, 0.6, 0.35, 0.15};

// The hand with which half of all players make a call, and how widely they differ about it.
struct Standard {
  float middle;
  float spread;
};
constexpr Standard kToPropose = {13.2, 1.4};
constexpr Standard kToAccept = {12.0, 1.4};
constexpr Standard kToGoSolo = {17.2, 1.4};
constexpr Standard kToGoAbundant = {30.0, 1.8};
constexpr Standard kToDeclare = {45.0, 1.6};
constexpr Standard kToGoMisere = {4.0, -1.0};
constexpr Standard kToGoOpen = {-1.0, -0.8};

// Any player may surprise us, so no hand is ruled out by a call.
constexpr float kChanceOfAnOddPass = 0.02;

// A player considers these in turn, and makes the first that he may and will.
constexpr std::array<Call, 6> kUsualCalls = {kRoyalAbundance, kAbundance, kMisere, kSolo, kAccept, kPropose};

struct Holding {
  float as_trumps = 0;
  float as_side_suit = 0;
  float shortness = 0;
  float holes = 0;
  int length = 0;
};

// Bit 0 of `ranks` is the two.
Holding Weigh(Cards ranks) {
  Holding holding;
  holding.length = Count(ranks);
  holding.as_trumps = kLongTrump * std::max(0, holding.length - 3);
  holding.shortness = kShortness * std::max(0, 3 - holding.length);
  for (int honour = 0; honour < int(kTrumpHonours.size()); ++honour) {
    const int bit = kTricks - 1 - honour;
    const int missing_above = honour - Count(ranks >> (bit + 1));
    const int guards = Count(ranks & (Only(bit) - 1));
    if (!(ranks & Only(bit)) || guards < missing_above) continue;
    holding.as_trumps += kTrumpHonours[honour];
    holding.as_side_suit += kSideHonours[honour];
  }
  for (int place = 0; ranks && place < int(kHoleWeights.size()); ++place) {
    holding.holes += kHoleWeights[place] * std::max(0.0, Lowest(ranks) - 2.4 * place - 1);
    ranks = WithoutLowest(ranks);
  }
  return holding;
}

const std::vector<Holding> kEveryHolding = [] {
  std::vector<Holding> holdings;
  for (Cards ranks = 0; ranks < kHoldings; ++ranks) holdings.push_back(Weigh(ranks));
  return holdings;
}();

// Rises from 0 to 1 in an S. Its tails are long, which draws a walk through the deals towards rare hands.
float Share(float value, Standard standard) {
  const float excess = (value - standard.middle) / standard.spread;
  const float distance = std::abs(excess) / 4;
  const float growth = 1 + distance + distance * distance / 2;
  const float odds = growth * growth * growth * growth;  // near to exp(|excess|), and much quicker
  return (excess > 0 ? odds : 1) / (1 + odds);
}

}  // namespace

Appraisal Appraise(Cards hand, int turned_up) {
  Appraisal appraisal;
  std::array<const Holding*, kSuits> suits;
  float side_points = 0;
  float shortness = 0;
  for (int suit = 0; suit < kSuits; ++suit) {
    suits[suit] = &kEveryHolding[hand >> (kBitsInASuit * suit + 2) & (kHoldings - 1)];
    side_points += suits[suit]->as_side_suit;
    shortness += suits[suit]->shortness;
    appraisal.holes += suits[suit]->holes;
  }
  for (int suit = 0; suit < kSuits; ++suit) {
    const Holding& trumps = *suits[suit];
    const float ruffs = trumps.length >= 3 ? shortness : 0;
    const float points = side_points - trumps.as_side_suit + trumps.as_trumps + ruffs;
    if (suit == turned_up) appraisal.points = points;
    if (points > appraisal.best_points) {
      appraisal.best_points = points;
      appraisal.best_suit = suit;
    }
  }
  return appraisal;
}

float Willingness(Call call, const Appraisal& hand) {
  switch (call) {
    case kPropose: return Share(hand.points, kToPropose);
    case kAccept: return Share(hand.points, kToAccept);
    case kSolo: return Share(hand.points, kToGoSolo);
    case kMisere: return Share(hand.holes, kToGoMisere);
    case kAbundance: return Share(hand.best_points, kToGoAbundant);
    case kRoyalAbundance: return Share(hand.points, kToGoAbundant);
    case kOpenMisere: return Share(hand.holes, kToGoOpen);
    case kDeclaredAbundance: return Share(hand.best_points, kToDeclare);
    case kRoyalDeclaredAbundance: return Share(hand.points, kToDeclare);
    default: return 1;
  }
}

float ChanceOfCall(Call call, const Appraisal& hand, const Auction& auction) {
  float chance = Willingness(call, hand);
  // Of the calls that a player did not make, only the lowest says much.
  for (Call higher : {kPropose, kAccept, kSolo}) {
    if (higher > call && auction.Allows(higher)) {
      return chance * (1 + kChanceOfAnOddPass - Willingness(higher, hand));
    }
  }
  return chance;
}

Call ImagineCall(const Appraisal& hand, const Auction& auction, double nerve) {
  for (Call call : kUsualCalls) {
    if (auction.Allows(call) && Willingness(call, hand) > 1 - nerve) return call;
  }
  return kPass;
}
