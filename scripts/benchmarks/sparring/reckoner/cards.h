// Sets of cards, as one word of bits. Here suits and seats count from 0, where the protocol counts from 1.

#pragma once

#include <cstdint>

using Cards = std::uint64_t;

constexpr int kSeats = 4;
constexpr int kSuits = 4;
constexpr int kTricks = 13;
constexpr int kAce = 14;
constexpr int kBitsInASuit = 16;
constexpr Cards kPack = 0x7ffc7ffc7ffc7ffc;

// A card is its suit times sixteen, plus its rank.
inline int FromProtocol(int card) { return card - kBitsInASuit; }
inline int ToProtocol(int card) { return card + kBitsInASuit; }
inline int Rank(int card) { return card & (kBitsInASuit - 1); }

inline Cards Only(int card) { return Cards{1} << card; }
inline Cards WholeSuit(int suit) { return Cards{0xffff} << (kBitsInASuit * suit); }
inline Cards SuitWith(int card) { return Cards{0xffff} << (card - Rank(card)); }
inline Cards Above(int card) { return SuitWith(card) & ~(2 * Only(card) - 1); }
inline Cards Below(int card) { return SuitWith(card) & (Only(card) - 1); }

// These two need at least one card.
inline int Lowest(Cards cards) { return __builtin_ctzll(cards); }
inline int Highest(Cards cards) { return 63 - __builtin_clzll(cards); }

inline Cards WithoutLowest(Cards cards) { return cards & (cards - 1); }
inline Cards WithoutHighest(Cards cards) { return cards ? cards ^ Only(Highest(cards)) : 0; }

// Adds the bits in pairs, fours and eights. The compiler's own count is a slow call in a portable build.
inline int Count(Cards cards) {
  cards -= (cards >> 1) & 0x5555555555555555;
  cards = (cards & 0x3333333333333333) + ((cards >> 2) & 0x3333333333333333);
  cards = (cards + (cards >> 4)) & 0x0f0f0f0f0f0f0f0f;
  return (cards * 0x0101010101010101) >> 56;
}

inline int SeatAfter(int seat, int steps = 1) { return (seat + steps) & (kSeats - 1); }
