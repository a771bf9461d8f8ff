// The card table's page: finds a seat, and carries moves and scenes between it and the server.
"use strict";

(() => {
  const [lobby, stage, trouble] = ["lobby", "stage", "trouble"].map((id) => document.getElementById(id));
  const ACTIVITY_MS = 400;
  // A tab keeps its own table over a reload, and a new tab joins the latest.
  const [ownSeat, latestSeat] = ["sessionStorage", "localStorage"].map((storage) => remembered(storage, "table"));
  const lastOpponents = remembered("localStorage", "opponents");
  let session = null;
  // It names this visit to the lobby, so that a request that arrives twice takes only one table.
  let bookingKey = null;
  let firstOnOffer = null;

  async function ask(method, path, body, headers = {}) {
    const options = body ? { headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) } : {};
    const response = await fetch(`api/tables${path}`, { method, ...options }).catch(() => {
      throw new Error("the server does not answer.");
    });
    const reply = await response.json().catch(() => ({}));
    if (response.ok) return reply;
    throw Object.assign(new Error(reply.error ?? `the server answered ${response.status}.`), { status: response.status });
  }

  function complain(message, retry) {
    fill(trouble, Words.capital(message), retry && make("button.knob", { onclick: retry }, "Try again"));
    trouble.scrollIntoView({ block: "nearest" });
  }

  // `seen` is the number of the last settlement that he has dismissed. The server keeps any later one for him.
  function keep(id, seen) {
    for (const seat of [ownSeat, latestSeat]) seat.set({ id, seen });
  }

  // An author's own bot is offered first. If he has brought another since, that is the one he wants.
  function offerOpponents(bots) {
    firstOnOffer = bots[0];
    const last = lastOpponents.get();
    const wanted = last?.firstOnOffer === firstOnOffer ? last.bots : [];
    lobby.querySelectorAll("select").forEach((select, place) => {
      fill(select, bots.map((name) => make("option", { value: name }, name)));
      select.value = bots.includes(wanted[place]) ? wanted[place] : bots[place % bots.length];
    });
  }

  async function showLobby() {
    session = null;
    if (latestSeat.get()?.id === ownSeat.get()?.id) latestSeat.set(null);
    ownSeat.set(null);
    fill(stage);
    try {
      const { bots, tables } = await ask("GET", "");
      if (!tables) return complain("the organiser has closed the card table.");
      offerOpponents(bots);
      bookingKey = crypto.getRandomValues(new Uint32Array(6)).join("-");
      lobby.hidden = false;
    } catch (error) {
      complain(error.message, () => location.reload());
    }
  }

  function leave() {
    // If the server does not hear of it, the table is cleared in time.
    ask("DELETE", `/${session.about.id}`).catch(() => {});
    fill(trouble);
    showLobby();
  }

  async function perform({ scenes, closed }) {
    const here = session;
    for (const scene of scenes) {
      await (scene.kind === "end" ? here.showEnding(scene) : here.showTurn(scene));
      if (here !== session) return;
      if (scene.kind === "end") keep(here.about.id, scene.number);
    }
    if (closed) {
      complain(closed);
      showLobby();
    }
  }

  function sitDown({ scenes, closed, ...about }, seen = 0) {
    session?.lookBack?.pause();
    session = new Session(about, { answer: (move, turn) => answer(about.id, move, turn), leave });
    keep(about.id, seen);
    lobby.hidden = true;
    fill(trouble);
    fill(stage, session.element);
    perform({ scenes, closed });
  }

  function recover(error) {
    if (error.status === 404) showLobby();
    complain(error.message, error.status !== 404 && (() => rejoin().catch(recover)));
  }

  const look = ({ id, seen }) => ask("GET", `/${id}?after=${seen}`);

  async function rejoin(seat = ownSeat.get() ?? { id: session.about.id, seen: 0 }) {
    const waiting = make("p.commentary", { role: "status" }, "Going back to your table…");
    if (!session) fill(stage, waiting);
    const show = (busy) => busy.length && fill(waiting, `Going back to your table, where a bot is ${busy[0].doing}…`);
    sitDown(await watching(seat.id, look(seat), show), seat.seen);
  }

  // Tells `show` what the bots are doing, for as long as a request takes.
  async function watching(id, request, show) {
    let isPending = true;
    const poll = async () => {
      const { busy } = isPending ? await ask("GET", `/${id}/activity`).catch(() => ({})) : {};
      if (!isPending) return;
      if (busy) show(busy);
      setTimeout(poll, ACTIVITY_MS);
    };
    setTimeout(poll, ACTIVITY_MS);
    return request.finally(() => (isPending = false));
  }

  async function answer(id, move, turn) {
    const here = session;
    fill(trouble);
    try {
      const reply = await watching(id, ask("POST", `/${id}?after=${turn}`, { move, turn }), (busy) => here.showActivity(busy));
      if (here !== session) return;
      here.showActivity([]);
      perform(reply);
    } catch (error) {
      if (here !== session) return;
      if (error.status !== 409) return recover(error);
      const explain = () => session && complain("another tab had moved already, so this move was not made. This is the table now.");
      rejoin().then(explain, recover);
    }
  }

  // Another tab may have played on.
  async function catchUp() {
    const [here, turn, seat] = [session, session?.turn, ownSeat.get()];
    if (!turn || !seat) return;
    const table = await look(seat).catch(() => null);
    const isUntouched = here === session && turn === here.turn;
    if (table && isUntouched && (table.closed || table.scenes.at(-1)?.number !== turn)) sitDown(table, seat.seen);
  }

  // What was clicked is often replaced at once, so the second click of a pair would land on something else.
  let lastTap = null;
  function ignoreSecondClick(event) {
    const isSecondTap =
      event.pointerType === "touch" &&
      event.timeStamp - lastTap?.timeStamp < 400 &&
      Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) < 20;
    const isStepping = event.target.closest(".transport") && lastTap?.target.closest(".transport");
    if ((event.detail > 1 || isSecondTap) && !isStepping) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.detail) lastTap = event;
  }

  lobby.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [button, starting] = [lobby.querySelector("button"), document.getElementById("starting")];
    const bots = [...lobby.querySelectorAll("select")].map((select) => select.value);
    lastOpponents.set({ firstOnOffer, bots });
    button.disabled = true;
    fill(starting, "The bots are starting. One that must be built can take some minutes.");
    await ask("POST", "", { bots }, { "Idempotency-Key": bookingKey }).then(sitDown, (error) => complain(error.message));
    fill(starting);
    button.disabled = false;
  });
  addEventListener("click", ignoreSecondClick, { capture: true });
  addEventListener("focus", catchUp);
  addEventListener("keydown", (event) => session?.press(event));

  const welcome = [null, "DT", "CJ", "HQ", "SK", "SA"].map((card) => Cards.draw(card));
  welcome.forEach((card, place) => card.style.setProperty("--in-fan", place - 2.5));
  fill(lobby.querySelector(".fan"), welcome);
  if (ownSeat.get()?.id) rejoin().catch(recover);
  else if (latestSeat.get()?.id) rejoin(latestSeat.get()).catch(() => (latestSeat.set(null), showLobby()));
  else showLobby();
})();
