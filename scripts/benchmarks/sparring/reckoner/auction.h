// The rules of the auction.

#pragma once

#include "cards.h"

// These have the protocol's numbers. A contract is named by its last call, so a partnership is kAccept.
enum Call {
  kPass = 1,
  kPropose,
  kAccept,
  kSolo,
  kMisere,
  kAbundance,
  kRoyalAbundance,
  kOpenMisere,
  kDeclaredAbundance,
  kRoyalDeclaredAbundance,
};

struct Auction {
  enum Stage { kGoingRound, kEldestMayAccept, kProposerMayChange, kOver };

  int eldest;
  int turn;
  Stage stage = kGoingRound;
  Call best = kPass;
  unsigned holders = 0;  // a bit for each seat that holds the best call
  unsigned passed = 0;

  explicit Auction(int eldest_seat) : eldest(eldest_seat), turn(eldest_seat) {}

  bool Allows(Call call) const {
    if (call == kPass) return true;
    if (call == kPropose) return best == kPass;
    if (call == kAccept) return best == kPropose && stage != kProposerMayChange;
    return call > best && stage != kEldestMayAccept;
  }

  void Make(Call call) {
    if (call == kPass) {
      passed |= 1 << turn;
    } else {
      holders = (call == kAccept ? holders : 0) | 1 << turn;
      best = call;
    }
    for (int step = 1; stage == kGoingRound && step < kSeats; ++step) {
      if (!((passed | holders) >> SeatAfter(turn, step) & 1)) {
        turn = SeatAfter(turn, step);
        return;
      }
    }
    if (best != kPropose) {
      stage = kOver;
    } else if (stage == kGoingRound && Lowest(holders) != eldest) {
      stage = kEldestMayAccept;
      turn = eldest;
    } else if (stage != kProposerMayChange) {
      stage = kProposerMayChange;
      turn = Lowest(holders);
    } else {
      stage = kOver;
      best = kPass;
      holders = 0;
    }
  }
};
