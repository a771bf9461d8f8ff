// A random walk through the possible deals, by the Metropolis method. Each step swaps two hidden cards, and
// in the long run the walk visits each deal as often as the calls and the tells make it likely.

#pragma once

#include <vector>

#include "dice.h"
#include "knowledge.h"

class Walk {
 public:
  Walk(const Knowledge& knowledge, Dice& dice) : knowledge_(knowledge), dice_(dice) {}

  // The hands as they are now, in the next imagined deal. It adds its swaps to `steps`.
  const Deal& Next(long& steps);

 private:
  struct Placed {
    int card;
    int seat;
  };

  void DealAfresh();
  bool CanBeDealt(Cards cards, const std::array<int, kSeats>& room) const;
  void TrySwap();
  float ChanceOfCalls(int seat, Cards hand) const;

  const Knowledge& knowledge_;
  Dice& dice_;
  Deal hands_{};
  std::vector<Placed> hidden_;
  std::array<float, kSeats> chances_{};
  int deals_ = 0;
};
