#pragma once

#include <string>

#include "soloarena/v1/arena.pb.h"

namespace pb = soloarena::v1;

pb::Call ChooseCall(const pb::Decision& view, std::string& note);
pb::Suit ChooseTrumps(const pb::Decision& view);
pb::Card ChooseCard(const pb::Decision& view);
