//! A `Game`, together with what its players remember: who has shown a void.

use crate::game::{Cards, Game, Move, place};
use crate::pb::{AllPass, Seat, Suit};
use crate::view::{View, suit};

#[derive(Clone, Copy)]
pub struct Table {
    pub game: Game,
    pub all_pass: AllPass,
    /// By seat, and then by the suit's number.
    is_void: [[bool; 5]; 4],
}

impl Table {
    /// The view's game before its first call.
    pub fn new(view: &View, dealt: [Cards; 4]) -> Table {
        let game = Game::new(dealt, view.dealer(), view.turn_up(), view.rules);
        Table { game, all_pass: view.rules.all_pass(), is_void: Default::default() }
    }

    pub fn play(&mut self, chosen: Move) {
        if let (Move::Card(card), Some(led)) = (chosen, self.game.suit_led()) {
            self.is_void[place(self.game.turn())][led as usize] |= suit(card) != led;
        }
        self.game.play(chosen);
    }

    pub fn has_shown_void(&self, seat: usize, suit: Suit) -> bool {
        self.is_void[seat][suit as usize]
    }

    pub fn unplayed(&self) -> Cards {
        self.game.hands.into_iter().fold(Cards::default(), Cards::with)
    }

    pub fn tricks_of_side(&self, seat: Seat) -> u8 {
        let declares = self.game.is_declarer[place(seat)];
        let side = (0..4).filter(|&other| self.game.is_declarer[other] == declares);
        side.map(|other| self.game.tricks_won[other]).sum()
    }
}
