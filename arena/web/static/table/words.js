// A card player's words, and the one way in which they get on to the page: as text.
"use strict";

const Words = {
  seats: ["North", "East", "South", "West"],
  suits: { S: "spades", H: "hearts", D: "diamonds", C: "clubs" },
  ranks: { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" },
  card: ([suit, rank]) => `${Words.ranks[rank] ?? rank} of ${Words.suits[suit]}`,
  call: (call) => call.replaceAll("_", " ").replace("misere", "misère"),
  capital: (text) => text.charAt(0).toUpperCase() + text.slice(1),
  counted: (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`,
  pence: (amount) => (amount > 0 ? "+" : amount < 0 ? "−" : "") + Math.abs(amount),
  outcome: (game) => Words.capital([game.contract, game.result].filter(Boolean).join(", ")),
};

// `what` is a tag and its classes, as in "p.quiet". Attributes and children that are false or null are left out.
function make(what, attributes = {}, ...children) {
  const [tag, ...classes] = what.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

// Storage can be forbidden or full, and the pages do without it.
function remembered(storage, key) {
  return {
    get() {
      try {
        return JSON.parse(window[storage].getItem(key));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        window[storage].setItem(key, JSON.stringify(value));
      } catch {}
    },
  };
}

// Whether the focused control has its own use for a key, which the page must then leave to it.
function isControlsKey({ key, target }) {
  if (target.matches("select, [type=number], pre")) return true;
  return target.matches(key === " " ? "button, summary, [type=checkbox]" : "[type=range]");
}
