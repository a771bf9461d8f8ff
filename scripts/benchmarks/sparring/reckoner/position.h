// The rules of the play and of scoring, for a deal whose cards are all known.

#pragma once

#include <algorithm>
#include <array>

#include "auction.h"
#include "cards.h"

using Deal = std::array<Cards, kSeats>;

struct Stakes {
  enum AllPass { kRedeal = 1, kMostTricks, kLastTrick };  // the protocol's numbers

  int unit;
  int solo;
  int overtrick;
  int undertrick;
  AllPass all_pass;
};

struct Position {
  Deal hands{};
  const Stakes* stakes = nullptr;
  Call contract = kPass;   // kPass is a general misère
  unsigned declarers = 0;  // a bit for each seat
  Cards trumps = 0;        // the whole suit, or nothing
  int turn = 0;
  int tricks_left = kTricks;
  int declarers_tricks = 0;
  std::array<std::uint8_t, kSeats> tricks_won{};

  // The trick in progress.
  int cards_in_trick = 0;
  Cards led = 0;  // the whole suit
  int best_card = 0;
  int best_seat = 0;

  bool Declares(int seat) const { return declarers >> seat & 1; }
  bool IsAlly(int seat) const { return Declares(seat) == Declares(turn); }
  bool IsMisere() const { return contract == kMisere || contract == kOpenMisere; }
  bool IsOver() const { return tricks_left == 0 || (IsMisere() && declarers_tricks > 0); }
  Cards Unplayed() const { return hands[0] | hands[1] | hands[2] | hands[3]; }

  Cards LegalFor(int seat) const { return hands[seat] & led ? hands[seat] & led : hands[seat]; }
  Cards Legal() const { return LegalFor(turn); }

  // The cards that would take the trick from this one.
  Cards Beating(int card) const { return Only(card) & trumps ? Above(card) : Above(card) | trumps; }

  // The legal cards, less those that play just like the next one down.
  Cards DistinctLegal() const {
    const Cards legal = Legal();
    const Cards live = Unplayed() | (cards_in_trick ? Only(best_card) : 0);
    Cards distinct = 0;
    for (Cards rest = legal; rest; rest = WithoutLowest(rest)) {
      const Cards lower = live & Below(Lowest(rest));
      if (!lower || !(legal & Only(Highest(lower)))) distinct |= Only(Lowest(rest));
    }
    return distinct;
  }

  void Play(int card) {
    hands[turn] &= ~Only(card);
    if (cards_in_trick == 0) led = SuitWith(card);
    if (cards_in_trick == 0 || Beating(best_card) & Only(card)) {
      best_card = card;
      best_seat = turn;
    }
    turn = SeatAfter(turn);
    if (++cards_in_trick < kSeats) return;
    cards_in_trick = 0;
    led = 0;
    turn = best_seat;
    --tricks_left;
    ++tricks_won[turn];
    declarers_tricks += Declares(turn);
  }

  // What each defender pays if the declarers end with so many tricks.
  int Payment(int tricks) const {
    const int unit = stakes->unit;
    switch (contract) {
      case kAccept: return PaymentByTheTrick(tricks - 8, unit);
      case kSolo: return PaymentByTheTrick(tricks - 5, stakes->solo);
      case kMisere: return tricks == 0 ? 2 * unit : -2 * unit;
      case kAbundance:
      case kRoyalAbundance: return PaymentByTheTrick(tricks - 9, 3 * unit);
      case kOpenMisere: return tricks == 0 ? 4 * unit : -4 * unit;
      default: return tricks == kTricks ? 6 * unit : -6 * unit;
    }
  }

  int PaymentByTheTrick(int spare, int stake) const {
    return spare >= 0 ? stake + spare * stakes->overtrick : -stake + spare * stakes->undertrick;
  }

  // How many times a seat receives that payment.
  int Shares(int seat) const {
    if (!Declares(seat)) return -1;
    return contract == kAccept ? 1 : 3;
  }

  int ScoreOfGeneralMisere(int seat) const {
    if (stakes->all_pass == Stakes::kLastTrick) return stakes->unit * (seat == best_seat ? -3 : 1);
    const auto most = *std::max_element(tricks_won.begin(), tricks_won.end());
    const int losers = std::count(tricks_won.begin(), tricks_won.end(), most);
    return stakes->unit * (tricks_won[seat] == most ? losers - kSeats : losers);
  }
};

// The position before the first card. `named` matters only where the caller names trumps.
inline Position Begin(const Auction& auction, const Deal& deal, const Stakes& stakes, int turned_up,
                      int named) {
  Position position;
  position.hands = deal;
  position.stakes = &stakes;
  position.contract = auction.best;
  position.declarers = auction.holders;
  position.turn = auction.best >= kDeclaredAbundance ? Lowest(auction.holders) : auction.eldest;
  if (auction.best == kAbundance || auction.best == kDeclaredAbundance) {
    position.trumps = WholeSuit(named);
  } else if (auction.best != kPass && !position.IsMisere()) {
    position.trumps = WholeSuit(turned_up);
  }
  return position;
}
