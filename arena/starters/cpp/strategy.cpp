// The whole strategy. proto/soloarena/v1/arena.proto describes every field of view.decision,
// and view.h adds the whole game so far, seconds, rules, note and metrics.

#include "strategy.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

constexpr int kKing = 13;

// The arena gives the [params] of bot.toml. The other value serves when you start the bot yourself.
double Param(const std::string& key, double otherwise) {
  static const google::protobuf::Struct params = [] {
    const char* given = std::getenv("ARENA_PARAMS");
    google::protobuf::Struct read;
    if (!google::protobuf::util::JsonStringToMessage(given ? given : "{}", &read).ok()) {
      throw std::runtime_error("ARENA_PARAMS is not JSON");
    }
    return read;
  }();
  return params.fields().count(key) ? params.fields().at(key).number_value() : otherwise;
}

int Length(const View& view, int suit) {
  const auto& hand = view.decision.hand();
  return std::count_if(hand.begin(), hand.end(), [&](int card) { return SuitOf(card) == suit; });
}

}  // namespace

// Counts aces, kings and long trumps, and calls what they are worth.
pb::Call ChooseCall(const View& view) {
  int tricks = std::max(0, Length(view, SuitOf(view.turn_up)) - 3);
  for (int card : view.decision.hand()) tricks += RankOf(card) >= kKing;
  const std::pair solo{pb::CALL_SOLO, Param("solo_tricks", 6)};
  for (auto [call, needed] : {solo, {pb::CALL_ACCEPT, 3.0}, {pb::CALL_PROPOSE, 4.0}}) {
    if (tricks >= needed && Contains(view.decision.legal_calls(), call)) {
      view.note = "expects " + std::to_string(tricks) + " tricks";
      view.metrics["tricks"] = tricks;
      return call;
    }
  }
  return pb::CALL_PASS;
}

// Names the longest suit, after an abundance.
pb::Suit ChooseTrumps(const View& view) {
  const auto is_shorter = [&](int a, int b) { return Length(view, a) < Length(view, b); };
  const auto& suits = view.decision.legal_trumps();
  return pb::Suit(*std::max_element(suits.begin(), suits.end(), is_shorter));
}

// Wins the trick as cheaply as it can, unless an ally has it or nobody wants it.
pb::Card ChooseCard(const View& view) {
  const auto cost = [&](int card) { return std::pair{SuitOf(card) == view.decision.trumps(), RankOf(card)}; };
  std::vector<int> cards(view.decision.legal_cards().begin(), view.decision.legal_cards().end());
  std::stable_sort(cards.begin(), cards.end(), [&](int a, int b) { return cost(a) < cost(b); });
  if (view.decision.trumps() == pb::SUIT_UNSPECIFIED) return pb::Card(cards.front());  // a misère
  if (view.decision.trick().empty()) {
    const auto is_lower = [](int a, int b) { return RankOf(a) < RankOf(b); };
    return pb::Card(*std::max_element(cards.begin(), cards.end(), is_lower));
  }
  const auto [seat, best] = view.Winning();
  const bool is_ally = Contains(view.Allies(), seat);
  for (int card : cards) {
    if (!is_ally && view.Beats(card, best)) return pb::Card(card);
  }
  return pb::Card(cards.front());
}
