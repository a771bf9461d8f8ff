//! How an ordinary player values a hand and calls. This finishes imagined auctions, and explains real ones.

use crate::game::{Cards, Game, Move, SUITS, place};
use crate::pb::{Call, Card, Suit};
use crate::view::rank;

const ACE: i32 = 14;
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
/// A void lets a bad card be thrown away, which leaves this much of the risk.
const RISK_WITH_A_VOID: f32 = 0.8;
/// Puts misères on the same scale as the other calls.
const TRICKS_FOR_A_RISK: f32 = 2.0;

/// How far below an ordinary player's standard a call is still worth a search, in tricks.
const SEARCH_MARGIN: f32 = 2.4;

/// From the highest down, since a player makes the highest call that the hand is good for.
const USUAL_CALLS: [Call; 6] =
    [Call::RoyalAbundance, Call::Abundance, Call::Misere, Call::Solo, Call::Accept, Call::Propose];

/// By how many tricks a hand is better than a call needs. It is negative if the hand is too weak.
pub fn surplus(call: Call, hand: Cards, turned_up: Suit) -> f32 {
    match call {
        Call::Propose => tricks(hand, turned_up) - 3.0,
        Call::Accept => tricks(hand, turned_up) - 2.7,
        Call::Solo => tricks(hand, turned_up) - 4.2,
        Call::Misere => TRICKS_FOR_A_RISK * (1.1 - misere_risk(hand)),
        Call::Abundance => tricks(hand, best_trumps(hand)) - 7.5,
        Call::RoyalAbundance => tricks(hand, turned_up) - 7.5,
        Call::OpenMisere => TRICKS_FOR_A_RISK * (0.1 - misere_risk(hand)),
        Call::DeclaredAbundance => tricks(hand, best_trumps(hand)) - 11.0,
        Call::RoyalDeclaredAbundance => tricks(hand, turned_up) - 11.0,
        Call::Pass | Call::Unspecified => 0.0,
    }
}

pub fn is_worth_trying(call: Call, hand: Cards, turned_up: Suit) -> bool {
    surplus(call, hand, turned_up) >= -SEARCH_MARGIN
}

pub fn is_legal(game: &Game, call: Call) -> bool {
    game.legal_moves().any(|legal| legal == Move::Call(call))
}

/// `boldness` is how many tricks the player adds to the worth of every hand.
pub fn choose(game: &Game, turned_up: Suit, boldness: f32) -> Call {
    let hand = game.hands[place(game.turn())];
    let is_made = |&call: &Call| surplus(call, hand, turned_up) + boldness >= 0.0 && is_legal(game, call);
    USUAL_CALLS.into_iter().find(is_made).unwrap_or(Call::Pass)
}

/// The longest suit, or of two the weaker: high cards win in a side suit too, but low ones do not.
pub fn best_trumps(hand: Cards) -> Suit {
    let merit = |held: Cards| (held.len(), held.highest().map(|card| -rank(card)));
    SUITS.into_iter().max_by_key(|&suit| merit(hand.of_suit(suit))).expect("there are four suits")
}

fn tricks(hand: Cards, trumps: Suit) -> f32 {
    let trump_length = hand.of_suit(trumps).len();
    let mut tricks = LONG_TRUMP * trump_length.saturating_sub(3) as f32;
    for suit in SUITS {
        let length = hand.of_suit(suit).len();
        let honours = if suit == trumps { TRUMP_HONOURS } else { SIDE_HONOURS };
        // A king needs one card to guard it, a queen two, and a jack three.
        for (guards, worth) in honours.into_iter().enumerate().take(length) {
            tricks += if hand.contains(card_of(suit, ACE - guards as i32)) { worth } else { 0.0 };
        }
        if suit != trumps && trump_length >= 3 {
            tricks += RUFFS.get(length).unwrap_or(&0.0);
        }
    }
    tricks
}

fn card_of(suit: Suit, rank: i32) -> Card {
    Card::try_from(16 * suit as i32 + rank).expect("a card's number is made of its suit and its rank")
}

fn misere_risk(hand: Cards) -> f32 {
    let holdings = SUITS.map(|suit| hand.of_suit(suit));
    let risk = holdings.into_iter().map(suit_risk).sum();
    if holdings.into_iter().any(Cards::is_empty) { RISK_WITH_A_VOID * risk } else { risk }
}

fn suit_risk(held: Cards) -> f32 {
    let mut risk = 0.0;
    for (place, card) in held.take(SAFE_RANKS.len()).enumerate() {
        risk += RISK_OF_A_RANK[place] * (rank(card) - SAFE_RANKS[place]).max(0) as f32;
    }
    risk
}
