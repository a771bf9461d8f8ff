//! The whole strategy. A `View` has the fields of a `Decision` in `proto/soloarena/v1/arena.proto`,
//! and `view.rs` adds the whole game so far, `seconds`, `rules`, `set_note` and `set_metric`.

use std::cmp::Reverse;

use crate::PARAMS;
use crate::pb::{Call, Card, Suit};
use crate::view::{View, beats, rank, suit};

const KING: i32 = 13;

/// Counts aces, kings and long trumps, and calls what they are worth.
pub fn call(view: &View) -> Call {
    let honours = view.hand().filter(|&card| rank(card) >= KING).count();
    let tricks = honours + length(view, suit(view.turn_up())).saturating_sub(3);
    // The arena gives the [params] of bot.toml. The value here serves when you start the bot yourself.
    let solo_tricks = PARAMS["solo_tricks"].as_f64().unwrap_or(6.0);
    for (call, needed) in [(Call::Solo, solo_tricks), (Call::Accept, 3.0), (Call::Propose, 4.0)] {
        if tricks as f64 >= needed && view.legal_calls().any(|legal| legal == call) {
            view.set_note(format!("expects {tricks} tricks"));
            view.set_metric("tricks", tricks as f64);
            return call;
        }
    }
    Call::Pass
}

/// Names the longest suit, after an abundance.
pub fn trumps(view: &View) -> Suit {
    view.legal_trumps()
        .min_by_key(|&suit| Reverse(length(view, suit)))
        .expect("some suit is always legal")
}

/// Wins the trick as cheaply as it can, unless an ally has it or nobody wants it.
pub fn play(view: &View) -> Card {
    let trumps = view.trumps();
    let mut cards: Vec<Card> = view.legal_cards().collect();
    cards.sort_by_key(|&card| (suit(card) == trumps, rank(card)));
    if trumps == Suit::Unspecified {
        return cards[0]; // a misère
    }
    let Some((seat, best)) = view.winning() else {
        cards.sort_by_key(|&card| Reverse(rank(card)));
        return cards[0];
    };
    let is_ally = view.allies().contains(&seat);
    match cards.iter().find(|&&card| beats(card, best, trumps)) {
        Some(&winner) if !is_ally => winner,
        _ => cards[0],
    }
}

fn length(view: &View, of: Suit) -> usize {
    view.hand().filter(|&card| suit(card) == of).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pb::{Decision, Event, Seat, event::Action};
    use crate::view::Memory;

    /// A unit test to copy. `arena ask . position.json --json` prints all the fields of such a decision.
    #[test]
    fn it_wins_a_trick_as_cheaply_as_it_can() {
        let played = |seat: Seat, card: Card| Event {
            seat: seat.into(),
            action: Some(Action::Card(card.into())),
        };
        let decision = Decision {
            seat: Seat::South.into(),
            declarers: vec![Seat::South.into()],
            trumps: Suit::Hearts.into(),
            legal_cards: vec![Card::Dq.into(), Card::Da.into()],
            events: vec![played(Seat::North, Card::Dt), played(Seat::East, Card::D8)],
            ..Default::default()
        };
        assert_eq!(play(Memory::default().view(decision)), Card::Dq);
    }
}
