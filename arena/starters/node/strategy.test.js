// A unit test to copy. Its fixture comes from: arena ask . position.json --json > fixture.json

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { play } from "./strategy.js";
import { Memory } from "./view.js";

function viewIn(file) {
  const camelCase = (key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const json = readFileSync(file, "utf8").replace(/"\w+":/g, camelCase);
  return new Memory().view(JSON.parse(json).decision);
}

test("it wins a trick as cheaply as it can", () => {
  assert.equal(play(viewIn("fixture.json")).card, "CARD_DQ");
});
