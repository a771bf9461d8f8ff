#include "walk.h"

#include "callers.h"

namespace {

// Swaps alone cannot reach every deal when many voids are known, so the walk sometimes starts again.
constexpr int kDealsFromOneStart = 40;
constexpr int kSwapsToSettle = 200;
constexpr int kSwapsBetweenDeals = 24;

}  // namespace

const Deal& Walk::Next(long& steps) {
  const bool is_fresh = deals_++ % kDealsFromOneStart == 0;
  if (is_fresh) DealAfresh();
  const int swaps = is_fresh ? kSwapsToSettle : kSwapsBetweenDeals;
  for (int swap = 0; swap < swaps && !hidden_.empty(); ++swap) TrySwap();
  steps += swaps;
  return hands_;
}

void Walk::DealAfresh() {
  hands_ = knowledge_.position.hands;
  hidden_.clear();
  std::array<int, kSeats> room;
  for (int seat = 0; seat < kSeats; ++seat) {
    room[seat] = kTricks - Count(hands_[seat] | knowledge_.played[seat]);
  }
  for (Cards rest = knowledge_.hidden; rest; rest = WithoutLowest(rest)) {
    const int card = Lowest(rest);
    const int first = dice_.Below(kSeats);
    for (int step = 0; step < kSeats; ++step) {
      const int seat = SeatAfter(first, step);
      if (room[seat] == 0 || knowledge_.impossible[seat] & Only(card)) continue;
      --room[seat];
      if (CanBeDealt(WithoutLowest(rest), room)) {
        hands_[seat] |= Only(card);
        hidden_.push_back({card, seat});
        break;
      }
      ++room[seat];
    }
  }
  for (int seat = 0; seat < kSeats; ++seat) chances_[seat] = ChanceOfCalls(seat, hands_[seat]);
}

// By Hall's theorem the cards can be dealt, unless some group of seats may hold too few of them to fill up.
bool Walk::CanBeDealt(Cards cards, const std::array<int, kSeats>& room) const {
  for (unsigned group = 1; group < 1 << kSeats; ++group) {
    if (group >> knowledge_.seat & 1) continue;
    Cards allowed = 0;
    int wanted = 0;
    for (Cards seats = group; seats; seats = WithoutLowest(seats)) {
      allowed |= cards & ~knowledge_.impossible[Lowest(seats)];
      wanted += room[Lowest(seats)];
    }
    if (Count(allowed) < wanted) return false;
  }
  return true;
}

void Walk::TrySwap() {
  Placed& one = hidden_[dice_.Below(hidden_.size())];
  Placed& other = hidden_[dice_.Below(hidden_.size())];
  if (one.seat == other.seat) return;
  if (knowledge_.impossible[one.seat] & Only(other.card)) return;
  if (knowledge_.impossible[other.seat] & Only(one.card)) return;

  const Cards both = Only(one.card) | Only(other.card);
  const float one_chance = ChanceOfCalls(one.seat, hands_[one.seat] ^ both);
  const float other_chance = ChanceOfCalls(other.seat, hands_[other.seat] ^ both);
  const auto& tells = knowledge_.tells;
  const double tells_before = tells[one.seat][one.card] * tells[other.seat][other.card];
  const double tells_after = tells[one.seat][other.card] * tells[other.seat][one.card];
  const double before = tells_before * chances_[one.seat] * chances_[other.seat];
  const double after = tells_after * one_chance * other_chance;
  if (after < before * dice_.Fraction()) return;

  hands_[one.seat] ^= both;
  hands_[other.seat] ^= both;
  chances_[one.seat] = one_chance;
  chances_[other.seat] = other_chance;
  std::swap(one.card, other.card);
}

float Walk::ChanceOfCalls(int seat, Cards hand) const {
  if (knowledge_.calls[seat].empty()) return 1;
  const Appraisal appraisal = Appraise(hand | knowledge_.played[seat], knowledge_.turned_up);
  float chance = 1;
  for (const auto& spoken : knowledge_.calls[seat]) {
    chance *= ChanceOfCall(spoken.call, appraisal, spoken.before);
  }
  return chance;
}
