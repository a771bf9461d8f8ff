// The moderators' page, which keeps itself up to date.
"use strict";
(() => {
  const REFRESH_MILLISECONDS = 3000;
  const STATUS_MILLISECONDS = 60000; // the server looks at every file to answer
  const tokenKey = `moderator's token for ${Api.address}`;
  const ticked = new Set(); // the names of teams
  let overview = null;
  let [asked, shown] = [0, 0];

  async function act(action, fields) {
    byId("answer").hidden = true;
    const answer = await Api.post(`moderator/${action}`, fields);
    say("answer-words", answer.token ? `Give this to ${fields.team}. It is shown only once.` : [answer.done, ...answer.warnings].join(" ").trim());
    say("new-token", answer.token);
    byId("answer").hidden = false;
    await refresh();
  }

  function button(label, subject, action) {
    const made = element("button", { type: "button", ariaLabel: `${label}: ${subject}` }, label);
    made.addEventListener("click", () => whileDisabled(made, action));
    return made;
  }

  async function rename(team) {
    const name = prompt(`A new name for ${team}`, team);
    if (name !== null) await act("rename", { team, name });
  }

  async function newToken(team) {
    const question = `Give ${team} a new token? Its old one stops working, and its history shows that you did this.`;
    if (confirm(question)) await act("token", { team });
  }

  async function withdraw(team) {
    if (confirm(`Withdraw ${team}? Only the organiser can bring it back.`)) await act("withdraw", { team });
  }

  async function turnAwayTicked() {
    const teams = tickedAmong(listedTeams());
    const which = teams.length === 1 ? teams[0] : `${teams.length} teams`;
    if (confirm(`Turn away ${which}? This cannot be undone.`)) await act("turn-away", { teams });
  }

  const mayBeTicked = (team) => team.may_be_turned_away && !overview.refusal;
  const tickedAmong = (teams) => teams.filter((team) => mayBeTicked(team) && ticked.has(team.name)).map((team) => team.name);

  function tick(name, isTicked) {
    if (isTicked) ticked.add(name);
    else ticked.delete(name);
  }

  function teamRow(team) {
    const { name, status, contact, joined } = team;
    const box = element("input", { type: "checkbox", name: "team", value: name, ariaLabel: `Tick: ${name}`, disabled: !mayBeTicked(team) });
    const facts = [status, joined && `signed up ${timeWords(joined)}`].filter(Boolean).join(" · ");
    const about = element("p", { className: "about" }, element("b", {}, name), element("small", {}, facts), element("small", {}, contact ?? ""));
    const row = element("li", {}, box, about);
    const isOpen = !overview.refusal && status !== "withdrawn";
    if (isOpen && status === "waiting") row.append(button("Approve", name, () => act("approve", { team: name })));
    row.append(button("Rename", name, () => rename(name)));
    if (isOpen) row.append(button("New token", name, () => newToken(name)));
    if (isOpen && status !== "waiting") row.append(button("Withdraw", name, () => withdraw(name)));
    return row;
  }

  // New teams come last, so that no button moves from under the pointer.
  function listedTeams() {
    const [wanted, words] = [byId("which").value, byId("search").value.trim().toLowerCase()];
    return overview.teams.filter((team) => {
      if (wanted === "waiting" && team.status !== "waiting") return false;
      if (wanted === "new" && !team.may_be_turned_away) return false;
      return `${team.name} ${team.contact ?? ""}`.toLowerCase().includes(words);
    });
  }

  function drawTeams() {
    const teams = listedTeams();
    const waiting = overview.teams.filter((team) => team.status === "waiting").length;
    say("count", `${waiting} waiting for approval. Showing ${teams.length} of ${overview.teams.length}.`);
    draw("#teams", [teams, overview.refusal], () => teams.map(teamRow));
    for (const box of byId("teams").querySelectorAll("input")) box.checked = !box.disabled && ticked.has(box.value);
    const [tickable, chosen] = [teams.filter(mayBeTicked).length, tickedAmong(teams).length];
    byId("ticking").hidden = !tickable;
    byId("tick-all").checked = chosen === tickable;
    byId("turn-away").disabled = !chosen;
  }

  function noticeRow({ number, time, text }) {
    const about = element("p", { className: "about" }, text, element("small", {}, timeWords(time)));
    return element("li", {}, about, button("Take down", `notice ${number}`, () => act("take-down", { number })));
  }

  async function refresh() {
    const turn = ++asked;
    const latest = await Api.json("moderator");
    if (turn < shown) return; // a later answer came first
    [shown, overview] = [turn, latest];
    say("name", `Signed in as ${overview.name}.`);
    say("refusal", overview.refusal && sentence(overview.refusal));
    drawTeams();
    draw("#posted", overview.notices, () => overview.notices.map(noticeRow));
    byId("stranger").hidden = byId("offline").hidden = true;
    byId("member").hidden = false;
  }

  async function showStatus() {
    const status = await Api.json("moderator/status");
    const size = (bytes) => `${Math.round(bytes / 2 ** 20).toLocaleString("en-GB")} MiB`;
    const playing = status.in_play;
    const lines = [
      ["State", status.status],
      ["Uploads to check", String(status.queue)],
      ["Longest wait", status.oldest_wait_seconds === null ? "none" : `${status.oldest_wait_seconds} s`],
      ["In play", playing ? `${playing.name}, ${playing.played} of ${playing.boards} boards` : "nothing"],
      ["Last progress", status.last_progress ? timeWords(status.last_progress) : "none yet"],
      ["Disk used", size(status.disk_used_bytes)],
      ["Disk left", size(status.disk_left_bytes)],
      ["As it was at", new Date().toLocaleTimeString()],
    ];
    draw("#health", lines, () => lines.map(([term, value]) => element("div", {}, element("dt", {}, term), element("dd", {}, value))));
    say("advice", status.advice.length ? `Tell the organiser: ${status.advice.join(" ")}` : "");
  }

  async function signIn(token) {
    Api.useToken(token);
    await refresh();
    sessionStorage.setItem(tokenKey, token);
    await showStatus();
  }

  async function keepFresh(update, milliseconds) {
    for (;;) {
      await new Promise((wake) => setTimeout(wake, milliseconds));
      if (byId("member").hidden || document.hidden) continue;
      await update().catch((error) => {
        const isOut = error instanceof Api.SignedOut;
        byId("offline").hidden = byId("member").hidden = isOut;
        byId("stranger").hidden = !isOut;
        if (isOut) say("problem", sentence(error.message));
      });
    }
  }

  byId("sign-in").addEventListener("submit", (event) => {
    event.preventDefault();
    reporting(() => signIn(byId("token").value.trim()));
  });
  byId("announce").addEventListener("submit", (event) => {
    event.preventDefault();
    whileDisabled(event.target.querySelector("button"), async () => {
      await act("announce", { text: byId("text").value });
      event.target.reset();
    });
  });
  byId("teams").addEventListener("change", ({ target }) => {
    tick(target.value, target.checked);
    drawTeams();
  });
  byId("tick-all").addEventListener("change", ({ target }) => {
    for (const team of listedTeams()) tick(team.name, target.checked);
    drawTeams();
  });
  byId("turn-away").addEventListener("click", () => reporting(turnAwayTicked));
  byId("which").addEventListener("change", drawTeams);
  byId("search").addEventListener("input", drawTeams);
  byId("sign-out").addEventListener("click", () => {
    sessionStorage.removeItem(tokenKey);
    byId("sign-in").reset();
    location.reload();
  });
  if (sessionStorage.getItem(tokenKey)) reporting(() => signIn(sessionStorage.getItem(tokenKey)));
  keepFresh(refresh, REFRESH_MILLISECONDS);
  keepFresh(showStatus, STATUS_MILLISECONDS);
})();
