// The whole strategy. proto/soloarena/v1/arena.proto describes every field of a Decision.

package main

import (
	"fmt"
	"slices"

	pb "bot/gen/soloarena/v1"
)

const king = 13

// The calls that it makes, best first, and the tricks that it wants for each.
var ambitions = []struct {
	call   pb.Call
	needed int
}{{pb.Call_CALL_SOLO, 6}, {pb.Call_CALL_ACCEPT, 3}, {pb.Call_CALL_PROPOSE, 4}}

// chooseCall counts aces, kings and long trumps, and calls what they are worth.
func chooseCall(view *pb.Decision) (call pb.Call, note string) {
	tricks := max(0, length(view, suit(view.TurnUp))-3)
	for _, card := range view.Hand {
		if rank(card) >= king {
			tricks++
		}
	}
	for _, ambition := range ambitions {
		if tricks >= ambition.needed && slices.Contains(view.LegalCalls, ambition.call) {
			return ambition.call, fmt.Sprintf("expects %d tricks", tricks)
		}
	}
	return pb.Call_CALL_PASS, ""
}

// chooseTrumps names the longest suit, after an abundance.
func chooseTrumps(view *pb.Decision) pb.Suit {
	return slices.MaxFunc(view.LegalTrumps, func(a, b pb.Suit) int { return length(view, a) - length(view, b) })
}

// chooseCard wins the trick as cheaply as it can, unless an ally has it or nobody wants it.
func chooseCard(view *pb.Decision) pb.Card {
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
	seat, best := winning(view)
	isAlly := slices.Contains(view.Declarers, seat) == slices.Contains(view.Declarers, view.Seat)
	for _, card := range cards {
		if !isAlly && beats(card, best, view.Trumps) {
			return card
		}
	}
	return cards[0]
}

// winning gives the seat and the card that hold the trick so far.
func winning(view *pb.Decision) (pb.Seat, pb.Card) {
	best := 0
	for place, card := range view.Trick {
		if beats(card, view.Trick[best], view.Trumps) {
			best = place
		}
	}
	return (view.Leader-1+pb.Seat(best))%4 + 1, view.Trick[best]
}

func beats(card, best pb.Card, trumps pb.Suit) bool {
	if suit(card) == suit(best) {
		return rank(card) > rank(best)
	}
	return suit(card) == trumps
}

func length(view *pb.Decision, of pb.Suit) (cards int) {
	for _, card := range view.Hand {
		if suit(card) == of {
			cards++
		}
	}
	return cards
}

func suit(card pb.Card) pb.Suit { return pb.Suit(card / 16) }

func rank(card pb.Card) int { return int(card % 16) }
