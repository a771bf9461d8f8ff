//! A decision says only what is new. This keeps each game's past, so that the strategy sees the whole game.
#![allow(dead_code)] // the starter's strategy uses only some of it

use std::{cell::RefCell, collections::HashMap, ops::Deref};

use crate::pb::{AllPass, Answer, Call, Card, Dealing, Decision, HouseRules, Seat, Suit, event::Action};

/// Has every field of a `Decision`, and the whole game so far.
#[derive(Default)]
pub struct View {
    decision: Decision,
    turn_up: Card,
    pub calls: Vec<(Seat, Call)>,
    pub plays: Vec<(Seat, Card)>,
    /// The CPU time that this decision may use.
    pub seconds: f64,
    pub rules: HouseRules,
    reply: RefCell<Answer>,
}

pub struct Trick {
    pub leader: Seat,
    pub cards: Vec<Card>,
    pub winner: Seat,
}

impl Deref for View {
    type Target = Decision;

    fn deref(&self) -> &Decision {
        &self.decision
    }
}

impl View {
    pub fn turn_up(&self) -> Card {
        self.turn_up
    }

    /// Stores a remark with this decision.
    pub fn set_note(&self, text: impl Into<String>) {
        self.reply.borrow_mut().note = text.into();
    }

    /// Stores a named number with this decision.
    pub fn set_metric(&self, name: &str, value: f64) {
        self.reply.borrow_mut().metrics.insert(name.into(), value);
    }

    /// An answer that has the note and the metrics, and no choice yet.
    pub fn take_reply(&self) -> Answer {
        self.reply.take()
    }

    /// The complete tricks.
    pub fn tricks(&self) -> Vec<Trick> {
        let trick = |plays: &[(Seat, Card)]| Trick {
            leader: plays[0].0,
            cards: plays.iter().map(|play| play.1).collect(),
            winner: self.best(plays).expect("a trick has cards").0,
        };
        self.plays.chunks_exact(4).map(trick).collect()
    }

    /// The seat and the card that hold the trick in progress.
    pub fn winning(&self) -> Option<(Seat, Card)> {
        self.best(self.plays.chunks_exact(4).remainder())
    }

    /// Whether a seat has failed to follow a suit, and so has none of it.
    pub fn is_void(&self, seat: Seat, of: Suit) -> bool {
        let mut led = self.plays.chunks(4).filter(|plays| suit(plays[0].1) == of).flatten();
        led.any(|&(player, card)| player == seat && suit(card) != of)
    }

    /// The cards that the other three still hold between them.
    pub fn outstanding(&self) -> Vec<Card> {
        let pack = (Card::S2 as i32..=Card::Ca as i32).filter_map(|number| Card::try_from(number).ok());
        let is_played = |card| self.plays.iter().any(|play| play.1 == card);
        pack.filter(|&card| !is_played(card) && !self.hand().any(|held| held == card))
            .collect()
    }

    /// The other seats on this one's side.
    pub fn allies(&self) -> Vec<Seat> {
        let declares = |seat: Seat| self.declarers().any(|declarer| declarer == seat);
        let is_ally = |&seat: &Seat| seat != self.seat() && declares(seat) == declares(self.seat());
        let seats = [Seat::North, Seat::East, Seat::South, Seat::West].into_iter();
        seats.filter(|seat| !self.declarers.is_empty() && is_ally(seat)).collect()
    }

    fn best(&self, plays: &[(Seat, Card)]) -> Option<(Seat, Card)> {
        let plays = plays.iter().copied();
        plays.reduce(|best, play| if beats(play.1, best.1, self.trumps()) { play } else { best })
    }
}

/// Holds the games in progress, by their ids, and what the referee has said of them all.
pub struct Memory {
    games: HashMap<u32, View>,
    pub seconds: f64,
    pub rules: HouseRules,
}

impl Default for Memory {
    /// The arena's defaults, which serve in a unit test.
    fn default() -> Self {
        let rules = HouseRules {
            unit: 6,
            solo_stake: 6,
            all_pass: AllPass::Redeal.into(),
            dealing: Dealing::Threes.into(),
            ..Default::default()
        };
        Memory {
            games: HashMap::new(),
            seconds: 0.1,
            rules,
        }
    }
}

impl Memory {
    pub fn view(&mut self, decision: Decision) -> &View {
        let view = self.games.entry(decision.game_id).or_default();
        for event in &decision.events {
            match event.action {
                Some(Action::Dealt(ref dealt)) => {
                    *view = View::default();
                    view.turn_up = dealt.turn_up();
                }
                Some(Action::Call(call)) => view.calls.push((event.seat(), call.try_into().unwrap_or_default())),
                Some(Action::Card(card)) => view.plays.push((event.seat(), card.try_into().unwrap_or_default())),
                _ => {}
            }
        }
        view.decision = decision;
        view.seconds = self.seconds;
        view.rules = self.rules;
        view
    }

    pub fn forget(&mut self, game_id: u32) {
        self.games.remove(&game_id);
    }
}

pub fn beats(card: Card, best: Card, trumps: Suit) -> bool {
    if suit(card) == suit(best) {
        rank(card) > rank(best)
    } else {
        suit(card) == trumps
    }
}

pub fn suit(card: Card) -> Suit {
    Suit::try_from(card as i32 / 16).unwrap_or_default()
}

pub fn rank(card: Card) -> i32 {
    card as i32 % 16
}
