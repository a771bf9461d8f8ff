// A decision says only what is new. This keeps each game's past, so that the strategy sees the whole game.

package main

import (
	"slices"

	pb "bot/gen/soloarena/v1"
)

// View has every field of a Decision, and the whole game so far.
type View struct {
	*pb.Decision
	TurnUp pb.Card
	Calls  []Spoken
	Plays  []Played

	Seconds float64 // the CPU time that this decision may use
	Rules   *pb.HouseRules

	// A strategy may set these, and they are stored with the decision.
	Note    string
	Metrics map[string]float64
}

type Spoken struct {
	Seat pb.Seat
	Call pb.Call
}

type Played struct {
	Seat pb.Seat
	Card pb.Card
}

type Trick struct {
	Leader pb.Seat
	Cards  []pb.Card
	Winner pb.Seat
}

// Memory holds the games in progress, by their ids, and what the referee has said of them all.
type Memory struct {
	Games   map[uint32]*View
	Seconds float64
	Rules   *pb.HouseRules
}

// NewMemory has the arena's defaults, which serve in a unit test.
func NewMemory() *Memory {
	rules := &pb.HouseRules{Unit: 6, SoloStake: 6, AllPass: pb.AllPass_ALL_PASS_REDEAL, Dealing: pb.Dealing_DEALING_THREES}
	return &Memory{Games: map[uint32]*View{}, Seconds: 0.1, Rules: rules}
}

func (memory *Memory) View(decision *pb.Decision) *View {
	view := memory.Games[decision.GameId]
	for _, event := range decision.Events {
		switch action := event.Action.(type) {
		case *pb.Event_Dealt:
			view = &View{TurnUp: action.Dealt.TurnUp}
			memory.Games[decision.GameId] = view
		case *pb.Event_Call:
			view.Calls = append(view.Calls, Spoken{event.Seat, action.Call})
		case *pb.Event_Card:
			view.Plays = append(view.Plays, Played{event.Seat, action.Card})
		}
	}
	view.Decision = decision
	view.Seconds, view.Rules = memory.Seconds, memory.Rules
	view.Note, view.Metrics = "", map[string]float64{}
	return view
}

// Tricks gives the complete tricks.
func (view *View) Tricks() (tricks []Trick) {
	for start := 0; start+4 <= len(view.Plays); start += 4 {
		plays := view.Plays[start : start+4]
		cards := []pb.Card{plays[0].Card, plays[1].Card, plays[2].Card, plays[3].Card}
		tricks = append(tricks, Trick{plays[0].Seat, cards, view.best(plays).Seat})
	}
	return tricks
}

// Winning gives the play that holds the trick in progress. Someone must have led.
func (view *View) Winning() Played {
	return view.best(view.Plays[len(view.Plays)-len(view.Trick):])
}

// IsVoid says whether a seat has failed to follow a suit, and so has none of it.
func (view *View) IsVoid(seat pb.Seat, of pb.Suit) bool {
	for index, play := range view.Plays {
		if play.Seat == seat && suit(view.Plays[index-index%4].Card) == of && suit(play.Card) != of {
			return true
		}
	}
	return false
}

// Outstanding gives the cards that the other three still hold between them.
func (view *View) Outstanding() (cards []pb.Card) {
	for card := pb.Card_CARD_S2; card <= pb.Card_CARD_CA; card++ {
		isPlayed := slices.ContainsFunc(view.Plays, func(play Played) bool { return play.Card == card })
		if rank(card) >= 2 && rank(card) <= 14 && !isPlayed && !slices.Contains(view.Hand, card) {
			cards = append(cards, card)
		}
	}
	return cards
}

// Allies gives the other seats on this one's side.
func (view *View) Allies() (seats []pb.Seat) {
	isDeclaring := slices.Contains(view.Declarers, view.Seat)
	for seat := pb.Seat_SEAT_NORTH; seat <= pb.Seat_SEAT_WEST && len(view.Declarers) > 0; seat++ {
		if seat != view.Seat && slices.Contains(view.Declarers, seat) == isDeclaring {
			seats = append(seats, seat)
		}
	}
	return seats
}

func (view *View) best(plays []Played) Played {
	best := plays[0]
	for _, play := range plays {
		if beats(play.Card, best.Card, view.Trumps) {
			best = play
		}
	}
	return best
}

func beats(card, best pb.Card, trumps pb.Suit) bool {
	if suit(card) == suit(best) {
		return rank(card) > rank(best)
	}
	return suit(card) == trumps
}

func suit(card pb.Card) pb.Suit { return pb.Suit(card / 16) }

func rank(card pb.Card) int { return int(card % 16) }
