// A board's games side by side, above the deal that they share.
"use strict";

const Overview = (() => {
  const isComparison = (board) => !board.entrants && board.games.some((game) => game.arm);
  const title = (board, game) => `${isComparison(board) ? `${game.arm ? "Old" : "New"} bot, leg` : "Leg"} ${game.leg}`;

  function summary(board, game, link) {
    const moments = new Moments(board, game);
    const tricks = game.winners.map((winner, trick) => {
      const label = `Trick ${trick + 1}, taken by ${Words.seats[winner]}`;
      const attributes = { href: link(game, moments.stops[trick + 2]), title: label, "aria-label": label };
      return make(`a.${game.declarers.includes(winner) ? "declares" : ""}`, attributes, "NESW"[winner]);
    });
    const kinds = game.remarks.map((remark) => remark[2]);
    const remarks = [...new Set(kinds)].map((kind) => Words.counted(kinds.filter((one) => one === kind).length, kind));
    return make(
      "article.pad.leg",
      {},
      make("header", {}, make("small", {}, title(board, game), isComparison(board) && `: ${game.players[game.leg]}`), make("h2", {}, Words.capital(game.contract))),
      make("p", {}, [Words.capital(game.result), ...remarks].filter(Boolean).join(" · ")),
      Sheets.settlement(game),
      Sheets.calls(board.dealer, game.calls),
      make("div.trick-strip", {}, tricks),
      make("a.knob", { href: link(game, 0), "aria-label": `Replay ${title(board, game).toLowerCase()}` }, "Replay"),
    );
  }

  function totals(board, arm) {
    const sums = new Map();
    for (const { players, scores, penalties } of board.games.filter((game) => game.arm === arm)) {
      players.forEach((name, seat) => sums.set(name, (sums.get(name) ?? 0) + scores[seat] + penalties[seat]));
    }
    return [make("h2", {}, isComparison(board) ? `With the ${arm ? "old" : "new"} bot` : "Over the board"), Sheets.totals(sums)];
  }

  return {
    title,

    // `link` gives the address of a game's moment.
    draw(board, link) {
      const deal = { ...new Moments(board, board.games[0]).position(0), players: Words.seats, turn: null };
      const arms = [...new Set(board.games.map((game) => game.arm))].sort();
      const games = arms.flatMap((arm) => board.games.filter((game) => game.arm === arm));
      const pad = make("div.pad", {}, arms.map((arm) => totals(board, arm)), Cards.packSwitch());
      return [
        make("div.legs", {}, games.map((game) => summary(board, game, link))),
        make("div.game-layout", {}, TableView.draw(deal), pad),
      ];
    },
  };
})();
