func digest(view *View) string {
	var sum int
	add := func(words ...interface{ String() string }) {
		for _, word := range words {
			for _, letter := range word.String() {
				sum = (sum*31 + int(letter)) % 1000003
			}
		}
	}
	add(view.TurnUp)
	for _, spoken := range view.Calls {
		add(spoken.Seat, spoken.Call)
	}
	for _, played := range view.Plays {
		add(played.Seat, played.Card)
	}
	for _, trick := range view.Tricks() {
		add(trick.Leader, trick.Cards[0], trick.Cards[1], trick.Cards[2], trick.Cards[3], trick.Winner)
	}
	for n := 0; n < 16; n++ {
		if seat, of := pb.Seat(n/4+1), pb.Suit(n%4+1); view.IsVoid(seat, of) {
			add(seat, of)
		}
	}
	for _, card := range view.Outstanding() {
		add(card)
	}
	for _, seat := range view.Allies() {
		add(seat)
	}
	return fmt.Sprint(sum)
}

func probe(view *View) {
	until, zero := cpu()+view.Seconds, 0.0
	view.Note = digest(view)
	view.Metrics["seconds"] = view.Seconds
	view.Metrics["solo_stake"] = float64(view.Rules.SoloStake)
	view.Metrics["nan"] = zero / zero
	for view.Seconds < 0.05 && cpu() < until {
	}
}
