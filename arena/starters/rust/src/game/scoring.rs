//! Who pays whom.

use super::Game;
use crate::pb::{AllPass, Contract, HouseRules};

pub fn score(game: &Game, seat: usize) -> i32 {
    match game.contract {
        Contract::PassedOut => 0,
        Contract::GeneralMisere => score_when_all_passed(game, seat),
        contract => {
            let declarers = (0..4).filter(|&other| game.is_declarer[other]);
            let tricks = declarers.map(|declarer| i32::from(game.tricks_won[declarer])).sum();
            let paid = paid_by_a_defender(contract, tricks, &game.rules);
            if !game.is_declarer[seat] {
                -paid
            } else if contract == Contract::PropAndCop {
                paid
            } else {
                3 * paid
            }
        }
    }
}

/// Negative if the contract has failed.
fn paid_by_a_defender(contract: Contract, tricks: i32, rules: &HouseRules) -> i32 {
    let unit = rules.unit as i32;
    let all_or_nothing = |is_made: bool, stake: i32| if is_made { stake } else { -stake };
    let by_the_trick = |needed: i32, stake: i32| {
        if tricks >= needed {
            stake + (tricks - needed) * rules.overtrick as i32
        } else {
            -stake - (needed - tricks) * rules.undertrick as i32
        }
    };
    match contract {
        Contract::PropAndCop => by_the_trick(8, unit),
        Contract::Solo => by_the_trick(5, rules.solo_stake as i32),
        Contract::Misere => all_or_nothing(tricks == 0, 2 * unit),
        Contract::Abundance | Contract::RoyalAbundance => by_the_trick(9, 3 * unit),
        Contract::OpenMisere => all_or_nothing(tricks == 0, 4 * unit),
        _ => all_or_nothing(tricks == 13, 6 * unit),
    }
}

/// Each loser pays a unit to each seat that is not a loser.
fn score_when_all_passed(game: &Game, seat: usize) -> i32 {
    let is_loser = |seat: usize| match game.rules.all_pass() {
        AllPass::LastTrick => seat == game.best_seat,
        _ => game.tricks_won.iter().all(|&tricks| tricks <= game.tricks_won[seat]),
    };
    let losers = (0..4).filter(|&other| is_loser(other)).count() as i32;
    let units = if is_loser(seat) { losers - 4 } else { losers };
    units * game.rules.unit as i32
}
