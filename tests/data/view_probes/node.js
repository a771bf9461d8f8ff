function digest(view) {
  const seats = ["NORTH", "EAST", "SOUTH", "WEST"].map((seat) => `SEAT_${seat}`);
  const suits = ["SPADES", "HEARTS", "DIAMONDS", "CLUBS"].map((suit) => `SUIT_${suit}`);
  const words = [
    view.turnUp,
    ...view.calls.flatMap(({ seat, call }) => [seat, call]),
    ...view.plays.flatMap(({ seat, card }) => [seat, card]),
    ...view.tricks.flatMap(({ leader, cards, winner }) => [leader, ...cards, winner]),
    ...seats.flatMap((seat) => suits.flatMap((suit) => (view.isVoid(seat, suit) ? [seat, suit] : []))),
    ...view.outstanding,
    ...view.allies,
  ];
  return String([...words.join("")].reduce((sum, letter) => (sum * 31 + letter.charCodeAt()) % 1000003, 0));
}

function probe(view) {
  const cpu = () => Object.values(process.cpuUsage()).reduce((user, system) => user + system) / 1e6;
  const until = cpu() + view.seconds;
  view.note = digest(view);
  view.metrics = { seconds: view.seconds, solo_stake: view.rules.soloStake, nan: NaN };
  while (view.seconds < 0.05 && cpu() < until);
}
