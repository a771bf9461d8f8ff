// The whole strategy. A view has the fields of a Decision in proto/soloarena/v1/arena.proto, and view.js adds
// the whole game so far, `seconds`, `rules`, `note` and `metrics`.
// Fields are in camelCase, and enums are names such as "CARD_SQ" and "SUIT_SPADES".

import { beats, rank, suit } from "./view.js";

const KING = 13;
// The arena gives the [params] of bot.toml. The value here serves when you start the bot yourself.
const params = { solo_tricks: 6, ...JSON.parse(process.env.ARENA_PARAMS ?? "{}") };

const sorted = (items, cost) => [...items].sort((a, b) => cost(a) - cost(b));
const length = (view, of) => view.hand.filter((card) => suit(card) === of).length;

/** Counts aces, kings and long trumps, and calls what they are worth. */
export function call(view) {
  const honours = view.hand.filter((card) => rank(card) >= KING).length;
  const tricks = honours + Math.max(0, length(view, suit(view.turnUp)) - 3);
  for (const [call, needed] of Object.entries({ CALL_SOLO: params.solo_tricks, CALL_ACCEPT: 3, CALL_PROPOSE: 4 })) {
    if (tricks >= needed && view.legalCalls.includes(call)) {
      view.note = `expects ${tricks} tricks`;
      view.metrics.tricks = tricks;
      return { call };
    }
  }
  return { call: "CALL_PASS" };
}

/** Names the longest suit, after an abundance. */
export function trumps(view) {
  return { trumps: sorted(view.legalTrumps, (of) => -length(view, of))[0] };
}

/** Wins the trick as cheaply as it can, unless an ally has it or nobody wants it. */
export function play(view) {
  const cards = sorted(view.legalCards, (card) => rank(card) + (suit(card) === view.trumps ? 16 : 0));
  if (view.trumps === "SUIT_UNSPECIFIED") return { card: cards[0] }; // a misère
  if (view.trick.length === 0) return { card: sorted(cards, (card) => -rank(card))[0] };

  const best = view.winning;
  const winner = cards.find((card) => beats(card, best.card, view.trumps));
  return { card: winner && !view.allies.includes(best.seat) ? winner : cards[0] };
}
