// The replay page: loads the board that the address names, and keeps the address up to date.
"use strict";

const Replay = (() => {
  const BOARDS_IN_A_FILE = 100;
  const [page, stage, tabs, heading, form] = ["replay", "stage", "leg-tabs", "board-title", "board-form"].map((id) =>
    document.getElementById(id),
  );
  const last = Number(page.dataset.last);
  // A server may have finished more boards since it made this page.
  const isLive = "live" in page.dataset;
  const unplayed = JSON.parse(page.dataset.unplayed);
  const boards = new Map();
  let stepper = null;

  function load(number) {
    return new Promise((settle) => {
      const script = make("script", { src: `boards/${Math.floor((number - 1) / BOARDS_IN_A_FILE)}.js` });
      script.onload = script.onerror = (event) => {
        script.remove();
        settle(event.type === "load");
      };
      document.head.append(script);
    });
  }

  function link(board, game, moment, watcher = null) {
    const arm = game.arm ? `&arm=${game.arm}` : "";
    const seat = watcher === null ? "" : `&seat=${"NESW"[watcher]}`;
    return `#board=${board.board}&leg=${game.leg}&move=${moment}${arm}${seat}`;
  }

  const refuse = (message) => fill(stage, make("p.pad.refusal", { role: "alert" }, message));

  function drawHeading(number) {
    heading.textContent = number ? `Board ${number.toLocaleString("en-GB")}` : "Replays";
    form.elements.board.value = number || "";
    const gapAt = (board) => unplayed.find(([from, to]) => from <= board && board <= to && to < last);
    const before = Math.min(number - 1, isLive ? Infinity : last);
    const [prev, next] = [(gapAt(before)?.[0] ?? before + 1) - 1, (gapAt(number + 1)?.[1] ?? number) + 1];
    const neighbours = { prev: prev > 0 && prev, next: number > 0 && (isLive || next <= last) && next };
    for (const [rel, board] of Object.entries(neighbours)) {
      const anchor = form.querySelector(`[rel=${rel}]`);
      if (board) anchor.href = `#board=${board}`;
      else anchor.removeAttribute("href");
    }
  }

  // A gauntlet may have hundreds of games of a board, so one entrant's are shown at a time.
  function chooseArm(board, address) {
    if (!("gauntlet" in page.dataset) || !board.games.some((game) => game.arm)) return board;
    const entrants = new Map(board.games.map((game) => [game.arm, game.players[game.leg]]));
    const asked = Number(address.get("arm"));
    const arm = entrants.has(asked) ? asked : board.games[0].arm;
    return { ...board, entrants, arm, games: board.games.filter((game) => game.arm === arm) };
  }

  function drawTabs(board, shown, watcher = null) {
    const tab = (game, href, text) => make("a", { href, "aria-current": game === shown && "page" }, text);
    const legs = board.games.map((game) => tab(game, link(board, game, 0, watcher), Overview.title(board, game)));
    if (!board.entrants) return fill(tabs, tab(null, `#board=${board.board}`, "Side by side"), legs);
    const entrants = [...board.entrants].map(([arm, name]) =>
      make("a", { href: `#board=${board.board}&arm=${arm}`, "aria-current": arm === board.arm && (shown ? "true" : "page") }, name),
    );
    fill(tabs, entrants, legs);
  }

  function showGame(board, address) {
    const [leg, arm] = [address.get("leg"), address.get("arm") ?? "0"];
    const game = board.games.find((game) => String(game.leg) === leg && String(game.arm) === arm);
    drawTabs(board, game);
    if (!game) return refuse(`Board ${board.board} has no leg ${leg}${address.has("arm") ? " for that bot" : ""}.`);
    const seat = [..."NESW"].indexOf(address.get("seat")?.toUpperCase());
    let watcherInTabs = null;
    stepper = new Stepper(board, game, {
      moment: parseInt(address.get("move"), 10) || 0,
      watcher: seat < 0 ? null : seat,
      onStep(moment, watcher) {
        if (watcher !== watcherInTabs) drawTabs(board, game, watcher);
        watcherInTabs = watcher;
        try {
          history.replaceState(null, "", link(board, game, moment, watcher));
        } catch {} // Safari refuses when a key is held down for long
      },
    });
    fill(stage, stepper.element);
    // The link that led here may have been far down the page.
    heading.scrollIntoView({ block: "nearest" });
    stepper.bringIntoView();
  }

  async function follow() {
    const hash = location.hash;
    const address = new URLSearchParams(hash.slice(1));
    const asked = address.get("board") ?? page.dataset.first;
    const number = /^\d{1,9}$/.test(asked) ? Number(asked) : 0;
    stepper?.pause();
    stepper = null;
    const isLost = number > 0 && (isLive || number <= last) && !boards.has(number) && !(await load(number));
    if (hash !== location.hash) return;
    const board = boards.has(number) && chooseArm(boards.get(number), address);
    drawHeading(number);
    fill(tabs);
    if (!number) return refuse(`There is no board “${asked.slice(0, 40)}”. Boards are numbered from 1.`);
    if (isLost) return refuse(`Board ${number} could not be loaded. It may not have been played.`);
    if (!board) return refuse(`Board ${number} has not been played.${last && !isLive ? ` The last is board ${last}.` : ""}`);
    if (address.has("leg")) return showGame(board, address);
    drawTabs(board, null);
    fill(stage, Overview.draw(board, (game, moment) => link(board, game, moment)));
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = `board=${form.elements.board.value}`;
    form.elements.board.blur();
  });
  // The address holds the moment, so the link that skips the header must leave it alone.
  document.querySelector(".skip").addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector("main").focus();
  });
  addEventListener("hashchange", follow);
  addEventListener("keydown", (event) => stepper?.press(event));
  follow();

  return { receive: (loaded) => loaded.forEach((board) => boards.set(board.board, board)) };
})();
