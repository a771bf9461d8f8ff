// Draws the pack. A card is its suit and rank, as in "HQ", on a face of 100 by 140.
"use strict";

const Cards = (() => {
  // Each fits a square of 20 about the origin.
  const PIPS = {
    S: "M0-10C2-6 9-2.5 9 2.5C9 7 3.5 8 1 4.5Q1.3 8.5 3.8 10H-3.8Q-1.3 8.5-1 4.5C-3.5 8-9 7-9 2.5C-9-2.5-2-6 0-10Z",
    H: "M0 10C-2.5 5-9.5 1-9.5-4.3C-9.5-10.5-1.5-11 0-5C1.5-11 9.5-10.5 9.5-4.3C9.5 1 2.5 5 0 10Z",
    D: "M0-10.5Q3.4-4.8 8 0Q3.4 4.8 0 10.5Q-3.4 4.8-8 0Q-3.4-4.8 0-10.5Z",
    C: "M-1.6-1.2A4.5 4.5 0 1 1 1.6-1.2L1.9-.3A4.5 4.5 0 1 1 1 3.6Q1.2 8.3 3.8 10H-3.8Q-1.2 8.3-1 3.6A4.5 4.5 0 1 1-1.9-.3Z",
  };
  // The heights of the pips in the two outer columns, and in the middle one.
  const LAYOUTS = {
    2: [[], [28, 112]],
    3: [[], [28, 70, 112]],
    4: [[28, 112], []],
    5: [[28, 112], [70]],
    6: [[28, 70, 112], []],
    7: [[28, 70, 112], [49]],
    8: [[28, 70, 112], [49, 91]],
    9: [[28, 56, 84, 112], [70]],
    T: [[28, 56, 84, 112], [42, 98]],
  };
  const [GOLD, BLUE, SKIN, LINEN, LINE] = ["#dcae3e", "#34598f", "#fbe6cd", "#fffdf6", "#2b2622"];
  const shape = (path, fill = "none") => `<path d="${path}" fill="${fill}"/>`;
  const bead = (x, y, radius, fill) => `<circle cx="${x}" cy="${y}" r="${radius}" fill="${fill}"/>`;
  const ROBE =
    shape("M24 70V63Q27 53 42 50H58Q73 53 76 63V70Z", "currentColor") +
    shape("M35 52.5L42 50H58L65 52.5L60 70H40Z", GOLD) +
    shape("M42 50H58L55 70H45Z", BLUE) +
    shape("M50 62L52.5 66L50 70L47.5 66Z", GOLD) +
    [[29, 66], [33, 60], [35, 67], [71, 66], [67, 60], [65, 67]].map(([x, y]) => bead(x, y, 1.3, LINEN)).join("");
  const FACE =
    shape("M42.5 29H57.5V39Q57 48 50 49Q43 48 42.5 39Z", SKIN) +
    shape("M44.5 34Q46.5 32.7 48.3 34M51.7 34Q53.5 32.7 55.5 34M50 36L49 40.5H50.7") +
    bead(46.5, 36, 0.6, LINE) +
    bead(53.5, 36, 0.6, LINE);
  // The upper half of each figure.
  const COURTS = {
    K: [
      shape("M42 29Q37 38 38 47Q41 51 45 47H55Q59 51 62 47Q63 38 58 29Z", "#d9d6cf"),
      ROBE,
      FACE,
      shape("M42.5 40Q45 44 50 42Q55 44 57.5 40Q58 52 50 58Q42 52 42.5 40Z", "#eeebe4"),
      shape("M48 45.2H52M47 49L48 53M53 49L52 53M50 49V55"),
      shape("M41.5 30L39 18.5L45 23.5L50 16.5L55 23.5L61 18.5L58.5 30Z", GOLD),
      bead(50, 26, 1.6, "currentColor"),
      shape("M68.2 50V23L70 18L71.8 23V50Z", "#dde4ea"),
      shape("M65 50H75V52.6H71.3V59H68.7V52.6H65Z", GOLD),
    ],
    Q: [
      shape("M42 28Q36 36 37.5 45Q34 52 38 56H62Q66 52 62.5 45Q64 36 58 28Z", "#b9772e"),
      ROBE,
      shape("M46.5 46H53.5L54 50L58 51Q50 63 42 51L46 50Z", SKIN),
      FACE,
      shape("M47.8 43.8Q50 42.5 52.2 43.8Q50 45.8 47.8 43.8Z", "#c0262d"),
      shape("M41.5 30L40.5 22Q44 26 45.5 21Q48 24 50 19Q52 24 54.5 21Q56 26 59.5 22L58.5 30Q50 27 41.5 30Z", GOLD),
      bead(50, 18, 1.4, LINEN),
      bead(50, 55, 1.3, BLUE),
      shape("M70 57V40M70 50Q74 49 74.5 44Q70 45 70 50Z", "#3f8a55"),
      ...[[70, 33], [73, 35.2], [71.9, 38.7], [68.1, 38.7], [67, 35.2]].map(([x, y]) => bead(x, y, 2.1, "#c0262d")),
      bead(70, 36.2, 1.5, GOLD),
    ],
    J: [
      shape("M42 29Q37.5 37 39 44Q41 47 45 45H55Q59 47 61 44Q62.5 37 58 29Z", GOLD),
      ROBE,
      shape("M44 46L39.5 52L46 55L50 51.5L54 55L60.5 52L56 46Z", LINEN),
      FACE,
      shape("M47.8 43.8Q50 45 52.2 43.8"),
      shape("M53 24Q55 15 65 16Q63 23 53 24Z", LINEN),
      shape("M41.5 30Q35 25 43 21.5Q55 18.5 61.5 24.5Q62 28 58.5 30Z", "currentColor"),
      shape("M41.5 28H58.5V31H41.5Z", BLUE),
      shape("M69.3 34H70.7V60H69.3Z", GOLD),
      shape("M70 21Q75 30 70 36Q65 30 70 21Z", "#dde4ea"),
    ],
  };

  const pip = (suit, x, y, size) =>
    `<path d="${PIPS[suit]}" transform="translate(${x} ${y}) scale(${size}) rotate(${y > 70 ? 180 : 0})"/>`;
  const bothWays = (half) => `${half}<g transform="rotate(180 50 70)">${half}</g>`;
  const rankText = (rank) => (rank === "T" ? "10" : rank);

  function middle(suit, rank) {
    if (rank === "A") {
      const rings = `<g fill="none" stroke="${GOLD}"><circle cx="50" cy="70" r="31"/>
        <circle cx="50" cy="70" r="34.5" stroke-width="2" stroke-dasharray="0 4.926" stroke-linecap="round"/></g>`;
      return (suit === "S" ? rings : "") + pip(suit, 50, 69, 2.2);
    }
    if (rank in COURTS) {
      const figure = `<g stroke="${LINE}" stroke-width=".6" stroke-linejoin="round">${COURTS[rank].join("")}</g>`;
      const frame = `<rect x="24" y="13" width="52" height="114" rx="2" fill="#faf1d8" stroke="${BLUE}" stroke-width=".9"/>`;
      return frame + bothWays(figure + pip(suit, 31, 22, 0.5));
    }
    const [outer, inner] = LAYOUTS[rank];
    const places = [...outer.flatMap((y) => [[34, y], [66, y]]), ...inner.map((y) => [50, y])];
    return places.map(([x, y]) => pip(suit, x, y, 0.98)).join("");
  }

  function face([suit, rank]) {
    const narrowed = rank === "T" ? 'textLength="21" lengthAdjust="spacingAndGlyphs"' : "";
    const index = `<text x="12.5" y="25" ${narrowed}>${rankText(rank)}</text>${pip(suit, 12.5, 39, 0.82)}`;
    return bothWays(index) + middle(suit, rank);
  }

  // Only the drawings above are ever parsed as markup.
  function drawing(box, markup) {
    const holder = document.createElement("template");
    holder.innerHTML = `<svg viewBox="${box}" fill="currentColor" aria-hidden="true">${markup}</svg>`;
    return holder.content.firstChild;
  }

  const faces = {};
  const sign = (suit) => drawing("-11 -11 22 22", pip(suit, 0, 0, 1));
  const choice = remembered("localStorage", "four-colour pack");
  const usePack = (hasFourColours) => document.documentElement.classList.toggle("four-colours", hasFourColours);
  usePack(choice.get() === true);

  return {
    // Face down if `card` is null, and a button if it has an `onclick`.
    draw(card, attributes = {}) {
      if (!card) return make("span.playing-card.face-down");
      faces[card] ??= drawing("0 0 100 140", face(card));
      const named = { "data-card": card, "aria-label": Words.card(card), role: !attributes.onclick && "img" };
      const tag = attributes.onclick ? "button" : "span";
      return make(`${tag}.playing-card.of-${card[0]}`, { ...named, ...attributes }, faces[card].cloneNode(true));
    },

    // A card or a suit, to go in a line of text.
    small(move) {
      const label = move[1] ? Words.card(move) : Words.suits[move];
      const rank = move[1] ? rankText(move[1]) : null;
      return make(`span.small-card.of-${move[0]}`, { role: "img", "aria-label": label }, rank, sign(move[0]));
    },

    // Black and red by turns, and high to low.
    sorted(cards) {
      const place = ([suit, rank]) => "SHCD".indexOf(suit) * 13 + "AKQJT98765432".indexOf(rank);
      return [...cards].sort((one, other) => place(one) - place(other));
    },

    packSwitch() {
      const box = make("input", { type: "checkbox", checked: document.documentElement.matches(".four-colours") });
      box.addEventListener("change", () => choice.set(usePack(box.checked)));
      // After a click, the space bar goes back to the viewer.
      const onclick = (event) => event.detail && setTimeout(() => box.blur());
      return make("label.pack-switch", { onclick }, box, "Four-colour pack");
    },
  };
})();
