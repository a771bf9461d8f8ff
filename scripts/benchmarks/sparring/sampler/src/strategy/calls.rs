//! How an ordinary player values a hand and calls. This finishes imagined auctions, and explains real ones.

use super::hand::Hand;
use crate::game::{Game, Move, SUITS};
use crate::pb::{Call, Suit};
use crate::view::rank;

const ACE: u32 = 14;
/// The tricks that a guarded ace, king, queen and jack are worth.
const TRUMP_HONOURS: [f32; 4] = [1.0, 0.85, 0.6, 0.35];
const SIDE_HONOURS: [f32; 4] = [0.95, 0.6, 0.25, 0.05];
const LONG_TRUMP: f32 = 0.85;
/// For a void, a singleton and a doubleton.
const RUFFS: [f32; 3] = [0.7, 0.4, 0.15];

/// The highest ranks that are safe in a misère, as a suit's lowest card, its second lowest, and so on.
const SAFE_RANKS: [i32; 4] = [3, 6, 8, 11];
/// A later card is less of a danger, because there is time to throw it away.
const RISK_OF_A_RANK: [f32; 4] = [0.4, 0.25, 0.15, 0.08];

/// How far below an ordinary player's standard a call is still worth a search, in tricks.
const SEARCH_MARGIN: f32 = 1.8;

/// From the highest down, since a player makes the highest call that the hand is good for.
const USUAL_CALLS: [Call; 6] =
    [Call::RoyalAbundance, Call::Abundance, Call::Misere, Call::Solo, Call::Accept, Call::Propose];

/// By how many tricks a hand is better than a call needs. It is negative if the hand is too weak.
pub fn surplus(call: Call, hand: Hand, turned_up: Suit) -> f32 {
    match call {
        Call::Propose => tricks(hand, turned_up) - 3.2,
        Call::Accept => tricks(hand, turned_up) - 2.9,
        Call::Solo => tricks(hand, turned_up) - 4.3,
        Call::Misere => 1.0 - misere_risk(hand),
        Call::Abundance => tricks(hand, best_trumps(hand)) - 7.5,
        Call::RoyalAbundance => tricks(hand, turned_up) - 7.5,
        Call::OpenMisere => -0.7 - misere_risk(hand),
        Call::DeclaredAbundance => tricks(hand, best_trumps(hand)) - 11.0,
        Call::RoyalDeclaredAbundance => tricks(hand, turned_up) - 11.0,
        Call::Pass | Call::Unspecified => 0.0,
    }
}

pub fn is_worth_trying(call: Call, hand: Hand, turned_up: Suit) -> bool {
    surplus(call, hand, turned_up) >= -SEARCH_MARGIN
}

pub fn is_legal(game: &Game, call: Call) -> bool {
    game.legal_moves().any(|legal| legal == Move::Call(call))
}

pub fn choose(game: &Game, hand: Hand, turned_up: Suit) -> Call {
    let is_made = |&call: &Call| surplus(call, hand, turned_up) >= 0.0 && is_legal(game, call);
    USUAL_CALLS.into_iter().find(is_made).unwrap_or(Call::Pass)
}

pub fn best_trumps(hand: Hand) -> Suit {
    let length_then_height = |&suit: &Suit| (hand.of_suit(suit).len(), hand.has_rank(suit, ACE));
    SUITS.into_iter().max_by_key(length_then_height).expect("there are four suits")
}

fn tricks(hand: Hand, trumps: Suit) -> f32 {
    let trump_length = hand.of_suit(trumps).len();
    let mut tricks = LONG_TRUMP * (trump_length - 3).max(0) as f32;
    for suit in SUITS {
        let length = hand.of_suit(suit).len() as usize;
        let honours = if suit == trumps { TRUMP_HONOURS } else { SIDE_HONOURS };
        // A king needs one card to guard it, a queen two, and a jack three.
        for (guards, worth) in honours.into_iter().enumerate().take(length) {
            if hand.has_rank(suit, ACE - guards as u32) {
                tricks += worth;
            }
        }
        if suit != trumps && trump_length >= 3 {
            tricks += RUFFS.get(length).unwrap_or(&0.0);
        }
    }
    tricks
}

fn misere_risk(hand: Hand) -> f32 {
    SUITS.into_iter().map(|suit| suit_risk(hand.of_suit(suit))).sum()
}

fn suit_risk(held: Hand) -> f32 {
    let mut risk = 0.0;
    for (place, card) in held.cards().take(SAFE_RANKS.len()).enumerate() {
        risk += RISK_OF_A_RANK[place] * (rank(card) - SAFE_RANKS[place]).max(0) as f32;
    }
    risk
}
