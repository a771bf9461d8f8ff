// The paperwork beside the table: the calls, the tricks and the score.
"use strict";

const Sheets = (() => {
  const heading = (text, scope = "col") => make("th", { scope }, text);
  const seatHeading = (seat) => heading(make("abbr", { title: Words.seats[seat] }, "NESW"[seat]));
  const amount = (pence) => make(`td.amount.${pence > 0 ? "up" : pence < 0 ? "down" : ""}`, {}, Words.pence(pence));
  const fromEldest = (dealer) => [1, 2, 3, 4].map((step) => (dealer + step) % 4);
  const hasLongWord = (name) => /\S{9}/.test(name);
  const sheet = (kind, label, headings, rows) =>
    make(
      `table.sheet.${kind}`,
      { "aria-label": label },
      make("thead", {}, make("tr", {}, headings)),
      make("tbody", {}, rows.map((cells) => make("tr", {}, cells))),
    );

  // A narrow column may have to break this word, and the style sheet gives it a hyphen there.
  const breakable = (words) => words.split(/(?<=abun)(?=dance)/).flatMap((part, place) => [place > 0 && make("span.shy"), part]);

  // A column for each seat. A seat that is passed over leaves a gap.
  function callRows(dealer, calls, cell) {
    const rows = [];
    let previous = 3;
    calls.forEach(([seat, call], move) => {
      const column = fromEldest(dealer).indexOf(seat);
      if (column <= previous) rows.push([0, 1, 2, 3].map(() => make("td")));
      fill(rows.at(-1)[column], cell(breakable(Words.call(call)), move));
      previous = column;
    });
    return rows;
  }

  return {
    // `cell` is given what to show and the number of its move.
    calls: (dealer, calls, cell = (words) => words) =>
      sheet("of-calls", "The calls", fromEldest(dealer).map(seatHeading), callRows(dealer, calls, cell)),

    // It tells nothing that comes after the moment `known`.
    tricks(moments, cell, known) {
      const seats = fromEldest(moments.board.dealer);
      const begun = Math.ceil((known - moments.firstLead) / 4);
      const rows = moments.game.winners.slice(0, begun).map((winner, trick) => {
        const first = moments.firstLead + 4 * trick;
        const leader = moments.moves[first][0];
        const cells = seats.map((seat) => {
          const move = first + ((seat - leader + 4) % 4);
          const marks = `${seat === leader ? "led" : ""}.${seat === winner && first + 4 <= known ? "took" : ""}`;
          return make(`td.${marks}`, {}, cell(Cards.small(moments.moves[move][1]), move));
        });
        return [heading(trick + 1, "row"), cells];
      });
      return sheet("of-tricks", "The tricks", [heading("Trick"), seats.map(seatHeading)], rows);
    },

    // `columns` has four sums in pence under each heading.
    score(players, columns, { declarers = [], winners = [] } = {}) {
      const tricks = (seat) => make("td.amount", {}, winners.filter((winner) => winner === seat).length);
      const rows = players.map((name, seat) => [
        make(`th.${declarers.includes(seat) ? "declares" : ""}`, { scope: "row" }, make("b", {}, "NESW"[seat]), name),
        winners.length > 0 && tricks(seat),
        Object.values(columns).map((sums) => amount(sums[seat])),
      ]);
      const headings = ["Player", ...(winners.length ? ["Tricks"] : []), ...Object.keys(columns)];
      const isCrowded = headings.length > 4 || (headings.length > 3 && players.some(hasLongWord));
      return sheet(`of-scores.${isCrowded ? "crowded" : ""}`, "The score", headings.map((text) => heading(text)), rows);
    },

    settlement(game, more = {}) {
      const penalties = game.penalties.some(Boolean) ? { Penalty: game.penalties } : {};
      const reasons = (game.penaltyReasons ?? []).map((reason) => make("p.footnote.penalty", {}, reason));
      return make("div", {}, Sheets.score(game.players, { Pence: game.scores, ...penalties, ...more }, game), reasons);
    },

    // `totals` maps a name to its pence.
    totals: (totals) =>
      sheet(
        "of-scores",
        "The board's totals",
        [heading("Player"), heading("Pence")],
        [...totals].sort((one, other) => other[1] - one[1]).map(([name, pence]) => [heading(name, "row"), amount(pence)]),
      ),
  };
})();
