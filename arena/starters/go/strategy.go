// The whole strategy. A View has the fields of a Decision in proto/soloarena/v1/arena.proto,
// and view.go adds the whole game so far, Seconds, Rules, Note and Metrics.

package main

import (
	"fmt"
	"slices"

	pb "bot/gen/soloarena/v1"
)

const king = 13

// The arena gives the [params] of bot.toml. The value here serves when you start the bot yourself.
var params = struct {
	SoloTricks float64 `json:"solo_tricks"`
}{SoloTricks: 6}

// A call, and the tricks that it needs.
type ambition struct {
	call   pb.Call
	needed float64
}

// chooseCall counts aces, kings and long trumps, and calls what they are worth.
func chooseCall(view *View) pb.Call {
	tricks := max(0, length(view, suit(view.TurnUp))-3)
	for _, card := range view.Hand {
		if rank(card) >= king {
			tricks++
		}
	}
	ambitions := []ambition{{pb.Call_CALL_SOLO, params.SoloTricks}, {pb.Call_CALL_ACCEPT, 3}, {pb.Call_CALL_PROPOSE, 4}}
	for _, ambition := range ambitions {
		if float64(tricks) >= ambition.needed && slices.Contains(view.LegalCalls, ambition.call) {
			view.Note = fmt.Sprintf("expects %d tricks", tricks)
			view.Metrics["tricks"] = float64(tricks)
			return ambition.call
		}
	}
	return pb.Call_CALL_PASS
}

// chooseTrumps names the longest suit, after an abundance.
func chooseTrumps(view *View) pb.Suit {
	return slices.MaxFunc(view.LegalTrumps, func(a, b pb.Suit) int { return length(view, a) - length(view, b) })
}

// chooseCard wins the trick as cheaply as it can, unless an ally has it or nobody wants it.
func chooseCard(view *View) pb.Card {
	cost := func(card pb.Card) int {
		if suit(card) == view.Trumps {
			return rank(card) + 16
		}
		return rank(card)
	}
	cards := slices.Clone(view.LegalCards)
	slices.SortStableFunc(cards, func(a, b pb.Card) int { return cost(a) - cost(b) })
	if view.Trumps == pb.Suit_SUIT_UNSPECIFIED { // a misère
		return cards[0]
	}
	if len(view.Trick) == 0 {
		return slices.MaxFunc(cards, func(a, b pb.Card) int { return rank(a) - rank(b) })
	}
	best := view.Winning()
	isAlly := slices.Contains(view.Allies(), best.Seat)
	for _, card := range cards {
		if !isAlly && beats(card, best.Card, view.Trumps) {
			return card
		}
	}
	return cards[0]
}

func length(view *View, of pb.Suit) (cards int) {
	for _, card := range view.Hand {
		if suit(card) == of {
			cards++
		}
	}
	return cards
}
