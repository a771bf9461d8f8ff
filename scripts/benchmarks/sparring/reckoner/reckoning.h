// What an imagined deal is worth to a seat, in pence.

#pragma once

#include "knowledge.h"

// Quick players take the position as far as the last tricks, and those are searched exactly.
double WorthOfPlay(Position position, int seat, long& steps);

// The seat makes this call, the model of other players finishes the auction, and the cards are played.
double WorthOfCall(Call call, const Knowledge& knowledge, const Deal& deal, long& steps);
