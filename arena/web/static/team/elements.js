// What the pages with forms share. Whatever comes from the server goes into them as text, never as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const drawn = new Map();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const timeWords = (code) =>
  new Date(code).toLocaleString([], { dateStyle: "medium", timeStyle: "long" });

function say(id, text) {
  if (byId(id).textContent !== (text || "")) byId(id).textContent = text || "";
  byId(id).hidden = !text;
}

// A part is drawn again only when its facts change, so that what the reader has opened or chosen stays.
function draw(selector, facts, children) {
  if (drawn.get(selector) === JSON.stringify(facts)) return;
  drawn.set(selector, JSON.stringify(facts));
  document.querySelector(selector).replaceChildren(...children());
}

function drawList(id, inner, items, item) {
  byId(id).hidden = !items.length;
  draw(`#${id} ${inner}`, items, () => items.flatMap(item));
}

async function reporting(action) {
  say("problem", null);
  try {
    await action();
  } catch (error) {
    say("problem", sentence(error.message));
    byId("problem").scrollIntoView({ block: "nearest" });
  }
}

async function whileDisabled(button, action) {
  button.disabled = true;
  await reporting(action);
  button.disabled = false;
  if (document.activeElement === document.body) button.focus({ preventScroll: true });
}
