//! Who calls next, and what they may call.

use super::Moves;
use crate::pb::Call;

/// A proposal that has gone round without a partner gets two more chances.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    GoingRound,
    EldestMayAccept,
    ProposerMayAmend,
}

#[derive(Clone, Copy, Debug)]
pub struct Auction {
    pub eldest: usize,
    pub best_call: Call,
    pub holds_best_call: [bool; 4],
    has_passed: [bool; 4],
    stage: Stage,
}

impl Auction {
    pub fn new(eldest: usize) -> Auction {
        Auction {
            eldest,
            best_call: Call::Pass,
            holds_best_call: [false; 4],
            has_passed: [false; 4],
            stage: Stage::GoingRound,
        }
    }

    pub fn legal_calls(&self) -> Moves {
        Moves::calls_where(|call| match call {
            Call::Pass => true,
            Call::Propose => self.best_call == Call::Pass,
            Call::Accept => self.best_call == Call::Propose && self.stage != Stage::ProposerMayAmend,
            _ => call > self.best_call && self.stage != Stage::EldestMayAccept,
        })
    }

    /// Returns the seat that calls next, or `None` if the auction is over.
    pub fn call(&mut self, seat: usize, call: Call) -> Option<usize> {
        if call == Call::Pass {
            self.has_passed[seat] = true;
        } else {
            if call != Call::Accept {
                self.holds_best_call = [false; 4];
            }
            self.holds_best_call[seat] = true;
            self.best_call = call;
        }
        if self.stage == Stage::GoingRound {
            for next in (1..4).map(|step| (seat + step) % 4) {
                if !self.has_passed[next] && !self.holds_best_call[next] {
                    return Some(next);
                }
            }
        }
        if self.best_call == Call::Propose { self.next_chance() } else { None }
    }

    fn next_chance(&mut self) -> Option<usize> {
        if self.stage == Stage::GoingRound && !self.holds_best_call[self.eldest] {
            self.stage = Stage::EldestMayAccept;
            return Some(self.eldest);
        }
        if self.stage != Stage::ProposerMayAmend {
            self.stage = Stage::ProposerMayAmend;
            return self.holds_best_call.iter().position(|&holds| holds);
        }
        self.best_call = Call::Pass;
        self.holds_best_call = [false; 4];
        None
    }
}
