#include "race.h"

#include <algorithm>
#include <cmath>

namespace {

constexpr int kDealsInALap = 16;
constexpr int kDealsBeforeAnyDrops = 48;
constexpr int kMostDeals = 640;
constexpr double kStandardErrorsBehind = 2.8;

struct Runner {
  int move;
  double total = 0;
  std::vector<double> worths = {};  // one for each deal
};

bool IsClearlyBehind(const Runner& runner, const Runner& leader) {
  const int deals = leader.worths.size();
  const double gap = leader.total - runner.total;
  double squares = 0;
  for (int deal = 0; deal < deals; ++deal) {
    const double difference = leader.worths[deal] - runner.worths[deal] - gap / deals;
    squares += difference * difference;
  }
  return gap > kStandardErrorsBehind * std::sqrt(squares);
}

const Runner& Leader(const std::vector<Runner>& runners) {
  const auto is_behind = [](const Runner& one, const Runner& other) { return one.total < other.total; };
  return *std::max_element(runners.begin(), runners.end(), is_behind);
}

}  // namespace

Winner Race(const std::vector<int>& moves, Walk& walk, long most_steps, const Trial& trial) {
  if (moves.size() == 1) return {moves.front(), 0, 0};
  std::vector<Runner> runners;
  for (int move : moves) runners.push_back({move});
  long steps = 0;
  int deals = 0;
  do {
    const Deal& deal = walk.Next(steps);
    for (Runner& runner : runners) {
      runner.worths.push_back(trial(runner.move, deal, steps));
      runner.total += runner.worths.back();
    }
    ++deals;
    if (deals >= kDealsBeforeAnyDrops && deals % kDealsInALap == 0) {
      const Runner leader = Leader(runners);
      const auto drops_out = [&](const Runner& runner) { return IsClearlyBehind(runner, leader); };
      runners.erase(std::remove_if(runners.begin(), runners.end(), drops_out), runners.end());
    }
  } while (runners.size() > 1 && steps < most_steps && deals < kMostDeals);
  const Runner& winner = Leader(runners);
  return {winner.move, winner.total / deals, deals};
}
