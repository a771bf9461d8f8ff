// Steps through one finished game, in the viewer and in a person's look back.
"use strict";

class Stepper {
  static PACE_MS = 900;
  // In one seat's view the slider is this long, since its true length would tell when the game ends.
  static ANY_GAME = 72;
  static KEYS = {
    Home: "start",
    ArrowUp: "trickBack",
    ArrowLeft: "back",
    " ": "autoplay",
    ArrowRight: "on",
    ArrowDown: "trickOn",
    End: "end",
  };
  static BUTTONS = {
    start: ["To the deal (Home)", "M6 5v14M18 5l-8 7 8 7"],
    trickBack: ["Back a trick (↑)", "M12 5l-7 7 7 7M19 5l-7 7 7 7"],
    back: ["Back a move (←)", "M15 5l-7 7 7 7"],
    autoplay: ["Autoplay (space)", "M8 5v14l11-7z"],
    on: ["Next move (→)", "M9 5l7 7-7 7"],
    trickOn: ["Next trick (↓)", "M5 5l7 7-7 7M12 5l7 7-7 7"],
    end: ["To the end (End)", "M18 5v14M6 5l8 7-8 7"],
  };

  // `onStep` hears of each moment and watcher. `near` sits at the bottom when every hand is shown.
  constructor(board, game, { moment = 0, watcher = null, near = 2, onStep = () => {} } = {}) {
    Object.assign(this, { moments: new Moments(board, game), watcher, near, onStep, timer: null });
    this.table = make("div");
    this.caption = make("p.commentary", { role: "status" });
    this.sheets = make("div.sheets");
    this.slider = make("input", { type: "range", max: this.moments.last, "aria-label": "Moves made" });
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    this.buttons = Object.fromEntries(Object.keys(Stepper.BUTTONS).map((name) => [name, this.button(name)]));
    this.transport = make("div.transport", {}, Object.values(this.buttons), this.slider);
    this.element = make(
      "div.game-layout",
      {},
      make("div", {}, this.table, this.transport, this.caption),
      make("div.pad", {}, make("div.choices", {}, this.watcherChoice(), Cards.packSwitch()), this.sheets),
    );
    this.jump(moment);
  }

  button(name) {
    const [label, outline] = Stepper.BUTTONS[name];
    const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", outline);
    return make(`button.${name}`, { title: label, "aria-label": label, onclick: () => this.act(name) }, svg);
  }

  watcherChoice() {
    const seats = Words.seats.map((name, seat) =>
      make("option", { value: seat, selected: seat === this.watcher }, `As ${name} saw it`),
    );
    let isByPointer = false;
    const onchange = ({ target }) => {
      this.watcher = target.value ? Number(target.value) : null;
      this.show(this.moment);
      // Or the next arrow, which he means for the next move, would show him another seat's hand.
      if (isByPointer) target.blur();
    };
    const listeners = { onchange, onpointerdown: () => (isByPointer = true), onkeydown: () => (isByPointer = false) };
    return make("select", { "aria-label": "Hands shown", ...listeners }, make("option", { value: "" }, "All hands"), seats);
  }

  // The table comes last, in case there is no room for both.
  bringIntoView() {
    for (const part of [this.transport, this.table]) part.scrollIntoView({ block: "nearest" });
  }

  press(event) {
    const action = Stepper.KEYS[event.key];
    if (!action || isControlsKey(event) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.act(action);
  }

  act(action) {
    const { moment, moments: { stops, last } } = this;
    if (action === "autoplay") return this.timer ? this.pause() : this.play();
    const trickBack = stops.findLast((stop) => stop < moment) ?? 0;
    const trickOn = stops.find((stop) => stop > moment) ?? last;
    this.jump({ start: 0, trickBack, back: moment - 1, on: moment + 1, trickOn, end: last }[action]);
  }

  jump(moment) {
    this.pause();
    this.show(moment);
  }

  play() {
    this.show(this.moment < this.moments.last ? this.moment + 1 : 0);
    if (this.moment === this.moments.last) return this.pause();
    const linger = this.moments.stops.includes(this.moment) ? 1.7 : 1;
    this.setTimer(setTimeout(() => this.play(), Stepper.PACE_MS * linger));
  }

  pause() {
    clearTimeout(this.timer);
    this.setTimer(null);
  }

  setTimer(timer) {
    this.timer = timer;
    this.buttons.autoplay.setAttribute("aria-pressed", timer !== null);
    this.buttons.autoplay.querySelector("path").setAttribute("d", timer ? "M8 5v14h2V5zM15 5v14h2V5z" : Stepper.BUTTONS.autoplay[1]);
  }

  show(wanted) {
    const { moments, watcher } = this;
    const moment = Math.max(0, Math.min(wanted, moments.last));
    const isArriving = moment === this.moment + 1;
    this.slider.max = watcher === null ? moments.last : Math.max(moments.last, Stepper.ANY_GAME);
    this.slider.value = this.moment = moment;
    fill(this.table, TableView.draw(moments.position(moment, watcher), { near: watcher ?? this.near, isArriving }));
    const remarks = this.remarks().filter(([move]) => moments.after(move) === moment);
    const outcome = moment === moments.last && make("b", {}, ` ${Words.outcome(moments.game)}.`);
    fill(this.caption, moments.caption(moment, watcher), outcome, remarks.map((remark) => this.remark("span", remark)));
    this.drawSheets();
    this.onStep(moment, watcher);
  }

  // What another seat wrote could give its hand away, and a later remark the future, and a review the result.
  remarks() {
    const knownFrom = (move, kind) => (kind === "review" ? this.moments.last : this.moments.after(move));
    const isVisible = ([move, seat, kind]) => this.watcher === null || (seat === this.watcher && knownFrom(move, kind) <= this.moment);
    return this.moments.game.remarks.filter(isVisible).sort((one, other) => one[0] - other[0]);
  }

  remark(tag, [move, seat, kind, text], attributes = {}) {
    const { moves, firstLead } = this.moments;
    const place = move >= moves.length ? "the end" : move < firstLead ? "the calls" : `trick ${((move - firstLead) >> 2) + 1}`;
    const label = make("small", {}, make("b", {}, kind), ` ${Words.seats[seat]}, ${place}`);
    return make(`${tag}.remark`, { "data-kind": kind, ...attributes }, label, text);
  }

  drawSheets() {
    const { moments, moment } = this;
    const { board, game } = moments;
    const remarks = this.remarks();
    const jumpsTo = (target, key) => ({ "data-key": key, "aria-current": target === moment && "step", onclick: () => this.jump(target) });
    const cell = (content, move) => {
      const isAhead = move >= moment;
      if (isAhead && this.watcher !== null) return make("span.to-come", {}, "·");
      const kind = remarks.findLast((remark) => remark[0] === move)?.[2];
      const byStandIn = moments.isStandIn(move, moment, this.watcher) && { "data-stand-in": "", title: "The stand-in's move" };
      return make(`button.${isAhead ? "ahead" : ""}`, { tabindex: -1, "data-kind": kind, ...byStandIn, ...jumpsTo(move + 1, `move ${move}`) }, content);
    };
    const listed = remarks.map((remark, index) => this.remark("button", remark, jumpsTo(moments.after(remark[0]), `remark ${index}`)));
    const known = this.watcher === null ? moments.last : moment;
    const hasStandIn = moments.moves.slice(0, known).some((_, move) => moments.isStandIn(move, moment, this.watcher));
    const focused = document.activeElement?.dataset.key;
    const scrolled = this.sheets.querySelector(".remarks")?.scrollTop;
    fill(
      this.sheets,
      make("h2", {}, moment >= moments.firstLead ? Words.capital(game.contract) : "The calls"),
      moment === moments.last && Sheets.settlement(game),
      Sheets.calls(board.dealer, game.calls.slice(0, known), cell),
      listed.length > 0 && make("div.remarks", { role: "group", "aria-label": "Remarks" }, listed),
      known > moments.firstLead && Sheets.tricks(moments, cell, known),
      hasStandIn && make("p.footnote", {}, "A dashed frame marks each move that a stand-in made, after the bot had faulted."),
    );
    if (scrolled) this.sheets.querySelector(".remarks")?.scrollTo(0, scrolled);
    if (focused) this.sheets.querySelector(`[data-key="${focused}"]`)?.focus({ preventScroll: true });
  }
}
