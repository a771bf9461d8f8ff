// Draws a position on the table. Seats are numbers from north, and a card that is face down is null.
//
// A position has `players`, `dealer`, `declarers`, `trumps`, `turnUp`, `hands`, `calls` while they are in
// the air, `trick`, `tricksWon` once play has begun, `turn`, and the `winner` of a trick that is complete.
"use strict";

const TableView = (() => {
  const SIDES = ["near", "left", "far", "right"];

  // On a narrow table a hand is split into rows. The style sheet picks one arrangement.
  function fan(cards, rowLength) {
    const rows = Math.ceil(cards.length / rowLength);
    const length = Math.ceil(cards.length / rows);
    cards.forEach((card, place) => {
      const row = Math.floor(place / length);
      const inRow = Math.min(length, cards.length - row * length);
      card.style.setProperty("--in-fan", place - (cards.length - 1) / 2);
      card.style.setProperty("--in-row", (place % length) - (inRow - 1) / 2);
      card.style.setProperty("--row", row);
    });
    return cards;
  }

  function hand(position, seat, side, { legal, onPlay }) {
    const cards = position.hands[seat];
    const seen = Cards.sorted(cards.filter(Boolean));
    const hidden = cards.filter((card) => !card);
    const isMine = side === "near" && onPlay;
    const draw = (card) =>
      Cards.draw(card, isMine && legal ? { disabled: !legal.includes(card), onclick: () => onPlay(card) } : {});
    const label = `${Words.seats[seat]}'s hand, ${Words.counted(cards.length, "card")}`;
    return make(
      `div.fan.${hidden.length ? "closed" : "open"}.${isMine ? "mine" : ""}`,
      { role: "group", "aria-label": label },
      fan([...hidden, ...seen].map(draw), isMine ? 7 : 5),
    );
  }

  function plate(position, seat) {
    const won = position.tricksWon?.[seat];
    const role = position.declarers.includes(seat) && (position.declarers.length > 1 ? "partner" : "caller");
    return make(
      `div.plate.${position.players[seat].length > 6 ? "long" : ""}`,
      { "aria-current": position.turn === seat && "true" },
      make("abbr", { title: Words.seats[seat] }, "NESW"[seat]),
      make("span.player", {}, position.players[seat]),
      role ? make("span.role", {}, role) : position.dealer === seat && make("span.deals", {}, "dealer"),
      won != null && make("span.won", { role: "img", "aria-label": `${Words.counted(won, "trick")} won` }, won),
    );
  }

  function middle(position, sideOf, isArriving) {
    const cards = position.trick.map(([seat, card], place) => {
      const element = Cards.draw(card, { "aria-label": `${Words.seats[seat]}: ${Words.card(card)}` });
      element.classList.add(sideOf(seat));
      element.classList.toggle("by-stand-in", Boolean(position.standIns?.[place]));
      element.classList.toggle("takes", seat === position.winner);
      element.classList.toggle("arriving", isArriving && place === position.trick.length - 1);
      return element;
    });
    const calls = [...new Map(position.calls)].map(([seat, call]) =>
      make(`span.spoken.${sideOf(seat)}.${call === "pass" ? "passed" : ""}`, {}, Words.call(call)),
    );
    const taker = position.winner == null ? null : sideOf(position.winner);
    return make("div.middle", { role: "group", "aria-label": "On the table", "data-taker": taker }, cards, calls);
  }

  function corner({ turnUp, trumps, tricksWon }) {
    return [
      turnUp && make("div.turn-up", {}, Cards.draw(turnUp), "Turn-up"),
      tricksWon && make("div.trump-marker", {}, trumps && Cards.small(trumps), trumps ? "Trumps" : "No trumps"),
    ];
  }

  return {
    // `near` sits at the bottom. With `onPlay` his hand is the person's, who may now play the `legal` cards.
    draw(position, { near = 2, isArriving = false, ...playing } = {}) {
      const sideOf = (seat) => SIDES[(seat - near + 4) % 4];
      const places = [0, 1, 2, 3].map((seat) =>
        make(
          `div.place.${sideOf(seat)}`,
          { "data-seat": "NESW"[seat] },
          plate(position, seat),
          hand(position, seat, sideOf(seat), playing),
        ),
      );
      const cloth = make("div.cloth", {}, places, middle(position, sideOf, isArriving), corner(position));
      return make("div.card-table", {}, cloth);
    },

    faceDown: (count, shown = []) => [...shown, ...Array(count - shown.length).fill(null)],
  };
})();
