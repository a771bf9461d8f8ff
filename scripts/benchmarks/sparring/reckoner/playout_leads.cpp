// A quick player's lead in a contract with trumps. It picks a card in each suit, lists that card's traits,
// and leads the one whose traits it likes best.

#include "lead_traits.h"
#include "playout.h"

namespace {

// What one side holds, apart from the leader.
struct Side {
  Cards cards = 0;
  int most_trumps = 0;
  int seats_with_trumps = 0;
  // Whole suits, in which one of the seats with trumps has no card, or just one.
  Cards voids = 0;
  Cards singletons = 0;

  void Add(Cards hand, Cards trumps) {
    cards |= hand;
    if (!(hand & trumps)) return;
    ++seats_with_trumps;
    most_trumps = std::max(most_trumps, Count(hand & trumps));
    for (int suit = 0; suit < kSuits; ++suit) {
      const Cards held = hand & WholeSuit(suit);
      if (!WithoutLowest(held)) (held ? singletons : voids) |= WholeSuit(suit);
    }
  }
};

struct Lead {
  int card;
  unsigned traits = 0;  // a bit for each

  void Note(Trait trait, bool applies = true) { traits |= unsigned(applies) << trait; }
};

struct Survey {
  const Position& position;
  Side own, allies, foes;
  int spare_trumps;  // the longest trumps of the leader's side, less the longest of the other

  explicit Survey(const Position& at) : position(at) {
    own.Add(position.hands[position.turn], position.trumps);
    for (int step = 1; step < kSeats; ++step) {
      const int seat = SeatAfter(position.turn, step);
      (position.IsAlly(seat) ? allies : foes).Add(position.hands[seat], position.trumps);
    }
    spare_trumps = std::max(own.most_trumps, allies.most_trumps) - foes.most_trumps;
  }
};

// Of two sets of cards in one suit, the one with the highest card is the greater number.
bool Tops(Cards one, Cards other) { return one > other; }

void NoteHowItLoses(Lead& lead, Cards held, const Survey& survey) {
  const Position& position = survey.position;
  const Cards theirs = survey.foes.cards & SuitWith(lead.card);
  const Cards their_second = WithoutHighest(theirs);
  if (Tops(WithoutHighest(held), their_second)) {
    lead.card = Highest(held);
    lead.Note(kSequence);
    return;
  }
  const Cards top = Only(Highest(theirs));
  const bool ally_has_second_best = Tops(survey.allies.cards & SuitWith(lead.card), their_second);
  lead.Note(kExposesSecondBest, Tops(held, their_second));
  lead.Note(kThroughTheTopCard, ally_has_second_best && position.hands[SeatAfter(position.turn)] & top);
  lead.Note(kUpToTheTopCard, ally_has_second_best && position.hands[SeatAfter(position.turn, 3)] & top);
}

Lead TrumpLead(Cards held, const Survey& survey) {
  const Cards theirs = survey.foes.cards & survey.position.trumps;
  Lead lead{Tops(held, theirs) ? Highest(held) : Lowest(held)};
  if (!theirs) {
    lead.Note(kIdleTrump);
    return lead;
  }
  if (Tops(held, theirs)) {
    lead.Note(kTopTrump);
  } else if (Tops(survey.allies.cards & survey.position.trumps, theirs)) {
    lead.Note(kTrumpToAnAlly);
  } else {
    lead.Note(kLosingTrump);
    NoteHowItLoses(lead, held, survey);
  }
  lead.Note(kOurTrumpsAreLonger, survey.spare_trumps > 0);
  lead.Note(kTheirTrumpsAreLonger, survey.spare_trumps < 0);
  lead.Note(kDrawsTwoForOne, survey.foes.seats_with_trumps > 1 + survey.allies.seats_with_trumps);
  lead.Note(kCostsUsARuff, survey.own.voids | survey.allies.voids);
  lead.Note(kCostsThemARuff, survey.foes.voids & (survey.own.cards | survey.allies.cards));
  return lead;
}

Lead SideLead(Cards held, const Survey& survey) {
  Lead lead{Lowest(held)};
  const Cards suit = SuitWith(lead.card);
  const Cards theirs = survey.foes.cards & suit;
  const Cards allies = survey.allies.cards & suit;
  if (survey.foes.voids & suit) {
    lead.Note(kIntoARuff);
    lead.Note(kBothSidesRuff, survey.allies.voids & suit);
    lead.Note(kRufferHasTheLongTrumps, survey.spare_trumps < 0);
  } else if (Tops(held, theirs)) {
    lead.card = Highest(held);
    lead.Note(kWinner);
    lead.Note(kLastWinner, Tops(WithoutLowest(theirs), WithoutHighest(held) | allies));
  } else if (survey.allies.voids & suit) {
    lead.Note(kGivesARuff);
  } else if (Tops(allies, theirs)) {
    lead.Note(kReachesAnAlly);
  } else {
    lead.Note(kLoser);
    NoteHowItLoses(lead, held, survey);
  }
  const int length = Count(held);
  lead.Note(kOwnSingleton, length == 1 && survey.own.most_trumps > 0);
  lead.Note(kOwnDoubleton, length == 2 && survey.own.most_trumps > 0);
  lead.Note(kLongSuit, length >= 4);
  lead.Note(kAllysSingleton, survey.allies.singletons & suit);
  lead.Note(kFoesSingleton, survey.foes.singletons & suit);
  return lead;
}

Role RoleOf(const Position& position) {
  const bool declares = position.Declares(position.turn);
  if (position.contract == kAccept) return declares ? kPartner : kAgainstPartners;
  return declares ? kLoneCaller : kOneOfThree;
}

}  // namespace

int QuickLeadWithTrumps(const Position& position) {
  const Survey survey(position);
  const Role role = RoleOf(position);
  return BestOfSuits(position.hands[position.turn], [&](Cards held) -> Rated {
    const Lead lead = held & position.trumps ? TrumpLead(held, survey) : SideLead(held, survey);
    int liking = 0;
    for (Cards rest = lead.traits; rest; rest = WithoutLowest(rest)) liking += kLikings[Lowest(rest)][role];
    return {liking, lead.card};
  });
}
