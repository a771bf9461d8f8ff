//! How a beginner plays: he takes every trick that he can, even from his own side. The search imagines a seat
//! to play so only as far as its cards suggest it.

use super::player::{Player, bottom, top};
use crate::pb::{Card, Suit};
use crate::view::{rank, suit};

/// More than any rank.
const KEEPING_A_TRUMP: i32 = 20;

pub fn choose(player: &Player) -> Card {
    if player.trumps == Suit::Unspecified {
        return cheapest(player);
    }
    let Some((_, best)) = player.table.game.winning() else {
        return player.best_of_suits(|held| (rank(top(held)), top(held)));
    };
    let ruff = player.choices.of_suit(player.trumps).lowest().filter(|_| suit(best) != player.trumps);
    player.choices.above(best).highest().or(ruff).unwrap_or_else(|| cheapest(player))
}

fn cheapest(player: &Player) -> Card {
    player.best_of_suits(|held| {
        let low = bottom(held);
        (-rank(low) - KEEPING_A_TRUMP * i32::from(suit(low) == player.trumps), low)
    })
}
