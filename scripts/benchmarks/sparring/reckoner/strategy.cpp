// Turns the arena's view into the bot's own knowledge, and races the moves that are worth trying.
// walk.h imagines the deals, reckoning.h says what each is worth, and race.h shares out the effort.

#include "strategy.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <cstdlib>
#include <stdexcept>

#include "callers.h"
#include "race.h"
#include "reckoning.h"

namespace {

// A call that so few players would make is not worth a search.
constexpr float kLeastWillingness = 0.01;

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

long StepsForACall() { return Param("steps_for_a_call", 100000); }
long StepsForACard() { return Param("steps_for_a_card", 52000); }

template <typename List>
Cards ToCards(const List& list) {
  Cards cards = 0;
  for (int card : list) cards |= Only(FromProtocol(card));
  return cards;
}

Stakes StakesOf(const View& view) {
  const pb::HouseRules& rules = view.rules;
  return {int(rules.unit()), int(rules.solo_stake()), int(rules.overtrick()), int(rules.undertrick()),
          Stakes::AllPass(rules.all_pass())};
}

// The knowledge points to the stakes, so they must outlive it.
Knowledge Learn(const View& view, const Stakes& stakes) {
  const pb::Decision& decision = view.decision;
  const int dealer = decision.dealer() - 1;
  Knowledge knowledge;
  knowledge.seat = decision.seat() - 1;
  knowledge.turned_up = SuitOf(view.turn_up) - 1;
  knowledge.auction = Auction(SeatAfter(dealer));
  for (const auto& spoken : view.calls) knowledge.HearCall(Call(spoken.call));

  Deal certain{};
  certain[dealer] = Only(FromProtocol(view.turn_up));
  certain[knowledge.seat] = ToCards(decision.hand());
  for (const pb::Hand& shown : decision.shown()) certain[shown.seat() - 1] = ToCards(shown.cards());
  const int named = std::max(0, decision.trumps() - 1);
  knowledge.position = Begin(knowledge.auction, certain, stakes, knowledge.turned_up, named);
  for (const auto& play : view.plays) knowledge.SeeCard(FromProtocol(play.card));

  knowledge.hidden = kPack & ~knowledge.position.Unplayed();
  for (Cards played : knowledge.played) knowledge.hidden &= ~played;
  return knowledge;
}

int Decide(const View& view, const Knowledge& knowledge, const std::vector<int>& moves, long most_steps,
           const Trial& trial) {
  Dice dice(view.decision.seed() + view.calls.size() + view.plays.size());
  Walk walk(knowledge, dice);
  const Winner winner = Race(moves, walk, most_steps, trial);
  if (winner.deals > 0) {
    view.metrics["expected"] = winner.worth;
    view.metrics["deals"] = winner.deals;
  }
  return winner.move;
}

// The cheapest come first, because the earliest of equally good cards is played.
std::vector<int> CardsWorthTrying(const Knowledge& knowledge) {
  Position position = knowledge.position;
  position.hands[SeatAfter(knowledge.seat)] |= knowledge.hidden;  // who has them does not matter here
  std::vector<int> cards;
  for (Cards rest = position.DistinctLegal(); rest; rest = WithoutLowest(rest)) cards.push_back(Lowest(rest));
  const auto cost = [&](int card) { return Rank(card) + (Only(card) & position.trumps ? kAce : 0); };
  std::stable_sort(cards.begin(), cards.end(), [&](int one, int other) { return cost(one) < cost(other); });
  return cards;
}

}  // namespace

pb::Call ChooseCall(const View& view) {
  const Stakes stakes = StakesOf(view);
  const Knowledge knowledge = Learn(view, stakes);
  const Appraisal hand = Appraise(ToCards(view.decision.hand()), knowledge.turned_up);
  std::vector<int> calls;
  for (int call : view.decision.legal_calls()) {
    if (Willingness(Call(call), hand) >= kLeastWillingness) calls.push_back(call);
  }
  const auto trial = [&](int call, const Deal& deal, long& steps) {
    return WorthOfCall(Call(call), knowledge, deal, steps);
  };
  return pb::Call(Decide(view, knowledge, calls, StepsForACall(), trial));
}

pb::Suit ChooseTrumps(const View& view) {
  const Stakes stakes = StakesOf(view);
  const Knowledge knowledge = Learn(view, stakes);
  const auto trial = [&](int suit, const Deal& deal, long& steps) {
    const Position position = Begin(knowledge.auction, deal, stakes, knowledge.turned_up, suit);
    return WorthOfPlay(position, knowledge.seat, steps);
  };
  return pb::Suit(Decide(view, knowledge, {0, 1, 2, 3}, StepsForACard(), trial) + 1);
}

pb::Card ChooseCard(const View& view) {
  const Stakes stakes = StakesOf(view);
  const Knowledge knowledge = Learn(view, stakes);
  const auto trial = [&](int card, const Deal& deal, long& steps) {
    Position position = knowledge.position;
    position.hands = deal;
    position.Play(card);
    return WorthOfPlay(position, knowledge.seat, steps);
  };
  return pb::Card(ToProtocol(Decide(view, knowledge, CardsWorthTrying(knowledge), StepsForACard(), trial)));
}
