//! A `Game`, together with what its players have seen: the trick in progress, and who has shown a void.

use super::hand::Hand;
use crate::game::{Game, Move, SEATS, SUITS, place};
use crate::pb::{AllPass, Card, Seat, Suit};
use crate::view::{View, beats, suit};

#[derive(Clone, Copy)]
pub struct Table {
    pub game: Game,
    pub all_pass: AllPass,
    pub cards_in_trick: usize,
    pub led: Suit,
    pub best_card: Card,
    pub best_seat: usize,
    hands: [Hand; 4],
    unplayed: Hand,
    /// By seat, and then by suit.
    is_void: [[bool; 4]; 4],
}

impl Table {
    pub fn new(view: &View, game: Game) -> Table {
        let (best_seat, best_card) = view.winning().unwrap_or((view.seat(), Card::Unspecified));
        Table {
            game,
            all_pass: view.rules.all_pass(),
            cards_in_trick: view.trick.len(),
            led: view.trick().next().map_or(Suit::Unspecified, suit),
            best_card,
            best_seat: place(best_seat),
            hands: game.hands.map(Hand::from_iter),
            unplayed: game.hands.into_iter().flatten().collect(),
            is_void: SEATS.map(|seat| SUITS.map(|suit| view.is_void(seat, suit))),
        }
    }

    /// The same position, with the hidden cards in other places.
    pub fn redealt(mut self, game: Game) -> Table {
        self.game = game;
        self.hands = game.hands.map(Hand::from_iter);
        self
    }

    pub fn play(&mut self, chosen: Move) {
        if let Move::Card(card) = chosen {
            self.watch(card);
        }
        self.game.play(chosen);
    }

    pub fn seat(&self) -> usize {
        place(self.game.turn())
    }

    pub fn hand(&self) -> Hand {
        self.hands[self.seat()]
    }

    /// The cards that the other three hold between them.
    pub fn outstanding(&self) -> Hand {
        self.unplayed.without(self.hand())
    }

    /// Once an open misère is face up, the defenders know which cards these are.
    pub fn callers_hand(&self) -> Hand {
        self.hands[self.caller()]
    }

    pub fn caller(&self) -> usize {
        self.game.is_declarer.iter().position(|&declares| declares).unwrap_or_default()
    }

    pub fn has_shown_void(&self, seat: usize, suit: Suit) -> bool {
        self.is_void[seat][suit as usize - 1]
    }

    pub fn may_hold(&self, seat: usize, suit: Suit) -> bool {
        !self.has_shown_void(seat, suit) && !self.outstanding().of_suit(suit).is_empty()
    }

    pub fn is_foe(&self, seat: usize) -> bool {
        self.game.is_declarer[seat] != self.game.is_declarer[self.seat()]
    }

    pub fn still_to_play(&self) -> impl Iterator<Item = usize> {
        let seat = self.seat();
        (1..4 - self.cards_in_trick).map(move |step| (seat + step) % 4)
    }

    pub fn tricks_of_side(&self, seat: Seat) -> u8 {
        let declares = self.game.is_declarer[place(seat)];
        let side = (0..4).filter(|&other| self.game.is_declarer[other] == declares);
        side.map(|other| self.game.tricks_won[other]).sum()
    }

    fn watch(&mut self, card: Card) {
        let seat = self.seat();
        self.hands[seat].toggle(card);
        self.unplayed.toggle(card);
        if self.cards_in_trick == 0 {
            self.led = suit(card);
        } else if suit(card) != self.led {
            self.is_void[seat][self.led as usize - 1] = true;
        }
        if self.cards_in_trick == 0 || beats(card, self.best_card, self.game.trumps) {
            self.best_card = card;
            self.best_seat = seat;
        }
        self.cards_in_trick = (self.cards_in_trick + 1) % 4;
    }
}
