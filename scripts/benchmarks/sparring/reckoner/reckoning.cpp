#include "reckoning.h"

#include "callers.h"
#include "endgame.h"
#include "playout.h"

namespace {

constexpr int kExactTricks = 3;
// Close to the end there are few moves to try, so the exact search can start at once.
constexpr int kExactTricksNearTheEnd = 4;

// A little credit for each trick guides the play where the result is the same in most deals.
constexpr double kUnitsForATrick = 0.07;

// Real defenders cannot see each other's cards, so a lone caller does better than these play-outs say.
// Before the first card, these shares of the failed contracts get one trick more. A misère is made.
constexpr double kLuckInASolo = 0.6;
constexpr double kLuckInAnAbundance = 0.3;
constexpr double kLuckInAMisere = 0.15;

void PlayUntil(Position& position, int tricks_left, long& steps) {
  while (!position.IsOver() && position.tricks_left > tricks_left) {
    position.Play(position.trumps ? QuickCardWithTrumps(position) : QuickCardInAMisere(position));
    ++steps;
  }
}

// The defenders learn as the cards are played, so the caller's luck runs out.
double CallersLuck(const Position& position) {
  if (position.contract == kAccept || position.contract >= kOpenMisere) return 0;
  // In the play of a misère, luck would hide the cost of winning the trick in progress.
  if (position.contract == kMisere) return position.Unplayed() == kPack ? kLuckInAMisere : 0;
  const double still_hidden = double(position.tricks_left) / kTricks;
  return (position.contract == kSolo ? kLuckInASolo : kLuckInAnAbundance) * still_hidden;
}

// Plays to the end, so that the tricks can be counted afterwards.
double PaymentAfter(Position& position, long& steps) {
  const double luck = CallersLuck(position);
  if (position.tricks_left > kExactTricksNearTheEnd) PlayUntil(position, kExactTricks, steps);
  const int payment = ExactPayment(position, steps);
  PlayUntil(position, 0, steps);
  if (payment > 0) return payment;
  const int lucky_tricks = position.IsMisere() ? 0 : position.declarers_tricks + 1;
  return payment + luck * (position.Payment(lucky_tricks) - payment);
}

// From 0 to 1. It comes from the cards, so every call is tried against the same players in the same deal.
double Nerve(Cards hand) {
  constexpr Cards kScrambler = 0x9e3779b97f4a7c15;
  return ((hand ^ hand >> 29) * kScrambler >> 11) * 0x1p-53;
}

}  // namespace

double WorthOfPlay(Position position, int seat, long& steps) {
  if (position.contract == kPass) {
    PlayUntil(position, 0, steps);
    return position.ScoreOfGeneralMisere(seat);
  }
  const double payment = PaymentAfter(position, steps);
  const int progress = position.IsMisere() ? -position.tricks_left : position.declarers_tricks;
  return position.Shares(seat) * (payment + kUnitsForATrick * position.stakes->unit * progress);
}

double WorthOfCall(Call call, const Knowledge& knowledge, const Deal& deal, long& steps) {
  const Stakes& stakes = *knowledge.position.stakes;
  Auction auction = knowledge.auction;
  auction.Make(call);
  while (auction.stage != Auction::kOver) {
    const Cards hand = deal[auction.turn];
    const double nerve = auction.turn == knowledge.seat ? 0.5 : Nerve(hand);
    auction.Make(ImagineCall(Appraise(hand, knowledge.turned_up), auction, nerve));
    ++steps;
  }
  if (auction.best == kPass) {
    if (stakes.all_pass == Stakes::kRedeal) return 0;
    return WorthOfPlay(Begin(auction, deal, stakes, 0, 0), knowledge.seat, steps);
  }
  const int named = Appraise(deal[Lowest(auction.holders)], knowledge.turned_up).best_suit;
  Position position = Begin(auction, deal, stakes, knowledge.turned_up, named);
  const double payment = PaymentAfter(position, steps);
  return position.Shares(knowledge.seat) * payment;
}
