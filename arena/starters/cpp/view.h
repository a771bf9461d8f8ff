// A decision says only what is new. A View keeps one game's past, so that the strategy sees it all.
// Protobuf gives a list of enums as a list of ints.

#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "soloarena/v1/arena.pb.h"

namespace pb = soloarena::v1;

inline int SuitOf(int card) { return card / 16; }

inline int RankOf(int card) { return card % 16; }

template <typename List>
bool Contains(const List& list, int item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

// The arena's defaults, which serve in a unit test.
inline pb::HouseRules UsualRules() {
  pb::HouseRules rules;
  rules.set_unit(6);
  rules.set_solo_stake(6);
  rules.set_all_pass(pb::ALL_PASS_REDEAL);
  rules.set_dealing(pb::DEALING_THREES);
  return rules;
}

struct View {
  struct Spoken {
    pb::Seat seat;
    pb::Call call;
  };
  struct Played {
    pb::Seat seat;
    pb::Card card;
  };
  struct Trick {
    pb::Seat leader;
    std::array<pb::Card, 4> cards;
    pb::Seat winner;
  };

  pb::Decision decision;  // the present position
  pb::Card turn_up = pb::CARD_UNSPECIFIED;
  std::vector<Spoken> calls;
  std::vector<Played> plays;

  double seconds = 0.1;  // the CPU time that this decision may use
  pb::HouseRules rules = UsualRules();

  // A strategy may set these, and they are stored with the decision.
  mutable std::string note;
  mutable std::map<std::string, double> metrics;

  // Takes in the game's next decision.
  View& Hear(const pb::Decision& next) {
    for (const pb::Event& event : next.events()) {
      if (event.has_dealt()) {
        turn_up = event.dealt().turn_up();
        calls.clear();
        plays.clear();
      }
      if (event.call()) calls.push_back({event.seat(), event.call()});
      if (event.card()) plays.push_back({event.seat(), event.card()});
    }
    decision = next;
    note.clear();
    metrics.clear();
    return *this;
  }

  // The complete tricks.
  std::vector<Trick> Tricks() const {
    std::vector<Trick> tricks;
    for (size_t start = 0; start + 4 <= plays.size(); start += 4) {
      const Played* four = &plays[start];
      tricks.push_back({four[0].seat, {four[0].card, four[1].card, four[2].card, four[3].card}, Best(start).seat});
    }
    return tricks;
  }

  // The play that holds the trick in progress. Someone must have led.
  Played Winning() const { return Best(plays.size() / 4 * 4); }

  // Whether a seat has failed to follow a suit, and so has none of it.
  bool IsVoid(int seat, int suit) const {
    for (size_t index = 0; index < plays.size(); ++index) {
      const bool was_led = SuitOf(plays[index / 4 * 4].card) == suit;
      if (was_led && plays[index].seat == seat && SuitOf(plays[index].card) != suit) return true;
    }
    return false;
  }

  // The cards that the other three still hold between them.
  std::vector<pb::Card> Outstanding() const {
    std::vector<pb::Card> cards;
    for (int card = pb::CARD_S2; card <= pb::CARD_CA; ++card) {
      const bool is_played = std::any_of(plays.begin(), plays.end(), [&](Played play) { return play.card == card; });
      if (pb::Card_IsValid(card) && !is_played && !Contains(decision.hand(), card)) cards.push_back(pb::Card(card));
    }
    return cards;
  }

  // The other seats on this one's side.
  std::vector<pb::Seat> Allies() const {
    std::vector<pb::Seat> seats;
    const auto& declarers = decision.declarers();
    for (pb::Seat seat : {pb::SEAT_NORTH, pb::SEAT_EAST, pb::SEAT_SOUTH, pb::SEAT_WEST}) {
      const bool is_ours = Contains(declarers, seat) == Contains(declarers, decision.seat());
      if (!declarers.empty() && seat != decision.seat() && is_ours) seats.push_back(seat);
    }
    return seats;
  }

  bool Beats(int card, int best) const {
    return SuitOf(card) == SuitOf(best) ? RankOf(card) > RankOf(best) : SuitOf(card) == decision.trumps();
  }

  // The best play of the trick that begins at this place in `plays`.
  Played Best(size_t start) const {
    Played best = plays[start];
    for (size_t index = start; index < std::min(start + 4, plays.size()); ++index) {
      if (Beats(plays[index].card, best.card)) best = plays[index];
    }
    return best;
  }
};
