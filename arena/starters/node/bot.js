// Talks to the referee. The strategy is in strategy.js.

import { fileURLToPath } from "node:url";

import grpc from "@grpc/grpc-js";
import loader from "@grpc/proto-loader";

import * as strategy from "./strategy.js";
import { Memory } from "./view.js";

const address = process.env.ARENA_ADDRESS;
if (!address) {
  console.error("ARENA_ADDRESS is not set. The arena starts this bot: try `arena check .`");
  process.exit(1);
}

const definition = loader.loadSync("soloarena/v1/arena.proto", {
  includeDirs: [fileURLToPath(new URL("proto", import.meta.url))],
  enums: String,
  longs: Number,
  defaults: true,
  oneofs: true,
});
const { RefereeService } = grpc.loadPackageDefinition(definition).soloarena.v1;
const referee = new RefereeService(address, grpc.credentials.createInsecure());

const choosers = {
  DECISION_KIND_CALL: strategy.call,
  DECISION_KIND_TRUMPS: strategy.trumps,
  DECISION_KIND_CARD: strategy.play,
};

const memory = new Memory();

function answer(decision) {
  const view = memory.view(decision);
  const choice = choosers[view.kind](view);
  return { gameId: view.gameId, note: view.note, metrics: view.metrics, ...choice };
}

const stream = referee.Play();
stream.on("data", ({ welcome, batch }) => {
  if (welcome) memory.rules = welcome.rules;
  batch?.endings.forEach((ending) => memory.forget(ending.gameId));
  if (batch?.decisions.length) {
    memory.seconds = batch.seconds;
    stream.write({ answers: { batchId: batch.batchId, answers: batch.decisions.map(answer) } });
  }
});
stream.on("end", () => referee.close());
stream.write({ hello: { protocolVersion: 1, token: process.env.ARENA_TOKEN } });
