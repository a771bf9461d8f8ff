//! A set of cards that finds its highest and lowest at once, which the rule-based players ask all the time.

use crate::pb::{Card, Suit};
use crate::view::suit;

const BITS_IN_A_SUIT: u32 = 16;
/// A card's number, less this, is its bit.
const FIRST_SUIT: u32 = 16;

#[derive(Clone, Copy, Default)]
pub struct Hand(u64);

impl Hand {
    /// Adds the card if it is missing, and removes it if it is there.
    pub fn toggle(&mut self, card: Card) {
        self.0 ^= bit(card);
    }

    pub fn with(self, other: Hand) -> Hand {
        Hand(self.0 | other.0)
    }

    pub fn without(self, other: Hand) -> Hand {
        Hand(self.0 & !other.0)
    }

    pub fn of_suit(self, suit: Suit) -> Hand {
        Hand(self.0 & (0xffff << (BITS_IN_A_SUIT * suit as u32 - FIRST_SUIT)))
    }

    pub fn above(self, card: Card) -> Hand {
        Hand(self.0 & !(2 * bit(card) - 1)).of_suit(suit(card))
    }

    pub fn below(self, card: Card) -> Hand {
        Hand(self.0 & (bit(card) - 1)).of_suit(suit(card))
    }

    pub fn count_above(self, card: Card) -> i32 {
        self.above(card).len()
    }

    pub fn has_rank(self, suit: Suit, rank: u32) -> bool {
        self.0 >> (BITS_IN_A_SUIT * suit as u32 + rank - FIRST_SUIT) & 1 == 1
    }

    pub fn len(self) -> i32 {
        self.0.count_ones() as i32
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn lowest(self) -> Card {
        card_at(self.0.trailing_zeros())
    }

    pub fn highest(self) -> Card {
        card_at(self.0.ilog2())
    }

    /// From the lowest to the highest.
    pub fn cards(mut self) -> impl Iterator<Item = Card> {
        std::iter::from_fn(move || {
            let card = (!self.is_empty()).then(|| self.lowest())?;
            self.toggle(card);
            Some(card)
        })
    }
}

impl FromIterator<Card> for Hand {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Hand {
        Hand(cards.into_iter().fold(0, |bits, card| bits | bit(card)))
    }
}

fn bit(card: Card) -> u64 {
    1 << (card as u32 - FIRST_SUIT)
}

fn card_at(position: u32) -> Card {
    Card::try_from((position + FIRST_SUIT) as i32).unwrap_or_default()
}
