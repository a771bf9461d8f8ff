//! The whole strategy. `proto/soloarena/v1/arena.proto` describes every field of a `Decision`.

use std::cmp::Reverse;

use crate::pb::{Call, Card, Decision, Suit};

const KING: i32 = 13;

/// Counts aces, kings and long trumps, and calls what they are worth.
pub fn call(view: &Decision, note: &mut String) -> Call {
    let honours = view.hand().filter(|&card| rank(card) >= KING).count();
    let tricks = honours + length(view, suit(view.turn_up())).saturating_sub(3);
    for (call, needed) in [(Call::Solo, 6), (Call::Accept, 3), (Call::Propose, 4)] {
        if tricks >= needed && view.legal_calls().any(|legal| legal == call) {
            *note = format!("expects {tricks} tricks");
            return call;
        }
    }
    Call::Pass
}

/// Names the longest suit, after an abundance.
pub fn trumps(view: &Decision) -> Suit {
    view.legal_trumps()
        .min_by_key(|&suit| Reverse(length(view, suit)))
        .expect("some suit is always legal")
}

/// Wins the trick as cheaply as it can, unless an ally has it or nobody wants it.
pub fn play(view: &Decision) -> Card {
    let trumps = view.trumps();
    let mut cards: Vec<Card> = view.legal_cards().collect();
    cards.sort_by_key(|&card| (suit(card) == trumps, rank(card)));
    if trumps == Suit::Unspecified {
        return cards[0]; // a misère
    }
    let Some((seat, best)) = winning(view) else {
        cards.sort_by_key(|&card| Reverse(rank(card)));
        return cards[0];
    };
    let is_ally = view.declarers.contains(&seat) == view.declarers.contains(&view.seat);
    match cards.iter().find(|&&card| beats(card, best, trumps)) {
        Some(&winner) if !is_ally => winner,
        _ => cards[0],
    }
}

/// The seat and the card that hold the trick so far.
fn winning(view: &Decision) -> Option<(i32, Card)> {
    let seats = (view.leader..).map(|seat| (seat - 1) % 4 + 1);
    seats.zip(view.trick()).reduce(|best, next| {
        if beats(next.1, best.1, view.trumps()) {
            next
        } else {
            best
        }
    })
}

fn beats(card: Card, best: Card, trumps: Suit) -> bool {
    if suit(card) == suit(best) {
        rank(card) > rank(best)
    } else {
        suit(card) == trumps
    }
}

fn length(view: &Decision, of: Suit) -> usize {
    view.hand().filter(|&card| suit(card) == of).count()
}

fn suit(card: Card) -> Suit {
    Suit::try_from(card as i32 / 16).unwrap_or_default()
}

fn rank(card: Card) -> i32 {
    card as i32 % 16
}
