//! Imagines deals, each about as often as it explains the calls and the cards played.
//!
//! Few random deals explain them well, so it keeps some deals and goes on swapping their hidden cards. A swap
//! that makes the evidence likelier is kept, and one that halves its likelihood is kept half of the time.
//! This is the Metropolis method.

use std::array;

use super::evidence::{self, Evidence, Likelihood};
use super::player::Style;
use super::table::Table;
use crate::game::{Cards, Imagination, Random, place};
use crate::pb::Card;
use crate::view::{View, suit};

/// A deal is much like the one that it came from, so several take turns.
const DEALS_KEPT: usize = 6;
const SWAPS_AT_FIRST: usize = 100;
const SWAPS_BETWEEN_USES: usize = 8;
/// A random fraction is a whole number of so many parts.
const PARTS: usize = 1 << 30;

#[derive(Clone, Copy)]
struct Deal {
    hands: [Cards; 4],
    likelihoods: [Likelihood; 4],
}

pub struct Dealer {
    position: Table,
    evidence: [Evidence; 4],
    hidden_seats: Vec<usize>,
    /// The cards that each seat must not be given: the turn-up, and the suits that it has run out of.
    barred: [Cards; 4],
    deals: Vec<Deal>,
    uses: usize,
}

impl Dealer {
    pub fn new(view: &View, random: &mut Random) -> Dealer {
        let imagination = Imagination::new(view);
        let (position, evidence) = evidence::gather(view, imagination.game(random).hands);
        let is_shown = |seat| view.shown.iter().any(|hand| place(hand.seat()) == seat);
        let hidden_seats = (0..4).filter(|&seat| seat != place(view.seat()) && !is_shown(seat)).collect();
        let barred = array::from_fn(|seat| {
            let is_out = |&card: &Card| card == view.turn_up() || position.has_shown_void(seat, suit(card));
            position.unplayed().filter(is_out).collect()
        });
        let mut dealer = Dealer { position, evidence, hidden_seats, barred, deals: Vec::new(), uses: 0 };
        for _ in 0..DEALS_KEPT {
            let hands = imagination.game(random).hands;
            let likelihoods = array::from_fn(|seat| dealer.evidence[seat].likelihood(hands[seat]));
            dealer.deals.push(dealer.stirred(Deal { hands, likelihoods }, SWAPS_AT_FIRST, random));
        }
        dealer
    }

    /// A position with all its cards, and a style for each seat that goes with them.
    pub fn imagine(&mut self, random: &mut Random) -> (Table, [Style; 4]) {
        let next = self.uses % DEALS_KEPT;
        self.uses += 1;
        self.deals[next] = self.stirred(self.deals[next], SWAPS_BETWEEN_USES, random);
        let mut table = self.position;
        table.game.hands = self.deals[next].hands;
        let styles = self.deals[next].likelihoods.map(|likelihood| {
            if happens(likelihood.greedy / likelihood.total, random) { Style::Greedy } else { Style::Sound }
        });
        (table, styles)
    }

    fn stirred(&self, mut deal: Deal, swaps: usize, random: &mut Random) -> Deal {
        let seats = &self.hidden_seats;
        for _ in 0..swaps {
            let first = random.below(seats.len());
            let second = (first + 1 + random.below(seats.len() - 1)) % seats.len();
            self.try_a_swap(&mut deal, seats[first], seats[second], random);
        }
        deal
    }

    fn try_a_swap(&self, deal: &mut Deal, one: usize, other: usize, random: &mut Random) {
        let offer = |from: usize, to: usize| deal.hands[from].without(self.barred[to]);
        let (ones, others) = (offer(one, other), offer(other, one));
        if ones.is_empty() || others.is_empty() {
            return;
        }
        let (given, taken) = (ones.pick(random), others.pick(random));
        let mut trial = *deal;
        let mut ratio = 1.0;
        for (seat, lost, gained) in [(one, given, taken), (other, taken, given)] {
            trial.hands[seat].remove(lost);
            trial.hands[seat].insert(gained);
            trial.likelihoods[seat] = self.evidence[seat].likelihood(trial.hands[seat]);
            ratio *= trial.likelihoods[seat].total / deal.likelihoods[seat].total;
        }
        if happens(ratio, random) {
            *deal = trial;
        }
    }
}

fn happens(chance: f64, random: &mut Random) -> bool {
    (random.below(PARTS) as f64) < chance * PARTS as f64
}
