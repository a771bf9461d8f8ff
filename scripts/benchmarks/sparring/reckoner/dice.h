// Random numbers that are the same with every compiler, so that a seed repeats a game anywhere.

#pragma once

#include <cstdint>
#include <random>

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int Below(int limit) { return ((engine_() >> 32) * limit) >> 32; }

  // From 0, and less than 1.
  double Fraction() { return (engine_() >> 11) * 0x1p-53; }

 private:
  std::mt19937_64 engine_;
};
