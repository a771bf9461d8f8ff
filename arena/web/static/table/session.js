// A person's time at one table: acts out the server's scenes at a readable pace, and asks for his moves.
"use strict";

class Session {
  static CARD_MS = 650;
  static TRICK_MS = 1100;
  static GATHER_MS = 350;
  static INSTANT = matchMedia("(prefers-reduced-motion: reduce)");

  // `about` has the seat, the players and each call's stake. `answer` takes a move and its turn.
  constructor(about, { answer, leave }) {
    Object.assign(this, { about, answer, position: null, lookBack: null, turn: null });
    this.table = make("div");
    this.caption = make("p.commentary", { role: "status" });
    this.offers = make("div.offers");
    this.sheets = make("div.sheets");
    const rules = make("a", { href: "rules.html", target: "_blank" }, "The rules");
    const mayLeave = () => !this.position || confirm("Leave the table? This game will not be finished.");
    const leaving = make("button.knob.plain", { onclick: () => mayLeave() && leave() }, "Leave the table");
    const choices = make("div.choices", {}, Cards.packSwitch(), rules, leaving);
    const pad = make("div.pad", {}, this.offers, this.sheets, choices);
    this.layout = make("div.game-layout", {}, make("div", {}, this.table, this.caption), pad);
    this.element = make("div", {}, this.layout);
  }

  async beat(milliseconds) {
    if (!Session.INSTANT.matches) await new Promise((resume) => setTimeout(resume, milliseconds));
  }

  draw(changes, options = {}) {
    this.position = { ...this.position, ...changes };
    const onPlay = (card) => this.reply(card);
    fill(this.table, TableView.draw(this.position, { near: this.about.seat, onPlay, ...options }));
  }

  positionOf(scene) {
    const { seat: mine, players } = this.about;
    const isInPlay = scene.phase === "play";
    const holdsTurnUp = scene.turnUp && !scene.trick.some(([, card]) => card === scene.turnUp);
    const hands = scene.held.map((count, seat) =>
      seat === mine
        ? scene.hand
        : (scene.shown[seat] ?? TableView.faceDown(count, seat === scene.dealer && holdsTurnUp ? [scene.turnUp] : [])),
    );
    const calls = scene.trick.length || !scene.turnUp ? [] : scene.calls;
    return { ...scene, players, hands, calls, tricksWon: isInPlay ? scene.tricksWon : null, turn: mine, winner: null };
  }

  // His own card is laid at once, without waiting for the others to think.
  reply(move) {
    fill(this.offers);
    fill(this.caption);
    if (this.position.phase === "play") this.lay(this.about.seat, move);
    else this.draw({ turn: null });
    this.table.scrollIntoView({ block: "nearest" });
    this.answer(move, this.turn);
    this.turn = null;
  }

  // `busy` lists the bots that he is waiting for.
  showActivity(busy) {
    const words = busy.map(({ seat, doing }) => `${this.about.players[seat]} (${Words.seats[seat]}) is ${doing}…`);
    if (this.caption.textContent !== words.join(" ")) fill(this.caption, words.join(" "));
    for (const place of this.table.querySelectorAll(".place")) {
      const isBusy = busy.some(({ seat }) => "NESW"[seat] === place.dataset.seat);
      place.querySelector(".plate").ariaCurrent = isBusy ? "true" : null;
    }
  }

  lay(seat, card) {
    const hands = this.position.hands.map((hand) => [...hand]);
    hands[seat].splice(hands[seat].indexOf(hands[seat].includes(card) ? card : null), 1);
    this.draw({ hands, calls: [], trick: [...this.position.trick, [seat, card]], turn: null }, { isArriving: true });
  }

  async hear(calls) {
    for (let made = this.position.calls.length + 1; made <= calls.length; made++) {
      this.draw({ calls: calls.slice(0, made), turn: null });
      await this.beat(Session.CARD_MS);
    }
  }

  // Whoever plays after a trick has won it. `lastWinner` stands in when nobody has yet.
  async watch(plays, lastWinner) {
    for (const [index, [seat, card]] of plays.entries()) {
      if (seat !== this.about.seat) this.lay(seat, card);
      if (this.position.trick.length === 4) await this.gather(plays[index + 1]?.[0] ?? lastWinner);
      else if (index + 1 < plays.length) await this.beat(Session.CARD_MS);
      else await this.beat(Session.GATHER_MS);
    }
  }

  async gather(winner) {
    await this.beat(Session.GATHER_MS);
    // Without the pauses the trick is gone at once, so it is told in words until his next card.
    const cards = this.position.trick.map(([seat, card]) => [" ", make("span.laid", {}, `${"NESW"[seat]} `, Cards.small(card))]);
    this.justTaken = [winner === this.about.seat ? "You take" : `${Words.seats[winner]} takes`, " the trick:", cards];
    fill(this.caption, this.justTaken);
    this.draw({ winner, tricksWon: this.position.tricksWon.map((won, seat) => won + (seat === winner)) });
    await this.beat(Session.TRICK_MS);
    this.table.querySelector(".middle").classList.add("gathering");
    await this.beat(Session.GATHER_MS);
    const hands = this.position.hands.map((hand) => (hand.includes(null) ? TableView.faceDown(hand.length) : hand));
    this.draw({ hands, trick: [], winner: null, turnUp: null });
  }

  async showTurn(scene) {
    const { seat, players } = this.about;
    const position = this.positionOf(scene);
    this.justTaken = null;
    if (!this.position && scene.phase === "call") this.draw({ ...position, calls: [] });
    if (this.position && this.position.phase !== "play") {
      await this.hear(scene.calls);
      if (scene.phase === "play") this.draw({ declarers: scene.declarers, trumps: scene.trumps, tricksWon: [0, 0, 0, 0] });
    }
    fill(
      this.sheets,
      scene.contract && [make("h2", {}, Words.capital(scene.contract)), make("p", {}, Prompts.aim(scene, this.about))],
      scene.calls.length > 0 && Sheets.calls(scene.dealer, scene.calls),
      Sheets.score(players, { Total: scene.totals }, scene),
    );
    if (this.position) await this.watch(scene.plays, seat);
    const isInPlay = scene.phase === "play";
    const wasHurried = Session.INSTANT.matches && this.justTaken;
    this.draw(position, { legal: isInPlay && scene.legal });
    fill(this.caption, make("b", {}, Prompts.question(scene, seat)), wasHurried && make("span.just-taken", {}, this.justTaken));
    fill(this.offers, !isInPlay && Prompts.offers(scene, this.about, (move) => this.reply(move)));
    this.turn = scene.number;
    this.choices()[0].focus({ preventScroll: true });
    // On a phone the calls lie below the table, and the page may have been scrolled down to them.
    this.caption.scrollIntoView({ block: "nearest" });
    this.table.scrollIntoView({ block: "nearest" });
  }

  // Resolves when he asks for the next game.
  async showEnding({ board, plays, totals, reports }) {
    const [game] = board.games;
    if (this.position && !plays.length) await this.hear(game.calls);
    if (this.position) await this.watch(plays, game.winners.at(-1));
    const moments = new Moments(board, game);
    const dealt = { ...moments.position(0), declarers: game.declarers, turn: null, turnUp: null };
    this.draw({ ...dealt, tricksWon: moments.position(moments.last).tricksWon }, { onPlay: null });
    this.position = null;
    fill(this.caption, "The four hands, as they were dealt.");
    const forAuthors = Reports.draw(game, reports);
    const settlement = Sheets.settlement(game, { Total: totals });
    fill(this.sheets, forAuthors.troubled, settlement, forAuthors.others, Sheets.calls(board.dealer, game.calls));
    await new Promise((goOn) => {
      const next = () => make("button.knob", { onclick: goOn }, "Next game");
      const back = make("button.knob.plain", { onclick: () => this.lookBackAt(board, next()) }, "Look back");
      const pence = game.scores[this.about.seat];
      const verdict = pence ? `You ${pence > 0 ? "win" : "pay"} ${Math.abs(pence)}d.` : "You neither win nor pay.";
      const outcome = game.declarers.length ? `${Words.outcome(game)}.` : Prompts.noCaller(game.calls, this.about.rules);
      const words = make("div", { role: "status" }, make("h2", {}, verdict), make("p", {}, outcome));
      fill(this.offers, make("div.verdict", {}, words, next(), back));
      this.showResult();
    });
    this.closeLookBack();
    for (const part of [this.offers, this.caption, this.sheets]) fill(part);
  }

  showResult() {
    this.offers.querySelector("button").focus({ preventScroll: true });
    Reports.bringIntoView(this.sheets);
    this.offers.scrollIntoView({ block: "nearest" });
  }

  lookBackAt(board, nextButton) {
    const toResult = () => {
      this.closeLookBack();
      this.showResult();
    };
    const resultButton = make("button.knob.plain", { onclick: toResult }, "Back to the result");
    this.lookBack = new Stepper(board, board.games[0], { near: this.about.seat });
    this.lookBack.element.querySelector(".pad").prepend(make("div.ways-on", {}, nextButton, resultButton));
    fill(this.element, this.lookBack.element);
    resultButton.scrollIntoView({ block: "nearest" });
    this.lookBack.bringIntoView();
  }

  closeLookBack() {
    this.lookBack?.pause();
    this.lookBack = null;
    fill(this.element, this.layout);
  }

  choices() {
    return [...this.layout.querySelectorAll("button.playing-card:enabled, .offers button")];
  }

  press(event) {
    if (this.lookBack) return this.lookBack.press(event);
    if (event.repeat && event.key === "Enter") return event.preventDefault(); // or it would play his hand out
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const choices = this.choices();
    if (!step || !choices.length || isControlsKey(event) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    choices.at((choices.indexOf(document.activeElement) + step) % choices.length).focus();
  }
}
