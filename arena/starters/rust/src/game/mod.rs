//! The rules, for a search. A `Game` is small and holds no pointer, so `let mut trial = game;` is a quick copy.
//! `Imagination` makes games that fit what a seat knows. The manual's page `search.md` has a search to start from.
#![allow(dead_code, unused_imports)] // the starter's strategy does not search

mod auction;
mod imagination;
mod random;
mod scoring;
mod sets;
#[cfg(test)]
mod tests;

pub use imagination::Imagination;
pub use random::Random;
pub use sets::{Cards, Move, Moves, SUITS};

use crate::pb::{AllPass, Call, Card, Contract, HouseRules, Seat, Suit};
use crate::view::{beats, suit};
use auction::Auction;

/// Arrays of four are in this order. Inside this module, a seat is its place in them.
pub const SEATS: [Seat; 4] = [Seat::North, Seat::East, Seat::South, Seat::West];

pub fn place(seat: Seat) -> usize {
    seat as usize - 1
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Call,
    Trumps,
    Play,
    Over,
}

/// A game with all its cards known. Only `play` should change its fields.
#[derive(Clone, Copy, Debug)]
pub struct Game {
    pub phase: Phase,
    pub hands: [Cards; 4],
    pub contract: Contract,
    pub is_declarer: [bool; 4],
    pub trumps: Suit,
    pub tricks_won: [u8; 4],
    rules: HouseRules,
    turn_up: Card,
    auction: Auction,
    turn: usize,
    // The trick in progress.
    cards_in_trick: u8,
    suit_led: Suit,
    best_card: Card,
    best_seat: usize,
}

impl Game {
    pub fn new(hands: [Cards; 4], dealer: Seat, turn_up: Card, rules: HouseRules) -> Game {
        let eldest = (place(dealer) + 1) % 4;
        Game {
            phase: Phase::Call,
            hands,
            contract: Contract::Unspecified,
            is_declarer: [false; 4],
            trumps: Suit::Unspecified,
            tricks_won: [0; 4],
            rules,
            turn_up,
            auction: Auction::new(eldest),
            turn: eldest,
            cards_in_trick: 0,
            suit_led: Suit::Unspecified,
            best_card: Card::Unspecified,
            best_seat: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.phase == Phase::Over
    }

    pub fn turn(&self) -> Seat {
        SEATS[self.turn]
    }

    /// How many cards the trick in progress has, from 0 to 3.
    pub fn cards_in_trick(&self) -> usize {
        usize::from(self.cards_in_trick)
    }

    /// The suit of the trick in progress, or `None` until it has a card.
    pub fn suit_led(&self) -> Option<Suit> {
        (self.cards_in_trick > 0).then_some(self.suit_led)
    }

    /// The seat and the card that hold the trick in progress, or `None` until it has a card.
    pub fn winning(&self) -> Option<(Seat, Card)> {
        (self.cards_in_trick > 0).then_some((SEATS[self.best_seat], self.best_card))
    }

    pub fn legal_moves(&self) -> Moves {
        match self.phase {
            Phase::Call => self.auction.legal_calls(),
            Phase::Trumps => Moves::every_suit(),
            Phase::Play => Moves::cards(self.legal_cards()),
            Phase::Over => Moves::cards(Cards::default()),
        }
    }

    /// Makes one of the legal moves. For speed, only a debug build checks it.
    pub fn play(&mut self, chosen: Move) {
        debug_assert!(self.legal_moves().any(|legal| legal == chosen), "{chosen:?} is not legal");
        match chosen {
            Move::Call(call) => self.call(call),
            Move::Trumps(trumps) => self.begin_play(trumps),
            Move::Card(card) => self.play_card(card),
        }
    }

    /// The pence that a seat has won, once the game is over.
    pub fn score(&self, seat: Seat) -> i32 {
        assert!(self.is_over(), "the game is not over");
        scoring::score(self, place(seat))
    }

    fn legal_cards(&self) -> Cards {
        let hand = self.hands[self.turn];
        if self.cards_in_trick == 0 {
            return hand;
        }
        let following = hand.of_suit(self.suit_led);
        if following.is_empty() { hand } else { following }
    }

    fn call(&mut self, call: Call) {
        if let Some(next) = self.auction.call(self.turn, call) {
            self.turn = next;
            return;
        }
        self.is_declarer = self.auction.holds_best_call;
        self.contract = match self.auction.best_call {
            Call::Pass if self.rules.all_pass() == AllPass::Redeal => Contract::PassedOut,
            Call::Pass => Contract::GeneralMisere,
            call => Contract::try_from(call as i32).expect("a contract has the number of its call"),
        };
        match self.contract {
            Contract::PassedOut => self.phase = Phase::Over,
            Contract::Abundance | Contract::DeclaredAbundance => {
                self.phase = Phase::Trumps;
                self.turn = self.caller();
            }
            Contract::GeneralMisere | Contract::Misere | Contract::OpenMisere => self.begin_play(Suit::Unspecified),
            _ => self.begin_play(suit(self.turn_up)),
        }
    }

    fn caller(&self) -> usize {
        self.is_declarer.iter().position(|&declares| declares).expect("somebody has called")
    }

    fn begin_play(&mut self, trumps: Suit) {
        self.phase = Phase::Play;
        self.trumps = trumps;
        self.turn = match self.contract {
            Contract::DeclaredAbundance | Contract::RoyalDeclaredAbundance => self.caller(),
            _ => self.auction.eldest,
        };
    }

    fn play_card(&mut self, card: Card) {
        self.hands[self.turn].remove(card);
        if self.cards_in_trick == 0 {
            self.suit_led = suit(card);
        }
        if self.cards_in_trick == 0 || beats(card, self.best_card, self.trumps) {
            self.best_card = card;
            self.best_seat = self.turn;
        }
        self.cards_in_trick += 1;
        self.turn = (self.turn + 1) % 4;
        if self.cards_in_trick == 4 {
            self.end_trick();
        }
    }

    fn end_trick(&mut self) {
        let winner = self.best_seat;
        self.tricks_won[winner] += 1;
        self.cards_in_trick = 0;
        self.turn = winner;
        let has_failed = match self.contract {
            Contract::Misere | Contract::OpenMisere => self.is_declarer[winner],
            Contract::DeclaredAbundance | Contract::RoyalDeclaredAbundance => !self.is_declarer[winner],
            _ => false,
        };
        if has_failed || self.hands[winner].is_empty() {
            self.phase = Phase::Over;
        }
    }
}
