// A race between moves. All are tried in the same deals, and a move drops out once it is clearly behind, so
// the effort goes to the close choices.

#pragma once

#include <functional>
#include <vector>

#include "walk.h"

// Gives the worth of one move in one deal, and adds its effort to the steps.
using Trial = std::function<double(int move, const Deal& deal, long& steps)>;

struct Winner {
  int move;
  double worth;
  int deals;
};

// Of equally good moves, the earliest in the list wins.
Winner Race(const std::vector<int>& moves, Walk& walk, long most_steps, const Trial& trial);
