// An exact search of the last tricks, with every card face up.

#pragma once

#include "position.h"

// What each defender pays if both sides play perfectly. It adds the positions that it tried to `steps`.
int ExactPayment(const Position& position, long& steps);
