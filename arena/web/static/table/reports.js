// What a bot's author needs to know after a game. The server sends its output and its notes only to him.
"use strict";

const Reports = (() => {
  // Python's: a heading, the indented calls, and a line for the error.
  const TRACEBACK = /Traceback \(most recent call last\):\n(?: .*\n)*.*/g;

  const remark = (kind, ...words) => make("p.remark", { "data-kind": kind }, words);
  const remarkAt = ([move, , kind, text]) => remark(kind, make("small", {}, make("b", {}, kind), ` at move ${move + 1}`), text);

  function output(printed, traceback) {
    const box = make("pre", { tabindex: 0 }, printed);
    if (!traceback) return box;
    const end = traceback.index + traceback[0].length;
    return fill(box, printed.slice(0, traceback.index), make("mark", {}, traceback[0]), printed.slice(end));
  }

  function report(game, { seat, isOut, printed }) {
    const own = game.remarks.filter((remark) => remark[1] === seat);
    if (!own.length && !isOut && !printed) return null;
    const faults = own.filter((remark) => remark[2] === "fault");
    const notes = own.filter((remark) => remark[2] !== "fault");
    const traceback = [...printed.matchAll(TRACEBACK)].at(-1);
    return make(
      "details.report",
      { open: faults.length > 0 || isOut || Boolean(traceback) },
      make("summary", {}, `${game.players[seat]} (${Words.seats[seat]}): ${faults.length ? "its fault" : "what it wrote"}`),
      faults.map(remarkAt),
      printed ? output(printed, traceback) : null,
      isOut && remark("fault", "It has no restarts left, so the stand-in has its seat. At a new table it starts again."),
      notes.map(remarkAt),
    );
  }

  return {
    // The `troubled` are open, and those with a traceback are the first of them.
    draw(game, reports) {
      const drawn = reports.map((one) => report(game, one)).filter(Boolean);
      const traced = drawn.filter((one) => one.querySelector("mark"));
      const untraced = drawn.filter((one) => one.open && !traced.includes(one));
      return { troubled: [...traced, ...untraced], others: drawn.filter((one) => !one.open) };
    },

    // An error is at the end of its traceback, or else most likely at the end of the output.
    bringIntoView(sheets) {
      const boxes = [...sheets.querySelectorAll(".report[open] pre")];
      for (const box of boxes) {
        const mark = box.querySelector("mark");
        const end = mark ? mark.offsetTop + mark.offsetHeight + 8 : box.scrollHeight;
        box.scrollTop = end - box.clientHeight;
      }
      boxes[0]?.scrollIntoView({ block: "nearest" });
    },
  };
})();
