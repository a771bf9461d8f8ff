//! The maxims for contracts with trumps, where both sides want tricks.

use super::player::{Player, bottom, count, top};
use crate::game::{Cards, place};
use crate::pb::{Card, Suit};
use crate::view::suit;

// How much a player likes each kind of lead. Length decides between two of a kind.
const DRAWING_TRUMPS: i32 = 140;
const CASHING_A_WINNER: i32 = 120;
const GIVING_A_RUFF: i32 = 100;
const SINGLETON: i32 = 80;
const TOP_OF_A_SEQUENCE: i32 = 60;
const LOW_CARD: i32 = 40;
const AWAY_FROM_A_KING: i32 = 20;
const INTO_A_RUFF: i32 = 0;
const IDLE_TRUMP: i32 = -20;

// What it costs to throw each kind of card away.
const A_TRUMP: i32 = 80;
const A_WINNER: i32 = 40;
const A_GUARD: i32 = 20;

/// A card with more than this many above it is no honour.
const MOST_ABOVE_AN_HONOUR: i32 = 2;

pub fn choose(player: &Player) -> Card {
    match player.table.game.suit_led().zip(player.table.game.winning()) {
        Some((led, (winner, best))) => follow(player, led, best, !player.is_foe(place(winner))),
        None => player.best_of_suits(|held| lead(player, held)),
    }
}

fn lead(player: &Player, held: Cards) -> (i32, Card) {
    let (high, low) = (top(held), bottom(held));
    let (led, is_master, has_sequence) = (suit(high), player.is_master(high), has_sequence(player, held));
    let card = if is_master || has_sequence { high } else { low };
    let liking = if led == player.trumps {
        if should_draw_trumps(player, held) { DRAWING_TRUMPS } else { IDLE_TRUMP }
    } else if a_foe_ruffs(player, led) {
        INTO_A_RUFF
    } else if is_master {
        // The more cards the others have, the less likely a ruff is.
        return (CASHING_A_WINNER + count(player.rivals.of_suit(led)), card);
    } else if player.still_to_play().any(|ally| ruffs(player, ally, led)) {
        GIVING_A_RUFF
    } else if high == low && !player.hand.of_suit(player.trumps).is_empty() {
        SINGLETON
    } else if has_sequence {
        TOP_OF_A_SEQUENCE
    } else if count(player.rivals.above(high)) == 1 && foes_to_play(player).any(|foe| foe != next(player)) {
        AWAY_FROM_A_KING
    } else {
        LOW_CARD
    };
    (liking + count(held), card)
}

fn should_draw_trumps(player: &Player, held: Cards) -> bool {
    if !foes_to_play(player).any(|foe| player.may_hold(foe, player.trumps)) {
        return false;
    }
    let (own, others) = (held.len(), player.rivals.of_suit(player.trumps).len());
    match (player.declares(), player.is_master(top(held))) {
        (true, true) => 3 * own >= others,
        (true, false) => others > 1 && 2 * own >= others,
        (false, is_master) => is_master && own > others,
    }
}

fn follow(player: &Player, led: Suit, best: Card, is_ours: bool) -> Card {
    let choices = player.choices;
    let can_follow = suit(bottom(choices)) == led;
    let ruffs = if suit(best) == player.trumps { Cards::default() } else { choices.of_suit(player.trumps) };
    let winners = choices.above(best).with(ruffs);
    if winners.is_empty() || (is_ours && will_stand(player, best, led)) {
        return if can_follow { bottom(choices) } else { player.best_of_suits(|held| discard(player, held)) };
    }
    if let Some(card) = winners.into_iter().find(|&card| will_stand(player, card, led)) {
        return card;
    }
    if !can_follow {
        return bottom(winners);
    }
    if a_foe_ruffs(player, led) {
        return bottom(if is_ours { choices } else { winners });
    }
    // Second hand plays low and third hand high, unless that card is no better than the ally's.
    let higher = player.rivals.above(top(winners));
    let is_second = player.table.game.cards_in_trick() == 1;
    if (is_second && !has_sequence(player, winners)) || (is_ours && player.rivals.above(best) == higher) {
        return bottom(choices);
    }
    winners.into_iter().find(|&card| player.rivals.above(card) == higher).expect("the top card is one")
}

/// Keeps trumps, winners and the guards of honours, and otherwise shortens a short suit.
fn discard(player: &Player, held: Cards) -> (i32, Card) {
    let (low, higher) = (bottom(held), count(player.rivals.above(top(held))));
    let cost = if suit(low) == player.trumps {
        A_TRUMP
    } else if player.is_master(low) {
        A_WINNER
    } else if higher <= MOST_ABOVE_AN_HONOUR && count(held) == higher + 1 {
        A_GUARD
    } else {
        0
    };
    (-cost - count(held), low)
}

/// Whether the foes who are still to play are unlikely to beat a card.
fn will_stand(player: &Player, card: Card, led: Suit) -> bool {
    foes_to_play(player).all(|foe| {
        if player.may_hold(foe, led) {
            suit(card) != led || player.is_master(card)
        } else {
            !player.may_hold(foe, player.trumps) || (suit(card) == player.trumps && player.is_master(card))
        }
    })
}

/// Whether the top two cards are honours, with nobody else's card between them.
fn has_sequence(player: &Player, held: Cards) -> bool {
    let higher = player.rivals.above(top(held));
    let second = held.below(top(held)).highest();
    second.is_some_and(|card| player.rivals.above(card) == higher) && count(higher) <= MOST_ABOVE_AN_HONOUR
}

fn next(player: &Player) -> usize {
    (player.seat + 1) % 4
}

fn foes_to_play(player: &Player) -> impl Iterator<Item = usize> {
    player.still_to_play().filter(|&seat| player.is_foe(seat))
}

fn a_foe_ruffs(player: &Player, led: Suit) -> bool {
    foes_to_play(player).any(|foe| ruffs(player, foe, led))
}

fn ruffs(player: &Player, seat: usize, led: Suit) -> bool {
    !player.may_hold(seat, led) && player.may_hold(seat, player.trumps)
}
