//! The maxims for every kind of misère, where tricks are to be avoided.

use super::player::{Player, bottom, count, top};
use crate::game::{Cards, place};
use crate::pb::{AllPass, Card, Contract, Suit};
use crate::view::{rank, suit};

// The weights of the reasons for a card. Each outweighs all the lesser ones.
const DECISIVE: i32 = 1_000_000;
const STRONG: i32 = 10_000;
const FAIR: i32 = 16;
/// Keeps a danger a whole number when it is divided by a suit's length.
const DANGER_SCALE: i32 = 24;

pub fn choose(player: &Player) -> Card {
    match player.table.game.contract {
        Contract::GeneralMisere if player.table.all_pass == AllPass::LastTrick => {
            player.best_of_suits(|held| (rank(top(held)), top(held)))
        }
        Contract::GeneralMisere => avoid_tricks(player),
        _ if player.declares() => avoid_tricks(player),
        _ => hunt_the_caller(player),
    }
}

fn avoid_tricks(player: &Player) -> Card {
    let Some((_, best)) = player.table.game.winning() else {
        return player.best_of_suits(|held| {
            let low = bottom(held);
            // It takes three lower cards for everyone to duck, so up to two are as good as none.
            let lower = count(player.rivals.below(low)).max(2);
            (-DECISIVE * i32::from(player.is_master(low)) - FAIR * lower - count(held), low)
        });
    };
    let following = player.choices.of_suit(suit(best));
    if following.is_empty() {
        return player.best_of_suits(|held| (FAIR * danger(player, held) + rank(top(held)), top(held)));
    }
    let is_last = player.table.game.cards_in_trick() == 3;
    following.below(best).highest().unwrap_or(if is_last { top(following) } else { bottom(following) })
}

/// How easily the others can force a suit to win: each of its cards draws about two of their low ones.
fn danger(player: &Player, held: Cards) -> i32 {
    if player.rivals.of_suit(suit(top(held))).is_empty() {
        return -DANGER_SCALE;
    }
    let gaps = held.zip(0..).map(|(card, round)| count(player.rivals.below(card)) - 2 * round);
    DANGER_SCALE * gaps.max().unwrap_or_default() / count(held)
}

/// What a defender knows of the caller.
struct Caller {
    seat: usize,
    face_up: Option<Cards>,
}

impl Caller {
    fn new(player: &Player) -> Caller {
        let game = &player.table.game;
        let seat = game.is_declarer.iter().position(|&declares| declares).expect("somebody has called");
        let is_open = game.contract == Contract::OpenMisere && game.tricks_won != [0; 4];
        Caller { seat, face_up: is_open.then_some(game.hands[seat]) }
    }

    fn shown(&self, suit: Suit) -> Cards {
        self.face_up.unwrap_or_default().of_suit(suit)
    }

    fn may_follow(&self, player: &Player, suit: Suit) -> bool {
        if self.face_up.is_some() { !self.shown(suit).is_empty() } else { player.may_hold(self.seat, suit) }
    }

    /// How many low cards the defenders have to spare under the face-up cards of a suit, in the best round.
    fn weakness(&self, player: &Player, suit: Suit) -> i32 {
        let unplayed = player.table.unplayed();
        let spare = |(card, round): (Card, i32)| count(unplayed.below(card)) - 3 * round;
        self.shown(suit).zip(0..).map(spare).max().unwrap_or_default()
    }
}

fn hunt_the_caller(player: &Player) -> Card {
    let caller = Caller::new(player);
    let Some((winner, best)) = player.table.game.winning() else {
        return player.best_of_suits(|held| lead(player, &caller, held));
    };
    let following = player.choices.of_suit(suit(best));
    if following.is_empty() {
        return player.best_of_suits(|held| discard(player, &caller, held));
    }
    // It stays under the caller while he can be caught, and otherwise gets rid of a high card.
    let duck = |card| following.below(card).highest();
    let low_card = if place(winner) == caller.seat {
        duck(best)
    } else if player.still_to_play().all(|seat| seat != caller.seat) || !caller.may_follow(player, suit(best))
    {
        None
    } else if let Some(callers_lowest) = caller.shown(suit(best)).lowest() {
        duck(callers_lowest).filter(|_| best < callers_lowest)
    } else {
        duck(best).or(following.lowest())
    };
    low_card.unwrap_or(top(following))
}

/// A low card in a suit that the caller must follow, so that he gets no discard.
fn lead(player: &Player, caller: &Caller, held: Cards) -> (i32, Card) {
    let low = bottom(held);
    let lower = count(player.rivals.below(low));
    if !caller.may_follow(player, suit(low)) {
        return (-DECISIVE - lower, low);
    }
    match caller.shown(suit(low)).lowest() {
        Some(callers_lowest) => {
            (caller.weakness(player, suit(low)), held.below(callers_lowest).highest().unwrap_or(top(held)))
        }
        None => (-FAIR * lower - count(held), low),
    }
}

/// Throws a card that might have had to win a trick over the caller's.
fn discard(player: &Player, caller: &Caller, held: Cards) -> (i32, Card) {
    let high = top(held);
    let matters = i32::from(caller.may_follow(player, suit(high)));
    (DECISIVE * matters + STRONG * caller.weakness(player, suit(high)) + danger(player, held), high)
}
