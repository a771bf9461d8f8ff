//! A plain Monte Carlo search. It imagines deals that fit the calls and the cards played, tries each move in
//! them, lets rule-based players finish the games, and makes the move that won the most pence.

mod calls;
mod deals;
mod evidence;
mod greedy;
mod misere;
mod player;
mod race;
mod table;
mod whist;

use crate::PARAMS;
use crate::game::{Cards, Move, Phase, Random, place};
use crate::pb::{Call, Card, Suit};
use crate::view::{View, rank, suit};
use deals::Dealer;
use player::{Player, Style};
use race::Race;
use table::Table;

/// A little credit for each trick keeps the play sensible when most deals give the same pence.
const UNITS_FOR_A_TRICK: f64 = 0.1;
/// Players differ, so each is imagined as bolder or more careful, by one of these numbers of tricks.
const BOLDNESS: [f32; 6] = [-0.7, -0.3, -0.2, 0.0, 0.3, 0.9];

/// The search will play a contract better than the rule-based players do, so a lone call gets some credit.
fn units_of_optimism(chosen: Move) -> f64 {
    match chosen {
        Move::Call(Call::Solo) => 0.4,
        Move::Call(Call::Abundance | Call::RoyalAbundance) => 0.8,
        Move::Call(Call::Misere) => 0.7,
        Move::Call(Call::OpenMisere) => 0.9,
        _ => 0.0,
    }
}

pub fn call(view: &View) -> Call {
    let hand: Cards = view.hand().collect();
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
    let best_so_far = view.winning().map(|(_, card)| card);
    let rivals: Cards = view.outstanding().into_iter().chain(best_so_far).collect();
    cards.sort();
    cards.dedup_by_key(|&mut card| (suit(card), rivals.above(card)));
    // The first of several equally good cards is played, so the cheapest go first: in a misère, the highest.
    let trumps = view.trumps();
    let direction = if trumps == Suit::Unspecified { -1 } else { 1 };
    cards.sort_by_key(|&card| (suit(card) == trumps, direction * rank(card)));
    search(view, &cards, Move::Card, "deals_for_a_card")
}

/// `effort` names the parameter that gives the most deals to imagine.
fn search<T: Copy>(view: &View, options: &[T], as_move: fn(T) -> Move, effort: &str) -> T {
    if options.len() == 1 {
        return options[0];
    }
    let most_deals = PARAMS[effort].as_f64().unwrap_or(100.0).max(1.0) as usize;
    let moves_so_far = (view.calls.len() + view.plays.len()) as u64;
    let mut random = Random::new(view.seed.wrapping_add(moves_so_far));
    let mut dealer = Dealer::new(view, &mut random);
    let unit = f64::from(view.rules.unit);
    let mut race = Race::new(options.len(), unit);
    while !race.is_decided() && race.deals() < most_deals {
        let (imagined, mut styles) = dealer.imagine(&mut random);
        let mut boldness = [0.0; 4].map(|_| BOLDNESS[random.below(BOLDNESS.len())]);
        boldness[place(view.seat())] = 0.0;
        styles[place(view.seat())] = Style::Sound;
        race.add_deal(|option| {
            let (mut table, chosen) = (imagined, as_move(options[option]));
            table.play(chosen);
            finish(&mut table, suit(view.turn_up()), boldness, styles);
            worth(&table, view) + unit * units_of_optimism(chosen)
        });
    }
    let (best, expected) = race.result();
    view.set_metric("deals", race.deals() as f64);
    view.set_metric("expected", expected);
    options[best]
}

fn finish(table: &mut Table, turned_up: Suit, boldness: [f32; 4], styles: [Style; 4]) {
    loop {
        let seat = place(table.game.turn());
        let hand = table.game.hands[seat];
        let chosen = match table.game.phase {
            Phase::Call => Move::Call(calls::choose(&table.game, turned_up, boldness[seat])),
            Phase::Trumps => Move::Trumps(calls::best_trumps(hand)),
            Phase::Play => Move::Card(Player::new(table, hand).choose(styles[seat])),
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
