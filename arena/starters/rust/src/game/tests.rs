//! Holds the game to the arena's own rules. After a change to it, run:
//!     arena export --test-games --out test-games.jsonl && cargo test --release -- --include-ignored

use serde_json::Value;

use super::*;
use crate::pb::{Dealt, Decision, Event, Hand, event::Action};
use crate::view::{Memory, View};

#[test]
fn a_set_finds_its_high_and_low_cards() {
    let cards = Cards::from_iter([Card::Sa, Card::H2, Card::H9, Card::Ha, Card::D2, Card::Ca]);
    let hearts = cards.of_suit(Suit::Hearts);
    assert_eq!((hearts.lowest(), hearts.highest()), (Some(Card::H2), Some(Card::Ha)));
    assert_eq!((Cards::default().lowest(), Cards::default().highest()), (None, None));
    assert!(cards.above(Card::H9).eq([Card::Ha]));
    assert!(cards.below(Card::Ht).eq([Card::H2, Card::H9]));
    assert!(cards.above(Card::Ca).is_empty() && cards.below(Card::H2).is_empty());
    assert!(cards.without(hearts).eq([Card::Sa, Card::D2, Card::Ca]));
    assert_eq!(cards.without(hearts).with(hearts), cards);
}

#[test]
fn a_game_shows_the_trick_in_progress() {
    let hands = [[Card::S5, Card::C2], [Card::Sk, Card::C3], [Card::H2, Card::C4], [Card::Sa, Card::H9]];
    let mut game = Game::new(hands.map(Cards::from_iter), Seat::West, Card::H9, HouseRules::default());
    for call in [Call::Solo, Call::Pass, Call::Pass, Call::Pass] {
        game.play(Move::Call(call));
    }
    let trick = |game: &Game| (game.cards_in_trick(), game.suit_led(), game.winning());
    assert_eq!(trick(&game), (0, None, None));
    game.play(Move::Card(Card::S5));
    game.play(Move::Card(Card::Sk));
    assert_eq!(trick(&game), (2, Some(Suit::Spades), Some((Seat::East, Card::Sk))));
    game.play(Move::Card(Card::H2));
    assert_eq!(trick(&game), (3, Some(Suit::Spades), Some((Seat::South, Card::H2))));
    game.play(Move::Card(Card::Sa));
    assert_eq!(trick(&game), (0, None, None));
}

#[test]
#[ignore = "it needs test-games.jsonl"]
fn it_has_the_legal_moves_and_the_scores_of_the_test_games() {
    for record in test_games() {
        let mut game = beginning(&record);
        for step in list(&record["steps"]) {
            let legal: Vec<Move> = list(&step["legal"]).map(to_move).collect();
            assert_eq!(game.turn(), to_seat(&step["seat"]), "board {}", record["board"]);
            assert_eq!(game.legal_moves().collect::<Vec<_>>(), legal, "board {}", record["board"]);
            game.play(to_move(&step["move"]));
        }
        let scores = SEAT_NAMES.map(|name| record["scores"][name].as_i64().unwrap() as i32);
        assert_eq!(SEATS.map(|seat| game.score(seat)), scores, "board {}", record["board"]);
    }
}

#[test]
#[ignore = "it needs test-games.jsonl"]
fn an_imagined_game_fits_the_view() {
    let mut random = Random::new(1);
    for record in test_games() {
        let mut game = beginning(&record);
        let mut past = Vec::new();
        for step in list(&record["steps"]) {
            let mut memory = Memory::default();
            let view = view_of(&mut memory, &record, &game, &past);
            let imagined = Imagination::new(view).game(&mut random);
            assert_eq!((imagined.turn(), imagined.tricks_won), (game.turn(), game.tricks_won));
            assert!(imagined.legal_moves().eq(game.legal_moves()));
            assert_eq!(imagined.hands.map(Cards::len), game.hands.map(Cards::len));
            assert_eq!(all_cards(&imagined), all_cards(&game));
            for (seat, hand) in SEATS.into_iter().zip(imagined.hands) {
                assert!(hand.into_iter().all(|card| !view.is_void(seat, suit(card))));
                assert!(!hand.contains(view.turn_up()) || seat == view.dealer());
                if seat == view.seat() || view.shown.iter().any(|shown| shown.seat() == seat) {
                    assert_eq!(hand, game.hands[place(seat)]);
                }
            }
            past.push((game.turn(), to_move(&step["move"])));
            game.play(to_move(&step["move"]));
        }
    }
}

#[test]
#[ignore = "it needs test-games.jsonl"]
fn every_deal_that_fits_is_as_likely_as_any_other() {
    const DRAWS: usize = 100_000;
    let mut random = Random::new(1);
    for record in test_games().iter().filter(|record| list(&record["plays"]).count() == 52).take(20) {
        let mut game = beginning(record);
        let mut past = Vec::new();
        for step in list(&record["steps"]).take(list(&record["steps"]).count() - 8) {
            past.push((game.turn(), to_move(&step["move"])));
            game.play(to_move(&step["move"]));
        }
        let imagination = Imagination::new(view_of(&mut Memory::default(), record, &game, &past));
        let mut counts = std::collections::HashMap::new();
        for _ in 0..DRAWS {
            *counts.entry(imagination.game(&mut random).hands).or_insert(0.0) += 1.0;
        }
        let expected = DRAWS as f64 / counts.len() as f64;
        assert!(counts.contains_key(&game.hands));
        assert!(counts.values().all(|count: &f64| (count - expected).abs() < 5.0 * expected.sqrt()));
    }
}

/// What the referee would tell the seat whose turn it is.
fn view_of<'a>(memory: &'a mut Memory, record: &Value, game: &Game, past: &[(Seat, Move)]) -> &'a View {
    let event = |seat: Seat, action| Event { seat: seat.into(), action: Some(action) };
    let dealer = to_seat(&record["dealer"]);
    let dealt = Dealt { turn_up: game.turn_up.into(), ..Default::default() };
    let mut events = vec![event(dealer, Action::Dealt(dealt))];
    for &(seat, made) in past {
        events.push(match made {
            Move::Call(call) => event(seat, Action::Call(call.into())),
            Move::Trumps(trumps) => event(seat, Action::Trumps(trumps.into())),
            Move::Card(card) => event(seat, Action::Card(card.into())),
        });
    }
    let cards_of = |seat: usize| game.hands[seat].map(i32::from).collect();
    let mut shown = Vec::new();
    if game.contract == Contract::OpenMisere && game.tricks_won != [0; 4] && game.turn != game.caller() {
        shown.push(Hand { seat: SEATS[game.caller()].into(), cards: cards_of(game.caller()) });
    }
    memory.rules = game.rules;
    memory.view(Decision {
        seat: game.turn().into(),
        dealer: dealer.into(),
        hand: cards_of(game.turn),
        trumps: game.trumps.into(),
        shown,
        events,
        ..Default::default()
    })
}

fn all_cards(game: &Game) -> Cards {
    game.hands.into_iter().flatten().collect()
}

const SEAT_NAMES: [&str; 4] = ["N", "E", "S", "W"];
const SUIT_NAMES: [&str; 4] = ["S", "H", "D", "C"];

fn test_games() -> Vec<Value> {
    let lines = std::fs::read_to_string("test-games.jsonl").expect("see the top of this file");
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn beginning(record: &Value) -> Game {
    let given = &record["rules"];
    let pence = |key: &str| given[key].as_u64().unwrap() as u32;
    let rules = HouseRules {
        unit: pence("unit"),
        solo_stake: pence("solo_stake"),
        overtrick: pence("overtrick"),
        undertrick: pence("undertrick"),
        all_pass: AllPass::from_str_name(&full_name("ALL_PASS", &given["all_pass"])).unwrap().into(),
        ..Default::default()
    };
    let hands = SEAT_NAMES.map(|name| list(&record["hands"][name]).map(to_card).collect());
    Game::new(hands, to_seat(&record["dealer"]), to_card(&record["turn_up"]), rules)
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

/// A name as the protocol spells it.
fn full_name(kind: &str, name: &Value) -> String {
    format!("{kind}_{}", name.as_str().unwrap().to_uppercase())
}

fn to_seat(name: &Value) -> Seat {
    SEATS[SEAT_NAMES.iter().position(|seat| name == seat).unwrap()]
}

fn to_card(name: &Value) -> Card {
    Card::from_str_name(&full_name("CARD", name)).unwrap()
}

fn to_move(name: &Value) -> Move {
    if let Some(call) = Call::from_str_name(&full_name("CALL", name)) {
        return Move::Call(call);
    }
    match SUIT_NAMES.iter().position(|suit| name == suit) {
        Some(index) => Move::Trumps(SUITS[index]),
        None => Move::Card(to_card(name)),
    }
}
