//! The rule-based card player, who finishes imagined games and explains real ones. It uses only what its own
//! seat could know. Its maxims are in `whist.rs` and `misere.rs`, and a beginner's in `greedy.rs`.

use super::table::Table;
use super::{greedy, misere, whist};
use crate::game::{Cards, SUITS, place};
use crate::pb::{Card, Suit};

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Sound,
    Greedy,
}

#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub table: &'a Table,
    pub seat: usize,
    pub hand: Cards,
    /// The cards that it chooses from.
    pub choices: Cards,
    /// The cards that the other three hold between them.
    pub rivals: Cards,
    pub trumps: Suit,
}

impl Player<'_> {
    /// The seat whose turn it is, supposing that it holds `hand`.
    pub fn new(table: &Table, hand: Cards) -> Player<'_> {
        let game = &table.game;
        let following = game.suit_led().map(|led| hand.of_suit(led)).filter(|cards| !cards.is_empty());
        let (choices, rivals) = (following.unwrap_or(hand), table.unplayed().without(hand));
        Player { table, seat: place(game.turn()), hand, choices, rivals, trumps: game.trumps }
    }

    pub fn choose(&self, style: Style) -> Card {
        if self.choices.lowest() == self.choices.highest() {
            bottom(self.choices)
        } else if style == Style::Greedy {
            greedy::choose(self)
        } else if self.trumps == Suit::Unspecified {
            misere::choose(self)
        } else {
            whist::choose(self)
        }
    }

    /// `rate` picks a card from one suit's cards, and says how much it likes that card.
    pub fn best_of_suits(&self, rate: impl Fn(Cards) -> (i32, Card)) -> Card {
        let mut best = (i32::MIN, Card::Unspecified);
        for suit in SUITS {
            let held = self.choices.of_suit(suit);
            if !held.is_empty() {
                let rated = rate(held);
                best = if rated.0 > best.0 { rated } else { best };
            }
        }
        best.1
    }

    pub fn declares(&self) -> bool {
        self.table.game.is_declarer[self.seat]
    }

    pub fn is_foe(&self, seat: usize) -> bool {
        self.table.game.is_declarer[seat] != self.declares()
    }

    pub fn still_to_play(&self) -> impl Iterator<Item = usize> {
        (1..4 - self.table.game.cards_in_trick()).map(|step| (self.seat + step) % 4)
    }

    pub fn may_hold(&self, seat: usize, suit: Suit) -> bool {
        !self.table.has_shown_void(seat, suit) && !self.rivals.of_suit(suit).is_empty()
    }

    /// Whether nobody else has a higher card of the suit.
    pub fn is_master(&self, card: Card) -> bool {
        self.rivals.above(card).is_empty()
    }
}

pub fn top(held: Cards) -> Card {
    held.highest().expect("there is a card")
}

pub fn bottom(held: Cards) -> Card {
    held.lowest().expect("there is a card")
}

/// Signed, for use in a rating.
pub fn count(cards: Cards) -> i32 {
    cards.len() as i32
}
