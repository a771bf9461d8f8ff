// The whole strategy. proto/soloarena/v1/arena.proto describes every field of a Decision.
// Protobuf gives a list of enums as a list of ints.

#include "strategy.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace {

constexpr int kKing = 13;

int SuitOf(int card) { return card / 16; }

int RankOf(int card) { return card % 16; }

bool Contains(const google::protobuf::RepeatedField<int>& list, int item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

int Length(const pb::Decision& view, int suit) {
  const auto& hand = view.hand();
  return std::count_if(hand.begin(), hand.end(), [&](int card) { return SuitOf(card) == suit; });
}

bool Beats(int card, int best, int trumps) {
  return SuitOf(card) == SuitOf(best) ? RankOf(card) > RankOf(best) : SuitOf(card) == trumps;
}

// The seat and the card that hold the trick so far.
std::pair<int, int> Winning(const pb::Decision& view) {
  int best = 0;
  for (int place = 1; place < view.trick_size(); ++place) {
    if (Beats(view.trick(place), view.trick(best), view.trumps())) best = place;
  }
  return {(view.leader() - 1 + best) % 4 + 1, view.trick(best)};
}

}  // namespace

// Counts aces, kings and long trumps, and calls what they are worth.
pb::Call ChooseCall(const pb::Decision& view, std::string& note) {
  int tricks = std::max(0, Length(view, SuitOf(view.turn_up())) - 3);
  for (int card : view.hand()) tricks += RankOf(card) >= kKing;
  for (auto [call, needed] : {std::pair{pb::CALL_SOLO, 6}, {pb::CALL_ACCEPT, 3}, {pb::CALL_PROPOSE, 4}}) {
    if (tricks >= needed && Contains(view.legal_calls(), call)) {
      note = "expects " + std::to_string(tricks) + " tricks";
      return call;
    }
  }
  return pb::CALL_PASS;
}

// Names the longest suit, after an abundance.
pb::Suit ChooseTrumps(const pb::Decision& view) {
  const auto is_shorter = [&](int a, int b) { return Length(view, a) < Length(view, b); };
  return pb::Suit(*std::max_element(view.legal_trumps().begin(), view.legal_trumps().end(), is_shorter));
}

// Wins the trick as cheaply as it can, unless an ally has it or nobody wants it.
pb::Card ChooseCard(const pb::Decision& view) {
  const auto cost = [&](int card) { return std::pair{SuitOf(card) == view.trumps(), RankOf(card)}; };
  std::vector<int> cards(view.legal_cards().begin(), view.legal_cards().end());
  std::stable_sort(cards.begin(), cards.end(), [&](int a, int b) { return cost(a) < cost(b); });
  if (view.trumps() == pb::SUIT_UNSPECIFIED) return pb::Card(cards.front());  // a misère
  if (view.trick().empty()) {
    const auto is_lower = [](int a, int b) { return RankOf(a) < RankOf(b); };
    return pb::Card(*std::max_element(cards.begin(), cards.end(), is_lower));
  }
  const auto [seat, best] = Winning(view);
  const bool is_ally = Contains(view.declarers(), seat) == Contains(view.declarers(), view.seat());
  for (int card : cards) {
    if (!is_ally && Beats(card, best, view.trumps())) return pb::Card(card);
  }
  return pb::Card(cards.front());
}
