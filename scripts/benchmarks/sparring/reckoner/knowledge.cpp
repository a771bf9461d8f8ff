#include "knowledge.h"

namespace {

// How likely a player is to do each of these, beside doing the natural thing.
constexpr float kWastesACard = 0.25;
constexpr float kLetsATrickGo = 0.15;
constexpr float kHoldsBack = 0.5;
constexpr float kUnderleadsAWinner = 0.35;
constexpr float kKeepsADanger = 0.25;

// A careless player gives many false tells, and they must not add up to a certainty.
constexpr float kStrongestTell = 0.05;

void Doubt(Knowledge& knowledge, Cards cards, float likelihood) {
  for (Cards rest = cards & kPack; rest; rest = WithoutLowest(rest)) {
    float& tell = knowledge.tells[knowledge.position.turn][Lowest(rest)];
    tell = std::max(kStrongestTell, tell * likelihood);
  }
}

// The highest card of a suit that has not been played, as a set.
Cards TopCard(const Knowledge& knowledge, Cards suit) {
  Cards left = kPack & suit;
  for (Cards played : knowledge.played) left &= ~played;
  return left ? Only(Highest(left)) : 0;
}

void ReadCardWithTrumps(Knowledge& knowledge, int card) {
  const Position& position = knowledge.position;
  if (position.cards_in_trick == 0) {
    return Doubt(knowledge, TopCard(knowledge, SuitWith(card)) & Above(card), kUnderleadsAWinner);
  }
  const Cards winners = position.Beating(position.best_card);
  const bool is_last = position.cards_in_trick == kSeats - 1;
  const bool follows = Only(card) & position.led;
  if (Only(card) & winners) {
    if (is_last || !follows) Doubt(knowledge, winners & Below(card), kWastesACard);
    if (!is_last && follows && !position.IsAlly(SeatAfter(position.turn))) {
      Doubt(knowledge, TopCard(knowledge, position.led) & Above(card), kHoldsBack);
    }
    return;
  }
  Doubt(knowledge, Below(card), kWastesACard);
  if (position.IsAlly(position.best_seat)) return;
  const Cards unused = winners & (follows ? position.led : position.trumps);
  if (is_last) {
    Doubt(knowledge, unused, kLetsATrickGo);
  } else if (position.cards_in_trick == 2 || !follows) {
    Doubt(knowledge, unused, kHoldsBack);
  } else {
    Doubt(knowledge, unused & TopCard(knowledge, position.led), kHoldsBack);
  }
}

void ReadCardInAMisere(Knowledge& knowledge, int card) {
  const Position& position = knowledge.position;
  if (position.cards_in_trick == 0) return Doubt(knowledge, Below(card), kHoldsBack);
  if (!(Only(card) & position.led)) return Doubt(knowledge, Above(card), kKeepsADanger);
  if (card < position.best_card) {
    Doubt(knowledge, Above(card) & Below(position.best_card), kKeepsADanger);
  } else if (position.Declares(position.turn) || position.Declares(position.best_seat)) {
    Doubt(knowledge, Below(position.best_card), kLetsATrickGo);
  }
}

}  // namespace

Knowledge::Knowledge() {
  for (auto& of_seat : tells) of_seat.fill(1);
}

void Knowledge::HearCall(Call call) {
  calls[auction.turn].push_back({auction, call});
  auction.Make(call);
}

void Knowledge::SeeCard(int card) {
  if (position.trumps) ReadCardWithTrumps(*this, card);
  if (position.IsMisere()) ReadCardInAMisere(*this, card);
  if (!(Only(card) & position.led)) impossible[position.turn] |= position.led;
  played[position.turn] |= Only(card);
  position.Play(card);
}
