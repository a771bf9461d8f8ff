//! Deals the hidden cards in ways that fit what one seat knows, each as likely as any other.
//!
//! The ways to share out each suit are counted first, so no deal is thrown away however many voids are known.
//! It draws no conclusion from the calls, or from how well the others have played.

use std::{array, collections::HashMap};

use super::{Cards, Game, Move, Random, SEATS, SUITS, place};
use crate::pb::Suit;
use crate::view::View;

/// A number of cards for each seat.
type Counts = [usize; 4];

/// Make one for a decision, and then ask it for as many games as you like.
pub struct Imagination {
    /// The view's position, without the hidden cards.
    known: Game,
    hidden: HiddenCards,
}

impl Imagination {
    pub fn new(view: &View) -> Imagination {
        let mut dealt = known_cards(view);
        let hidden = HiddenCards::new(view, dealt);
        // Every deal that fits leads to the same position, so the past is played only once.
        hidden.deal(&mut dealt, &mut Random::new(0));
        let mut known = replay(view, dealt);
        known.hands = known.hands.map(|hand| hand.filter(|&card| !hidden.cards.contains(card)).collect());
        Imagination { known, hidden }
    }

    /// A game in the view's position, with the hidden cards dealt at random.
    pub fn game(&self, random: &mut Random) -> Game {
        let mut game = self.known;
        self.hidden.deal(&mut game.hands, random);
        game
    }
}

/// The cards that each seat is known to have been dealt.
fn known_cards(view: &View) -> [Cards; 4] {
    let mut dealt = [Cards::default(); 4];
    dealt[place(view.seat())] = view.hand().collect();
    for hand in &view.shown {
        dealt[place(hand.seat())] = hand.cards().collect();
    }
    dealt[place(view.dealer())].insert(view.turn_up());
    for &(seat, card) in &view.plays {
        dealt[place(seat)].insert(card);
    }
    dealt
}

fn replay(view: &View, dealt: [Cards; 4]) -> Game {
    let mut game = Game::new(dealt, view.dealer(), view.turn_up(), view.rules);
    for &(_, call) in &view.calls {
        game.play(Move::Call(call));
    }
    if game.trumps == Suit::Unspecified && view.trumps() != Suit::Unspecified {
        game.play(Move::Trumps(view.trumps()));
    }
    for &(_, card) in &view.plays {
        game.play(Move::Card(card));
    }
    game
}

struct HiddenCards {
    cards: Cards,
    /// How many of them each seat holds.
    room: Counts,
    /// By suit, and then by seat.
    is_void: [[bool; 4]; 4],
    /// By suit, and then by the room that is left for that suit and the later ones.
    shares: [HashMap<Counts, Vec<Share>>; 4],
}

/// One way to share out a suit.
struct Share {
    counts: Counts,
    /// How many deals this share and those before it lead to. All of them together fit in 64 bits.
    deals_so_far: usize,
}

impl HiddenCards {
    fn new(view: &View, known: [Cards; 4]) -> HiddenCards {
        let outstanding = view.outstanding().into_iter();
        let mut hidden = HiddenCards {
            cards: outstanding.filter(|&card| !known.iter().any(|hand| hand.contains(card))).collect(),
            room: known.map(|hand| 13 - hand.len()),
            is_void: SUITS.map(|suit| SEATS.map(|seat| view.is_void(seat, suit))),
            shares: Default::default(),
        };
        let deals = hidden.count_deals(0, hidden.room);
        assert!(deals > 0, "no deal fits this view. Give one that came from a game");
        hidden
    }

    fn deal(&self, hands: &mut [Cards; 4], random: &mut Random) {
        let mut room = self.room;
        for (suit, shares_by_room) in SUITS.into_iter().zip(&self.shares) {
            let shares = &shares_by_room[&room];
            let number = random.below(total(shares));
            let share = &shares[shares.partition_point(|share| share.deals_so_far <= number)];
            let mut cards = self.cards.of_suit(suit);
            for seat in 0..4 {
                for _ in 0..share.counts[seat] {
                    let card = cards.pick(random);
                    cards.remove(card);
                    hands[seat].insert(card);
                }
                room[seat] -= share.counts[seat];
            }
        }
    }

    /// The ways to deal a suit and the later ones into so much room. It fills in `shares` as it goes.
    fn count_deals(&mut self, suit: usize, room: Counts) -> usize {
        if suit == SUITS.len() {
            return 1;
        }
        if !self.shares[suit].contains_key(&room) {
            let size = self.cards.of_suit(SUITS[suit]).len();
            let most = array::from_fn(|seat| if self.is_void[suit][seat] { 0 } else { room[seat] });
            let mut shares = Vec::new();
            let mut deals_so_far = 0;
            for counts in splits(size, most) {
                let room_left = array::from_fn(|seat| room[seat] - counts[seat]);
                deals_so_far += arrangements(counts) * self.count_deals(suit + 1, room_left);
                shares.push(Share { counts, deals_so_far });
            }
            self.shares[suit].insert(room, shares);
        }
        total(&self.shares[suit][&room])
    }
}

fn total(shares: &[Share]) -> usize {
    shares.last().map_or(0, |share| share.deals_so_far)
}

/// Every four counts that add up to `size`, with none above its `most`.
fn splits(size: usize, most: Counts) -> Vec<Counts> {
    let mut splits = Vec::new();
    for north in 0..=most[0].min(size) {
        for east in 0..=most[1].min(size - north) {
            for south in 0..=most[2].min(size - north - east) {
                let west = size - north - east - south;
                if west <= most[3] {
                    splits.push([north, east, south, west]);
                }
            }
        }
    }
    splits
}

/// The ways to give so many cards to each seat.
fn arrangements(counts: Counts) -> usize {
    let factorial = |number: usize| (1..=number).product::<usize>();
    factorial(counts.iter().sum()) / counts.map(factorial).iter().product::<usize>()
}
