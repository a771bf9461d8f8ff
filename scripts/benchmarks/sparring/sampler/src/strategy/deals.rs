//! Imagines deals that fit the calls. Most random deals do not, so it mends each one by swapping cards.

use super::calls;
use super::hand::Hand;
use super::table::Table;
use crate::game::{Game, Imagination, Move, Random, place};
use crate::pb::{Call, Card};
use crate::view::{View, suit};

/// Some calls fit no deal at all, so the mending must give up in the end.
const MOST_SWAPS: usize = 60;
/// Players differ, so each is imagined as bolder or more careful, by one of these numbers of tricks.
const BOLDNESS: [f32; 6] = [-0.6, -0.3, -0.1, 0.1, 0.3, 0.7];

/// A call that a seat made, or that it could have made and did not.
struct Clue {
    call: Call,
    was_made: bool,
}

pub struct Dealer<'a> {
    view: &'a View,
    imagination: Imagination,
    position: Table,
    hidden_seats: Vec<usize>,
    played: [Hand; 4],
    clues: [Vec<Clue>; 4],
}

impl Dealer<'_> {
    pub fn new(view: &View) -> Dealer<'_> {
        let imagination = Imagination::new(view);
        let position = Table::new(view, imagination.game(&mut Random::new(view.seed)));
        let is_shown = |seat| view.shown.iter().any(|hand| place(hand.seat()) == seat);
        let hidden_seats = (0..4).filter(|&seat| seat != place(view.seat()) && !is_shown(seat)).collect();
        let mut played = [Hand::default(); 4];
        for &(seat, card) in &view.plays {
            played[place(seat)].toggle(card);
        }
        Dealer { view, imagination, position, hidden_seats, played, clues: clues(view) }
    }

    pub fn table(&self, random: &mut Random) -> Table {
        let mut game = self.imagination.game(random);
        let mut dealt: [Hand; 4] = game.hands.map(Hand::from_iter);
        let mut boldness = [0.0; 4];
        let mut misfits = [0.0; 4];
        for &seat in &self.hidden_seats {
            dealt[seat] = dealt[seat].with(self.played[seat]);
            boldness[seat] = BOLDNESS[random.below(BOLDNESS.len())];
            misfits[seat] = self.misfit(seat, dealt[seat], boldness[seat]);
        }
        for _ in 0..MOST_SWAPS {
            let Some(giver) = (0..4).find(|&seat| misfits[seat] > 0.0) else { break };
            let taker = self.hidden_seats[random.below(self.hidden_seats.len())];
            if taker == giver || game.hands[giver].is_empty() || game.hands[taker].is_empty() {
                continue;
            }
            let (given, taken) = (game.hands[giver].pick(random), game.hands[taker].pick(random));
            if !self.may_move(given, taker) || !self.may_move(taken, giver) {
                continue;
            }
            let mut trial = dealt;
            let mut trial_misfits = misfits;
            for seat in [giver, taker] {
                trial[seat].toggle(given);
                trial[seat].toggle(taken);
                trial_misfits[seat] = self.misfit(seat, trial[seat], boldness[seat]);
            }
            if trial_misfits[giver] + trial_misfits[taker] < misfits[giver] + misfits[taker] {
                (dealt, misfits) = (trial, trial_misfits);
                move_card(&mut game, given, giver, taker);
                move_card(&mut game, taken, taker, giver);
            }
        }
        self.position.redealt(game)
    }

    fn may_move(&self, card: Card, to: usize) -> bool {
        card != self.view.turn_up() && !self.position.has_shown_void(to, suit(card))
    }

    /// By how many tricks a hand is too weak or too strong for what its seat has said.
    fn misfit(&self, seat: usize, dealt: Hand, boldness: f32) -> f32 {
        let mut misfit = 0.0;
        for clue in &self.clues[seat] {
            let surplus = calls::surplus(clue.call, dealt, suit(self.view.turn_up())) + boldness;
            misfit += if clue.was_made { -surplus } else { surplus }.max(0.0);
        }
        misfit
    }
}

fn move_card(game: &mut Game, card: Card, from: usize, to: usize) {
    game.hands[from].remove(card);
    game.hands[to].insert(card);
}

/// Goes through the auction again, to see what each seat could have called.
fn clues(view: &View) -> [Vec<Clue>; 4] {
    let mut clues: [Vec<Clue>; 4] = Default::default();
    let mut game = Game::new(Default::default(), view.dealer(), view.turn_up(), view.rules);
    for &(seat, call) in &view.calls {
        let of_seat = &mut clues[place(seat)];
        if call != Call::Pass {
            // A player who has changed his mind was close to the call all along.
            of_seat.retain(|clue| clue.call != call);
            of_seat.push(Clue { call, was_made: true });
        }
        let declined: &[Call] = match call {
            Call::Pass => &[Call::Propose, Call::Accept, Call::Solo],
            Call::Propose | Call::Accept => &[Call::Solo],
            _ => &[],
        };
        if let Some(&call) = declined.iter().find(|&&call| calls::is_legal(&game, call)) {
            of_seat.push(Clue { call, was_made: false });
        }
        game.play(Move::Call(call));
    }
    clues
}
