// The whole strategy. proto/soloarena/v1/arena.proto describes every field of the view, which is a Decision.
// Here the fields are in camelCase, and enums are names such as "CARD_SQ" and "SUIT_SPADES".

const SEATS = ["SEAT_NORTH", "SEAT_EAST", "SEAT_SOUTH", "SEAT_WEST"];
const SUITS = { S: "SUIT_SPADES", H: "SUIT_HEARTS", D: "SUIT_DIAMONDS", C: "SUIT_CLUBS" };
const KING = 13;

const suit = (card) => SUITS[card.at(-2)];
const rank = (card) => "23456789TJQKA".indexOf(card.at(-1)) + 2;
const length = (view, of) => view.hand.filter((card) => suit(card) === of).length;

/** Counts aces, kings and long trumps, and calls what they are worth. */
export function call(view) {
  const honours = view.hand.filter((card) => rank(card) >= KING).length;
  const tricks = honours + Math.max(0, length(view, suit(view.turnUp)) - 3);
  for (const [call, needed] of Object.entries({ CALL_SOLO: 6, CALL_ACCEPT: 3, CALL_PROPOSE: 4 })) {
    if (tricks >= needed && view.legalCalls.includes(call)) {
      return { call, note: `expects ${tricks} tricks` };
    }
  }
  return { call: "CALL_PASS" };
}

/** Names the longest suit, after an abundance. */
export function trumps(view) {
  return { trumps: view.legalTrumps.toSorted((a, b) => length(view, b) - length(view, a))[0] };
}

/** Wins the trick as cheaply as it can, unless an ally has it or nobody wants it. */
export function play(view) {
  const cost = (card) => rank(card) + (suit(card) === view.trumps ? 16 : 0);
  const cards = view.legalCards.toSorted((a, b) => cost(a) - cost(b));
  if (view.trumps === "SUIT_UNSPECIFIED") return { card: cards[0] }; // a misère
  if (view.trick.length === 0) return { card: cards.toSorted((a, b) => rank(b) - rank(a))[0] };

  const best = view.trick.reduce((best, card) => (beats(card, best, view.trumps) ? card : best));
  const seat = SEATS[(SEATS.indexOf(view.leader) + view.trick.indexOf(best)) % 4];
  const isAlly = view.declarers.includes(seat) === view.declarers.includes(view.seat);
  const winner = cards.find((card) => beats(card, best, view.trumps));
  return { card: winner && !isAlly ? winner : cards[0] };
}

function beats(card, best, trumps) {
  return suit(card) === suit(best) ? rank(card) > rank(best) : suit(card) === trumps;
}
