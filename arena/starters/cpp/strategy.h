#pragma once

#include "view.h"

pb::Call ChooseCall(const View& view);
pb::Suit ChooseTrumps(const View& view);
pb::Card ChooseCard(const View& view);
