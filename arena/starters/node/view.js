// A decision says only what is new. This keeps each game's past, so that the strategy sees the whole game.

const SEATS = ["SEAT_NORTH", "SEAT_EAST", "SEAT_SOUTH", "SEAT_WEST"];
const SUITS = { S: "SUIT_SPADES", H: "SUIT_HEARTS", D: "SUIT_DIAMONDS", C: "SUIT_CLUBS" };
const RANKS = "23456789TJQKA";
const PACK = [..."SHDC"].flatMap((letter) => [...RANKS].map((rank) => `CARD_${letter}${rank}`));

export const suit = (card) => SUITS[card.at(-2)];
export const rank = (card) => RANKS.indexOf(card.at(-1)) + 2;

export function beats(card, best, trumps) {
  return suit(card) === suit(best) ? rank(card) > rank(best) : suit(card) === trumps;
}

/**
 * Has every field of a Decision, and `turnUp`, `calls` and `plays` for the whole game. It also has the house
 * `rules`, and the `seconds` of CPU time that this decision may use.
 */
class View {
  // A strategy may set these, and they are stored with the decision.
  note = "";
  metrics = {};

  /** The complete tricks, each as { leader, cards, winner }. */
  get tricks() {
    return Array.from({ length: Math.floor(this.plays.length / 4) }, (_, number) => {
      const plays = this.plays.slice(4 * number, 4 * number + 4);
      return { leader: plays[0].seat, cards: plays.map((play) => play.card), winner: this.#best(plays).seat };
    });
  }

  /** The { seat, card } that is winning the trick in progress, or undefined. */
  get winning() {
    return this.trick.length ? this.#best(this.plays.slice(-this.trick.length)) : undefined;
  }

  /** The cards that the other three still hold between them. */
  get outstanding() {
    return PACK.filter((card) => !this.hand.includes(card) && !this.plays.some((play) => play.card === card));
  }

  /** The other seats on this one's side. */
  get allies() {
    const isOurs = (seat) => this.declarers.includes(seat) === this.declarers.includes(this.seat);
    return this.declarers.length ? SEATS.filter((seat) => seat !== this.seat && isOurs(seat)) : [];
  }

  /** Whether a seat has failed to follow a suit, and so has none of it. */
  isVoid(seat, of) {
    const led = (index) => suit(this.plays[index - (index % 4)].card);
    return this.plays.some((play, index) => play.seat === seat && led(index) === of && suit(play.card) !== of);
  }

  #best(plays) {
    return plays.reduce((best, play) => (beats(play.card, best.card, this.trumps) ? play : best));
  }
}

export class Memory {
  #games = new Map();
  // The referee replaces these. They are the arena's defaults, which serve in a unit test.
  seconds = 0.1;
  rules = { unit: 6, soloStake: 6, overtrick: 0, undertrick: 0, allPass: "ALL_PASS_REDEAL", dealing: "DEALING_THREES" };

  view(decision) {
    for (const { seat, dealt, call, card } of decision.events) {
      if (dealt) this.#games.set(decision.gameId, { turnUp: dealt.turnUp, calls: [], plays: [] });
      if (call) this.#games.get(decision.gameId).calls.push({ seat, call });
      if (card) this.#games.get(decision.gameId).plays.push({ seat, card });
    }
    const terms = { seconds: this.seconds, rules: this.rules };
    return Object.assign(new View(), decision, this.#games.get(decision.gameId), terms);
  }

  forget(gameId) {
    this.#games.delete(gameId);
  }
}
