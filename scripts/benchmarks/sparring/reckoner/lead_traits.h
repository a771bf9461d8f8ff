// What a quick player notices about a lead, and how much it likes each of those things.

#pragma once

enum Trait {
  kIdleTrump,
  kTopTrump,
  kTrumpToAnAlly,
  kLosingTrump,
  kOurTrumpsAreLonger,
  kTheirTrumpsAreLonger,
  kDrawsTwoForOne,
  kCostsUsARuff,
  kCostsThemARuff,
  kIntoARuff,
  kBothSidesRuff,
  kRufferHasTheLongTrumps,
  kWinner,
  kLastWinner,
  kGivesARuff,
  kReachesAnAlly,
  kLoser,
  kSequence,
  kExposesSecondBest,
  kThroughTheTopCard,
  kUpToTheTopCard,
  kOwnSingleton,
  kOwnDoubleton,
  kLongSuit,
  kAllysSingleton,
  kFoesSingleton,
  kTraits,
};

enum Role { kLoneCaller, kOneOfThree, kPartner, kAgainstPartners, kRoles };

// A column for each role. The numbers were fitted in games between quick players: every suit was tried at a
// lead, and the likings were moved towards the suits that went on to win more tricks. The program that
// fitted them is not in this repository, so they cannot be made again from it, and a change to the traits or
// to the quick players will leave them out of date.
constexpr int kLikings[kTraits][kRoles] = {
    {-40, -38, -65,  -5},  // kIdleTrump
    { 11,   0, -10,  -4},  // kTopTrump
    {  0,  12,  14,   4},  // kTrumpToAnAlly
    {-11, -32,  -1,   3},  // kLosingTrump
    { 25,  25,  31,  29},  // kOurTrumpsAreLonger
    {-71, -85, -43, -40},  // kTheirTrumpsAreLonger
    { 14,   0,  33,  27},  // kDrawsTwoForOne
    { -1,  -7, -12, -10},  // kCostsUsARuff
    { 11,  17,  10,  10},  // kCostsThemARuff
    {-15, -12, -26, -18},  // kIntoARuff
    {  0,  22,  20,  23},  // kBothSidesRuff
    { -8,  13,  -2,  -1},  // kRufferHasTheLongTrumps
    { 10,  18,  16,  17},  // kWinner
    { -9, -88, -30, -50},  // kLastWinner
    {  0,  28,  -6,  26},  // kGivesARuff
    {  0, -25,  16,   6},  // kReachesAnAlly
    { -4, -30, -17, -20},  // kLoser
    { 12,  25,  18,  20},  // kSequence
    {-34, -19, -18, -23},  // kExposesSecondBest
    {  0,  18,  37,  43},  // kThroughTheTopCard
    {  0,  -9,  -7, -26},  // kUpToTheTopCard
    { 14,   3,  16,  12},  // kOwnSingleton
    { -3,   1,   6,   2},  // kOwnDoubleton
    { 11,   2,  -1,  -1},  // kLongSuit
    {  0,  -4, -13,  -4},  // kAllysSingleton
    {  2,  13,   3,   8},  // kFoesSingleton
};
