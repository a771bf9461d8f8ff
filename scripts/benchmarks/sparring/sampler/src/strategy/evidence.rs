//! What the seats have said and played, and how likely they were to do so with a given hand.

use super::calls;
use super::player::{Player, Style};
use super::table::Table;
use crate::game::{Cards, Move, Phase, place};
use crate::pb::{Call, Card, Suit};
use crate::view::{View, suit};

/// Players value hands differently. With each so many tricks, the odds of a call grow about threefold.
const TRICKS_OF_DOUBT: f64 = 0.45;
/// A seat is expected to stray from the maxims as if it had done so once in this many cards already.
const CARDS_OF_TRUST: f64 = 8.0;
/// How likely a card is, beside the maxims' own, if it is an equal or the right card of another suit.
const NEAR_MISS: f64 = 0.15;
/// How many players are expected to be greedy, before they have played a card.
const GREEDY_SHARE: f64 = 0.2;

/// A call that a seat made, or that it could have made and did not.
struct CallClue {
    call: Call,
    was_made: bool,
}

struct CardClue {
    before: Table,
    card: Card,
}

/// How likely a seat was to do all that it did, shared out between the two styles. It is never quite zero.
#[derive(Clone, Copy)]
pub struct Likelihood {
    pub total: f64,
    pub greedy: f64,
}

#[derive(Default)]
pub struct Evidence {
    calls: Vec<CallClue>,
    cards: Vec<CardClue>,
    played: Cards,
    turned_up: Suit,
    /// The trumps, if this seat chose them.
    named: Option<Suit>,
}

/// Goes through the game again, with any `hands` that fit the view. It gives the position that this leads to,
/// and the evidence about each seat.
pub fn gather(view: &View, mut hands: [Cards; 4]) -> (Table, [Evidence; 4]) {
    let mut seats = [(); 4].map(|_| Evidence { turned_up: suit(view.turn_up()), ..Default::default() });
    for &(seat, card) in &view.plays {
        hands[place(seat)].insert(card);
        seats[place(seat)].played.insert(card);
    }
    let mut table = Table::new(view, hands);
    for &(seat, call) in &view.calls {
        seats[place(seat)].hear(call, &table);
        table.play(Move::Call(call));
    }
    if table.game.phase == Phase::Trumps && view.trumps() != Suit::Unspecified {
        seats[place(table.game.turn())].named = Some(view.trumps());
        table.play(Move::Trumps(view.trumps()));
    }
    for &(seat, card) in &view.plays {
        seats[place(seat)].cards.push(CardClue { before: table, card });
        table.play(Move::Card(card));
    }
    (table, seats)
}

impl Evidence {
    /// Supposes that the seat now holds `hand`.
    pub fn likelihood(&self, hand: Cards) -> Likelihood {
        let dealt = hand.with(self.played);
        let of_calls = self.likelihood_of_calls(dealt);
        let sound = of_calls * (1.0 - GREEDY_SHARE) * self.likelihood_of_cards(dealt, Style::Sound);
        let greedy = of_calls * self.greedy_share() * self.likelihood_of_cards(dealt, Style::Greedy);
        Likelihood { total: sound + greedy, greedy }
    }

    /// A seat that calls a misère is taken to know how to play one.
    fn greedy_share(&self) -> f64 {
        let is_misere = |clue: &CallClue| matches!(clue.call, Call::Misere | Call::OpenMisere);
        if self.calls.iter().any(is_misere) { 0.0 } else { GREEDY_SHARE }
    }

    fn hear(&mut self, call: Call, before: &Table) {
        if call != Call::Pass {
            // A player who has changed his mind was close to the call all along.
            self.calls.retain(|clue| clue.call != call);
            self.calls.push(CallClue { call, was_made: true });
        }
        let declined: &[Call] = match call {
            Call::Pass => &[Call::Propose, Call::Accept, Call::Solo],
            Call::Propose | Call::Accept => &[Call::Solo],
            _ => &[],
        };
        if let Some(&call) = declined.iter().find(|&&call| calls::is_legal(&before.game, call)) {
            self.calls.push(CallClue { call, was_made: false });
        }
    }

    fn likelihood_of_calls(&self, dealt: Cards) -> f64 {
        let chance = |clue: &CallClue| {
            // Once its trumps are named, an abundance is judged as the royal one in that suit would be.
            let (call, trumps) = match (clue.call, self.named) {
                (Call::Abundance, Some(named)) => (Call::RoyalAbundance, named),
                (Call::DeclaredAbundance, Some(named)) => (Call::RoyalDeclaredAbundance, named),
                (call, _) => (call, self.turned_up),
            };
            let surplus = f64::from(calls::surplus(call, dealt, trumps));
            let support = if clue.was_made { surplus } else { -surplus };
            1.0 / (1.0 + (-support / TRICKS_OF_DOUBT).exp())
        };
        self.calls.iter().map(chance).product()
    }

    /// A seat either follows the maxims or strays to any legal card. The more often it has strayed, the less
    /// another odd card counts against a hand, so a player with other habits does not mislead the search.
    fn likelihood_of_cards(&self, mut hand: Cards, style: Style) -> f64 {
        let (mut likelihood, mut strays, mut choices_made) = (1.0, 1.0, CARDS_OF_TRUST);
        for clue in &self.cards {
            let player = Player::new(&clue.before, hand);
            let choices = player.choices.len();
            if choices > 1 {
                let (fit, straying) = (fit(player, style, clue.card), strays / choices_made);
                likelihood *= (1.0 - straying) * fit + straying / choices as f64;
                strays += 1.0 - fit;
                choices_made += 1.0;
            }
            hand.remove(clue.card);
        }
        likelihood
    }
}

/// How well a card agrees with the maxims, from 0 to 1.
fn fit(player: Player, style: Style, card: Card) -> f64 {
    let mut usual = player.choose(style);
    if usual == card {
        return 1.0;
    }
    if suit(usual) != suit(card) {
        usual = Player { choices: player.choices.of_suit(suit(card)), ..player }.choose(style);
    }
    if player.rivals.above(usual) == player.rivals.above(card) { NEAR_MISS } else { 0.0 }
}
