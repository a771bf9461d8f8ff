// What a seat knows about the hidden hands, and what it suspects from the calls and the cards played.

#pragma once

#include <array>
#include <vector>

#include "position.h"

struct Knowledge {
  struct Spoken {
    Auction before;
    Call call;
  };

  int seat = 0;
  int turned_up = 0;  // the suit
  Auction auction{0};
  Position position;  // its hands have only the cards whose place is certain
  Deal played{};
  Deal impossible{};  // the suits that each seat has failed to follow
  Cards hidden = 0;
  std::array<std::vector<Spoken>, kSeats> calls;

  // For each seat and card: holding it makes the seat's play so far this many times as likely.
  std::array<std::array<float, kSuits * kBitsInASuit>, kSeats> tells;

  Knowledge();
  void HearCall(Call call);
  void SeeCard(int card);
};
