//! The rule-based card player that finishes imagined games. It uses only what its own seat could know.

use super::hand::Hand;
use super::table::Table;
use crate::game::SUITS;
use crate::pb::{AllPass, Card, Contract, Suit};
use crate::view::{rank, suit};

// How much a player likes each kind of lead, in a contract with trumps.
const DRAWING_TRUMPS: i32 = 60;
const GIVING_A_RUFF: i32 = 45;
const CASHING_A_WINNER: i32 = 35;
const SINGLETON: i32 = 30;
const TOP_OF_A_SEQUENCE: i32 = 25;
const FORCING_A_DECLARER: i32 = 14;
const LOW_CARD: i32 = 10;
const DEFENDERS_LAST_WINNER: i32 = 9;
const AWAY_FROM_A_KING: i32 = 3;
const INTO_A_RUFF: i32 = 0;
const IDLE_TRUMP: i32 = -10;

/// Outweighs every other reason for or against a card.
const DECISIVE: i32 = 100;

pub fn choose(table: &Table) -> Card {
    let is_leading = table.cards_in_trick == 0;
    match table.game.contract {
        Contract::GeneralMisere if table.all_pass == AllPass::LastTrick => shed_high_cards(table),
        Contract::GeneralMisere => avoid_tricks(table),
        Contract::Misere | Contract::OpenMisere if table.seat() == table.caller() => avoid_tricks(table),
        Contract::Misere | Contract::OpenMisere => hunt_the_caller(table),
        _ if is_leading => best_of_suits(table, |held| lead(table, held)),
        _ => follow(table),
    }
}

/// `rate` picks a card from one suit's cards, and says how much it likes that card.
fn best_of_suits(table: &Table, rate: impl Fn(Hand) -> (i32, Card)) -> Card {
    let mut best = (i32::MIN, Card::Unspecified);
    for suit in SUITS {
        let held = table.hand().of_suit(suit);
        if !held.is_empty() {
            best = best.max(rate(held));
        }
    }
    best.1
}

/// The cards that follow suit. A player who leads has none.
fn following(table: &Table) -> Hand {
    if table.cards_in_trick == 0 { Hand::default() } else { table.hand().of_suit(table.led) }
}

fn will_ruff(table: &Table, seat: usize, suit: Suit) -> bool {
    !table.may_hold(seat, suit) && table.may_hold(seat, table.game.trumps)
}

fn lead(table: &Table, held: Hand) -> (i32, Card) {
    let (high, low, trumps) = (held.highest(), held.lowest(), table.game.trumps);
    let rivals = table.outstanding().of_suit(suit(high));
    let higher = rivals.count_above(high);
    let is_sequence = held.len() > 1 && rivals.count_above(held.below(high).highest()) == higher;
    let natural = if higher == 0 || (is_sequence && higher <= 2) { high } else { low };
    let declares = table.game.is_declarer[table.seat()];
    let foes = || table.still_to_play().filter(|&seat| table.is_foe(seat));
    let mut allies = table.still_to_play().filter(|&seat| !table.is_foe(seat));

    if suit(high) == trumps {
        let has_partner = table.game.contract == Contract::PropAndCop;
        let is_long = held.len() * if has_partner { 4 } else { 2 } >= rivals.len();
        let wants_to_draw = declares && is_long && (higher == 0 || held.len() > 2);
        let draws = wants_to_draw && foes().any(|foe| table.may_hold(foe, trumps));
        return (if draws { DRAWING_TRUMPS } else { IDLE_TRUMP }, natural);
    }
    if foes().any(|foe| will_ruff(table, foe, suit(high))) {
        (if declares { INTO_A_RUFF } else { FORCING_A_DECLARER }, low)
    } else if higher == 0 && !is_sequence && held.len() > 1 && !declares {
        // Kept back, it may capture an honour.
        (DEFENDERS_LAST_WINNER, high)
    } else if higher == 0 {
        (CASHING_A_WINNER + rivals.len(), high)
    } else if allies.any(|ally| will_ruff(table, ally, suit(high))) {
        (GIVING_A_RUFF, low)
    } else if held.len() == 1 && !table.hand().of_suit(trumps).is_empty() {
        (SINGLETON, low)
    } else if natural != low {
        (TOP_OF_A_SEQUENCE - higher, high)
    } else if higher == 1 {
        (AWAY_FROM_A_KING + held.len(), low)
    } else {
        (LOW_CARD + held.len(), low)
    }
}

fn follow(table: &Table) -> Card {
    let (best, trumps, following) = (table.best_card, table.game.trumps, following(table));
    let winners = if !following.is_empty() {
        following.above(best)
    } else if suit(best) == trumps {
        table.hand().above(best)
    } else {
        table.hand().of_suit(trumps)
    };
    let is_ours = !table.is_foe(table.best_seat);
    let is_safe = is_ours && will_stand(table, best);
    if !winners.is_empty() && !is_safe {
        if let Some(card) = winners.cards().find(|&card| will_stand(table, card)) {
            return card;
        }
        if following.is_empty() {
            return winners.lowest();
        }
        // Third hand plays high, unless that card is no better than the ally's or is going to be ruffed.
        let rivals = table.outstanding();
        let is_better = !is_ours || rivals.count_above(winners.highest()) < rivals.count_above(best);
        if table.cards_in_trick == 2 && is_better {
            let is_ruffed = table.still_to_play().any(|seat| will_ruff(table, seat, table.led));
            return if is_ruffed { winners.lowest() } else { winners.highest() };
        }
    }
    if following.is_empty() { best_of_suits(table, |held| discard(table, held)) } else { following.lowest() }
}

/// Whether the foes who are still to play are unlikely to beat a card.
fn will_stand(table: &Table, card: Card) -> bool {
    let is_top = table.outstanding().above(card).is_empty();
    table.still_to_play().filter(|&seat| table.is_foe(seat)).all(|foe| {
        if table.may_hold(foe, table.led) {
            is_top || suit(card) != table.led
        } else {
            !table.may_hold(foe, table.game.trumps) || (is_top && suit(card) == table.game.trumps)
        }
    })
}

/// Keeps trumps, winners and the guards of honours, and otherwise shortens a short suit.
fn discard(table: &Table, held: Hand) -> (i32, Card) {
    let low = held.lowest();
    let higher = table.outstanding().count_above(held.highest());
    let cost = if suit(low) == table.game.trumps {
        DECISIVE
    } else if table.outstanding().above(low).is_empty() {
        DECISIVE / 2
    } else if higher <= 2 && held.len() == higher + 1 {
        DECISIVE / 4
    } else {
        2 * held.len()
    };
    (-cost - rank(low), low)
}

fn shed_high_cards(table: &Table) -> Card {
    let following = following(table);
    if !following.is_empty() {
        return following.highest();
    }
    best_of_suits(table, |held| (rank(held.highest()), held.highest()))
}

fn avoid_tricks(table: &Table) -> Card {
    let (following, rivals) = (following(table), table.outstanding());
    if table.cards_in_trick == 0 {
        return best_of_suits(table, |held| {
            let low = held.lowest();
            let must_win = rivals.above(low).is_empty();
            (-DECISIVE * i32::from(must_win) - 4 * rivals.below(low).len().max(2) - held.len(), low)
        });
    }
    if following.is_empty() {
        return best_of_suits(table, |held| (danger(held, rivals), held.highest()));
    }
    duck(table, following)
}

/// How easily the others can force a suit to win: each of its cards draws about two of their low ones.
fn danger(held: Hand, rivals: Hand) -> i32 {
    let gaps = held.cards().zip(0..).map(|(card, place)| rivals.below(card).len() - 2 * place);
    12 * gaps.max().unwrap_or_default() / (held.len() + 1)
}

fn duck(table: &Table, following: Hand) -> Card {
    let losers = following.below(table.best_card);
    if !losers.is_empty() {
        losers.highest()
    } else if table.cards_in_trick == 3 {
        following.highest()
    } else {
        following.lowest()
    }
}

fn hunt_the_caller(table: &Table) -> Card {
    let (caller, following) = (table.caller(), following(table));
    if table.cards_in_trick == 0 {
        return best_of_suits(table, |held| lead_at_the_caller(table, held));
    }
    if following.is_empty() {
        return best_of_suits(table, |held| (rank(held.highest()) - 2 * held.len(), held.highest()));
    }
    let caller_is_to_play = table.still_to_play().any(|seat| seat == caller);
    let may_be_caught = if caller_is_to_play {
        table.may_hold(caller, table.led)
    } else {
        table.best_seat == caller && !following.below(table.best_card).is_empty()
    };
    if may_be_caught { duck(table, following) } else { following.highest() }
}

fn lead_at_the_caller(table: &Table, held: Hand) -> (i32, Card) {
    let low = held.lowest();
    let is_open = table.game.contract == Contract::OpenMisere && table.hand().len() < 13;
    let callers = if is_open { table.callers_hand() } else { table.outstanding() }.of_suit(suit(low));
    if callers.is_empty() || table.has_shown_void(table.caller(), suit(low)) {
        return (-DECISIVE, low);
    }
    (-3 * callers.below(low).len() - held.len(), low)
}
