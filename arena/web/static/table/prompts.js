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

  function calls(scene, stakes, answer) {
    const explained = terms(scene);
    return scene.legal.map((call) => {
      const [meaning, stake] = [explained[call], stakes[call]];
      return make(
        "button.offer",
        { "data-move": call, onclick: () => answer(call) },
        make("b", {}, Words.capital(Words.call(call))),
        stake && make("span.stake", {}, `±${stake}d`),
        make("small", {}, meaning),
      );
    });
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
    offers: (scene, stakes, answer) => (scene.phase === "call" ? calls(scene, stakes, answer) : suits(scene, answer)),

    question({ phase, trick, legal, trumps }) {
      if (phase !== "play") return phase === "call" ? "Your call." : "Name trumps.";
      if (!trick.length) return "Your lead. Play any card.";
      const led = trick[0][1][0];
      if (legal[0][0] === led) return `Your turn. Follow suit with ${Words.suits[led]}.`;
      const canTrump = legal.some((card) => card[0] === trumps);
      return `You have no ${Words.suits[led]}. ${canTrump ? "Trump, or throw any card away." : "Throw any card away."}`;
    },

    aim({ declarers, target }, seat) {
      if (!declarers.length) return "All have passed. Each plays alone, and tricks are to be avoided.";
      const isDeclarer = declarers.includes(seat);
      const others = declarers.filter((other) => other !== seat).map((other) => Words.seats[other]);
      if (!target) return isDeclarer ? "You must take no trick." : `Make ${others[0]} take a trick.`;
      if (isDeclarer) return `${["You", ...others].join(" and ")} need ${target} tricks.`;
      return `Your side needs ${Words.counted(14 - target, "trick")} to beat ${others.join(" and ")}.`;
    },
  };
})();
