//! Sets of cards and of moves. Each is one word of bits, and is its own iterator.

use super::{Phase, Random};
use crate::pb::{Call, Card, Suit};

/// A card's number, less this, is its bit. So each suit has sixteen bits.
const FIRST_SUIT: i32 = 16;
pub const SUITS: [Suit; 4] = [Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Call(Call),
    Trumps(Suit),
    Card(Card),
}

/// Gives its cards as spades, hearts, diamonds and clubs, each from low to high.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cards(u64);

impl Cards {
    pub fn contains(self, card: Card) -> bool {
        self.0 & bit(card) != 0
    }

    pub fn insert(&mut self, card: Card) {
        self.0 |= bit(card);
    }

    pub fn remove(&mut self, card: Card) {
        self.0 &= !bit(card);
    }

    pub fn of_suit(self, suit: Suit) -> Cards {
        Cards(self.0 & (0xffff << (16 * suit as i32 - FIRST_SUIT)))
    }

    /// The higher cards of a card's suit.
    pub fn above(self, card: Card) -> Cards {
        Cards(self.0 & suit_bits(card) & !(2 * bit(card) - 1))
    }

    /// The lower cards of a card's suit.
    pub fn below(self, card: Card) -> Cards {
        Cards(self.0 & suit_bits(card) & (bit(card) - 1))
    }

    pub fn with(self, others: Cards) -> Cards {
        Cards(self.0 | others.0)
    }

    pub fn without(self, others: Cards) -> Cards {
        Cards(self.0 & !others.0)
    }

    /// Use it on cards of one suit. Of several suits, it looks only at the first.
    pub fn lowest(mut self) -> Option<Card> {
        self.next()
    }

    /// Use it on cards of one suit. Of several suits, it looks only at the last.
    pub fn highest(self) -> Option<Card> {
        card_at(self.0.checked_ilog2()? as i32)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// One of the cards, each as likely as any other. There must be one.
    pub fn pick(self, random: &mut Random) -> Card {
        let mut rest = Cards(drop_some(self.0, random));
        rest.next().expect("there is a card")
    }
}

impl Iterator for Cards {
    type Item = Card;

    fn next(&mut self) -> Option<Card> {
        card_at(take_lowest(&mut self.0)?)
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Cards {
        Cards(cards.into_iter().fold(0, |bits, card| bits | bit(card)))
    }
}

/// Gives its moves in the order that a `Decision` has them.
#[derive(Clone, Copy, Debug)]
pub struct Moves {
    phase: Phase,
    bits: u64,
}

impl Moves {
    pub(super) fn calls_where(is_legal: impl Fn(Call) -> bool) -> Moves {
        let numbers = Call::Pass as i32..=Call::RoyalDeclaredAbundance as i32;
        let legal = numbers.filter(|&number| Call::try_from(number).is_ok_and(&is_legal));
        Moves {
            phase: Phase::Call,
            bits: legal.map(|number| 1 << number).sum(),
        }
    }

    pub(super) fn every_suit() -> Moves {
        Moves {
            phase: Phase::Trumps,
            bits: SUITS.iter().map(|&suit| 1 << suit as i32).sum(),
        }
    }

    pub(super) fn cards(cards: Cards) -> Moves {
        Moves {
            phase: Phase::Play,
            bits: cards.0,
        }
    }

    pub fn len(self) -> usize {
        self.bits.count_ones() as usize
    }

    /// One of the moves, each as likely as any other. There must be one.
    pub fn pick(mut self, random: &mut Random) -> Move {
        self.bits = drop_some(self.bits, random);
        self.next().expect("there is a move")
    }
}

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        let number = take_lowest(&mut self.bits)?;
        match self.phase {
            Phase::Call => Call::try_from(number).ok().map(Move::Call),
            Phase::Trumps => Suit::try_from(number).ok().map(Move::Trumps),
            _ => card_at(number).map(Move::Card),
        }
    }
}

fn bit(card: Card) -> u64 {
    1 << (card as i32 - FIRST_SUIT)
}

/// The sixteen bits of a card's suit.
fn suit_bits(card: Card) -> u64 {
    0xffff << (card as i32 / 16 * 16 - FIRST_SUIT)
}

fn card_at(position: i32) -> Option<Card> {
    Card::try_from(position + FIRST_SUIT).ok()
}

/// Clears the lowest bit, and returns its position.
fn take_lowest(bits: &mut u64) -> Option<i32> {
    if *bits == 0 {
        return None;
    }
    let position = bits.trailing_zeros();
    *bits &= *bits - 1;
    Some(position as i32)
}

/// Clears low bits, so that each is as likely as any other to be left as the lowest.
fn drop_some(mut bits: u64, random: &mut Random) -> u64 {
    for _ in 0..random.below(bits.count_ones() as usize) {
        bits &= bits - 1;
    }
    bits
}
