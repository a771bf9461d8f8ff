//! A plain Monte Carlo search. It imagines deals that fit the calls, tries each move in all of them, lets
//! rule-based players finish the games, and makes the move that won the most pence.

mod calls;
mod cards;
mod deals;
mod hand;
mod table;

use crate::PARAMS;
use crate::game::{Move, Phase, Random};
use crate::pb::{Call, Card, Suit};
use crate::view::{View, rank, suit};
use deals::Dealer;
use hand::Hand;
use table::Table;

/// A little credit for each trick keeps the play sensible when most deals give the same pence.
const UNITS_FOR_A_TRICK: f64 = 0.1;

/// The search will play a contract better than the rule-based players do, so a lone call gets some credit.
/// An acceptance loses a little, because many players propose on less than they are imagined to.
fn units_of_optimism(chosen: Move) -> f64 {
    match chosen {
        Move::Call(Call::Accept) => -0.1,
        Move::Call(Call::Solo) => 0.45,
        Move::Call(Call::Abundance | Call::RoyalAbundance) => 1.0,
        Move::Call(Call::Misere | Call::OpenMisere) => 1.3,
        _ => 0.0,
    }
}

pub fn call(view: &View) -> Call {
    let hand: Hand = view.hand().collect();
    let is_worth_trying = |&call: &Call| calls::is_worth_trying(call, hand, suit(view.turn_up()));
    let calls: Vec<Call> = view.legal_calls().filter(is_worth_trying).collect();
    search(view, &calls, Move::Call, "deals_for_a_call")
}

pub fn trumps(view: &View) -> Suit {
    let suits: Vec<Suit> = view.legal_trumps().collect();
    search(view, &suits, Move::Trumps, "deals_for_a_card")
}

pub fn play(view: &View) -> Card {
    let mut cards: Vec<Card> = view.legal_cards().collect();
    // Two cards are equals if nothing that still matters lies between them, so only one needs trying.
    let rivals: Hand = view.outstanding().into_iter().chain(view.trick()).collect();
    cards.sort();
    cards.dedup_by(|&mut high, &mut low| {
        suit(high) == suit(low) && rivals.count_above(high) == rivals.count_above(low)
    });
    // The first of several equally good cards is played, so the cheapest go first.
    cards.sort_by_key(|&card| (suit(card) == view.trumps(), rank(card)));
    search(view, &cards, Move::Card, "deals_for_a_card")
}

/// `effort` names the parameter that says how many deals to imagine.
fn search<T: Copy>(view: &View, options: &[T], as_move: fn(T) -> Move, effort: &str) -> T {
    if options.len() == 1 {
        return options[0];
    }
    let deals = PARAMS[effort].as_f64().unwrap_or(100.0).max(1.0).round();
    let moves_so_far = (view.calls.len() + view.plays.len()) as u64;
    let mut random = Random::new(view.seed.wrapping_add(moves_so_far));
    let dealer = Dealer::new(view);
    let head_start = |&option: &T| deals * f64::from(view.rules.unit) * units_of_optimism(as_move(option));
    let mut totals: Vec<f64> = options.iter().map(head_start).collect();
    for _ in 0..deals as usize {
        let imagined = dealer.table(&mut random);
        for (total, &option) in totals.iter_mut().zip(options) {
            let mut table = imagined;
            table.play(as_move(option));
            finish(&mut table, suit(view.turn_up()));
            *total += worth(&table, view);
        }
    }
    let mut best = 0;
    for index in 1..options.len() {
        if totals[index] > totals[best] {
            best = index;
        }
    }
    view.set_metric("expected", totals[best] / deals);
    options[best]
}

fn finish(table: &mut Table, turned_up: Suit) {
    loop {
        let chosen = match table.game.phase {
            Phase::Call => Move::Call(calls::choose(&table.game, table.hand(), turned_up)),
            Phase::Trumps => Move::Trumps(calls::best_trumps(table.hand())),
            Phase::Play => Move::Card(cards::choose(table)),
            Phase::Over => return,
        };
        table.play(chosen);
    }
}

fn worth(table: &Table, view: &View) -> f64 {
    let pence = f64::from(table.game.score(view.seat()));
    if view.trumps() == Suit::Unspecified {
        return pence;
    }
    pence + UNITS_FOR_A_TRICK * f64::from(view.rules.unit) * f64::from(table.tricks_of_side(view.seat()))
}
