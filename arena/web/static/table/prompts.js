// What a person is asked at the table, with enough said that a newcomer can answer.
"use strict";

const Prompts = (() => {
  // What each call undertakes.
  function terms({ turnUp }) {
    const trumps = `${Words.suits[turnUp[0]]} as trumps`;
    return {
      pass: "Make no call, and defend against whoever does.",
      propose: `Ask for a partner, to take 8 tricks together with ${trumps}.`,
      accept: `Join the proposer, to take 8 tricks together with ${trumps}.`,
      solo: `Take 5 tricks alone, with ${trumps}.`,
      misere: "Take no trick at all. There are no trumps.",
      abundance: "Take 9 tricks alone, with trumps of your choice.",
      royal_abundance: `Take 9 tricks alone, with ${trumps}.`,
      open_misere: "Take no trick, with your hand face up after the first.",
      declared_abundance: "Take all 13 tricks. You name trumps, and lead.",
      royal_declared_abundance: `Take all 13 tricks, with ${trumps}. You lead.`,
    };
  }

  // What follows if all four pass.
  const allPassed = ({ all_pass, unit }) =>
    ({
      redeal: "the hand is thrown in, with no score",
      most_tricks: `each plays alone, and whoever takes most tricks pays ${unit}d to each who took fewer`,
      last_trick: `each plays alone, and whoever takes the last trick pays ${unit}d to each of the others`,
    })[all_pass];

  const isUnaccepted = (calls) => calls.filter(([, call]) => call !== "pass").map(([, call]) => call).join() === "propose";
  const isProposer = ({ calls }, seat) => isUnaccepted(calls) && calls.some(([who, call]) => who === seat && call === "propose");

  function calls(scene, { stakes, byTheTrick, rules, seat }, answer) {
    const explained = terms(scene);
    if (isProposer(scene, seat)) explained.pass = `Give up the proposal. Then ${allPassed(rules)}.`;
    return scene.legal.map((call) => {
      const [over, under] = byTheTrick[call] ?? [];
      const extras = [over && `Each extra trick wins ${over}d more.`, under && `Each trick short costs ${under}d more.`].filter(Boolean);
      return make(
        "button.offer",
        { "data-move": call, onclick: () => answer(call) },
        make("b", {}, Words.capital(Words.call(call))),
        stakes[call] && make("span.stake", {}, `±${stakes[call]}d${extras.length ? " or more" : ""}`),
        make("small", {}, explained[call]),
        extras.length > 0 && make("small.price", {}, extras.join(" ")),
      );
    });
  }

  function callQuestion(scene, seat) {
    if (isProposer(scene, seat)) return "Nobody accepted your proposal. You may call something alone, or pass.";
    const hasPassed = scene.calls.some(([who, call]) => who === seat && call === "pass");
    return hasPassed ? "Nobody else accepted the proposal. As eldest, you have a second chance to." : "Your call.";
  }

  function suits(scene, answer) {
    return scene.legal.map((suit) =>
      make(
        "button.offer",
        { "data-move": suit, onclick: () => answer(suit) },
        make("b", {}, Cards.small(suit), ` ${Words.capital(Words.suits[suit])}`),
        make("small", {}, `You hold ${scene.hand.filter((card) => card[0] === suit).length}.`),
      ),
    );
  }

  return {
    offers(scene, about, answer) {
      if (scene.phase !== "call") return suits(scene, answer);
      const key = `“d” means pence. “±” is what you win if you succeed, and pay if you fail. If all pass, ${allPassed(about.rules)}.`;
      return [calls(scene, about, answer), make("p.footnote", {}, key)];
    },

    // Why a game had no caller.
    noCaller: (calls, rules) =>
      `${isUnaccepted(calls) ? "Nobody accepted the proposal, which counts as all passing" : "All four passed"}, so ${allPassed(rules)}.`,

    question(scene, seat) {
      const { phase, trick, legal, trumps } = scene;
      if (phase !== "play") return phase === "call" ? callQuestion(scene, seat) : "Name trumps.";
      if (!trick.length) return "Your lead. Play any card.";
      const led = trick[0][1][0];
      if (legal[0][0] === led) return `Your turn. Follow suit with ${Words.suits[led]}.`;
      const canTrump = legal.some((card) => card[0] === trumps);
      return `You have no ${Words.suits[led]}. ${canTrump ? "Trump, or throw any card away." : "Throw any card away."}`;
    },

    aim({ declarers, target, calls }, { seat, rules }) {
      if (!declarers.length) return `${Prompts.noCaller(calls, rules)} There are no trumps.`;
      const isDeclarer = declarers.includes(seat);
      const others = declarers.filter((other) => other !== seat).map((other) => Words.seats[other]);
      if (!target) return isDeclarer ? "You must take no trick." : `Make ${others[0]} take a trick.`;
      if (isDeclarer) return `${["You", ...others].join(" and ")} need ${target} tricks.`;
      return `Your side needs ${Words.counted(14 - target, "trick")} to beat ${others.join(" and ")}.`;
    },
  };
})();
