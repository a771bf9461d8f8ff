// The card table's page: finds a seat, and carries moves and scenes between it and the server.
"use strict";

(() => {
  const [lobby, stage, trouble] = ["lobby", "stage", "trouble"].map((id) => document.getElementById(id));
  // The table's id, and a settlement that he has not yet dismissed, outlast a reload.
  const seatKept = remembered("sessionStorage", "table");
  const endingKept = remembered("sessionStorage", "settlement");
  let session = null;

  async function ask(method, path, body) {
    const options = body ? { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) } : {};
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

  async function showLobby() {
    session = null;
    seatKept.set(null);
    endingKept.set(null);
    fill(stage);
    try {
      const { bots } = await ask("GET", "");
      lobby.querySelectorAll("select").forEach((select, place) => {
        fill(select, bots.map((name) => make("option", { value: name }, name)));
        select.selectedIndex = place % bots.length;
      });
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

  async function perform(scenes) {
    const here = session;
    for (const scene of scenes) {
      if (scene.kind === "end") endingKept.set(scene);
      await (scene.kind === "end" ? here.showEnding(scene) : here.showTurn(scene));
      if (here !== session) return;
      endingKept.set(null);
    }
    if (scenes.at(-1)?.kind !== "turn") {
      complain("the table has broken up. Take another seat.");
      showLobby();
    }
  }

  function sitDown({ scenes, ...about }) {
    session = new Session(about, { answer: (move) => answer(about.id, move), leave });
    seatKept.set(about.id);
    lobby.hidden = true;
    fill(trouble);
    fill(stage, session.element);
    const ending = endingKept.get();
    perform(ending ? [ending, ...scenes] : scenes);
  }

  function recover(id, error) {
    if (error.status === 404) showLobby();
    complain(error.message, error.status !== 404 && (() => rejoin(id)));
  }

  const rejoin = (id) => ask("GET", `/${id}`).then(sitDown, (error) => recover(id, error));

  function answer(id, move) {
    const here = session;
    ask("POST", `/${id}`, { move }).then(
      ({ scenes }) => here === session && perform(scenes),
      (error) => here === session && recover(id, error),
    );
  }

  lobby.addEventListener("submit", async (event) => {
    event.preventDefault();
    const button = lobby.querySelector("button");
    const bots = [...lobby.querySelectorAll("select")].map((select) => select.value);
    button.disabled = true;
    await ask("POST", "", { bots }).then(sitDown, (error) => complain(error.message));
    button.disabled = false;
  });
  addEventListener("keydown", (event) => session?.press(event));

  const welcome = [null, "DT", "CJ", "HQ", "SK", "SA"].map((card) => Cards.draw(card));
  welcome.forEach((card, place) => card.style.setProperty("--in-fan", place - 2.5));
  fill(lobby.querySelector(".fan"), welcome);
  if (seatKept.get()) rejoin(seatKept.get());
  else showLobby();
})();
