#pragma once

#include <string>

#include "view.h"

pb::Call ChooseCall(const View& view, std::string& note);
pb::Suit ChooseTrumps(const View& view);
pb::Card ChooseCard(const View& view);
