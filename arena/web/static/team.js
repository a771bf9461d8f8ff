// A team's own page. Whatever comes from the server goes into the page as text, never as markup.
"use strict";
(() => {
  const POLL_MILLISECONDS = 1000;
  const MIB = 1 << 20;
  const GATEWAY_STATUSES = [502, 503, 504];
  const MARKS = { ok: "✓", warning: "!", failed: "✗" };
  const byId = (id) => document.getElementById(id);
  const address = new URL(".", location.href).href;
  // Kept for this tab alone, since a classroom's computers are shared.
  const tokenKey = `token for ${address}`;
  let token = sessionStorage.getItem(tokenKey);

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
  const timeWords = (code) => new Date(code).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

  function say(id, text) {
    byId(id).textContent = text || "";
    byId(id).hidden = !text;
  }

  class Unreachable extends Error {
    message = "the server is not answering. Try again in a moment.";
  }

  async function ask(path, options = {}) {
    const headers = { ...options.headers, Authorization: `Bearer ${token}` };
    const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => {
      throw new Unreachable();
    });
    if (GATEWAY_STATUSES.includes(response.status)) throw new Unreachable();
    if (response.ok) return response;
    // A proxy's refusal is not in JSON.
    const answer = await response.json().catch(() => ({}));
    throw new Error(answer.error || `the server answered with HTTP status ${response.status}.`);
  }

  const askJson = async (path, options) => (await ask(path, options)).json();

  async function reporting(action) {
    say("problem", null);
    try {
      await action();
    } catch (error) {
      say("problem", sentence(error.message));
      byId("problem").scrollIntoView({ block: "nearest" });
    }
  }

  function stepItem(step) {
    return element(
      "li",
      { className: step.mark },
      element("span", { className: "mark", role: "img", ariaLabel: step.mark }, MARKS[step.mark]),
      element("span", {}, step.name),
      element("span", { className: "detail" }, step.detail),
      step.evidence.length ? element("pre", {}, step.evidence.join("\n")) : "",
    );
  }

  function verdict({ status, version }) {
    return { waiting: "Being checked", accepted: `Accepted as version ${version}`, refused: "Refused" }[status];
  }

  function submissionItem(submission, place) {
    const received = element("time", { dateTime: submission.received }, timeWords(submission.received));
    return element(
      "details",
      { className: submission.status, open: place === 0 },
      element("summary", {}, element("b", {}, verdict(submission)), " ", received),
      element("ol", { className: "steps" }, ...submission.report.map(stepItem)),
    );
  }

  function standing(team) {
    const deadline = team.deadline ? ` Your deadline is ${timeWords(team.deadline)}.` : "";
    if (team.disqualified) return `Version ${team.version} is disqualified: ${team.disqualified}.${deadline}`;
    return (team.version ? `Version ${team.version} is your entry.` : "You have no entry yet.") + deadline;
  }

  function versionOption({ version, received, disqualified }, entry) {
    const remark = disqualified ? " (disqualified)" : version === entry ? " (your entry)" : "";
    const state = { value: version, disabled: Boolean(disqualified), selected: version === entry };
    return element("option", state, `Version ${version}, sent ${timeWords(received)}${remark}`);
  }

  async function choose(version) {
    const headers = { "Content-Type": "application/json" };
    await ask("team/entry", { method: "POST", headers, body: JSON.stringify({ version }) });
    await showTeam();
    say("outcome", `Version ${version} is your entry now.`);
  }

  async function showTeam() {
    const team = await askJson("team");
    say("team-name", team.name);
    say("standing", standing(team));
    say("refusal", team.refusal && `You cannot submit just now: ${team.refusal}`);
    byId("version").replaceChildren(...team.versions.map((each) => versionOption(each, team.version)).reverse());
    byId("versions").hidden = !team.may_choose || team.versions.length < 2;
    byId("submissions").replaceChildren(...team.submissions.map(submissionItem));
    if (!team.submissions.length) byId("submissions").append(element("p", { className: "lede" }, "None so far."));
    const absences = team.absences.map(({ round, reason }) => [
      element("dt", {}, `Round ${round}`),
      element("dd", {}, reason),
    ]);
    byId("absences").querySelector("dl").replaceChildren(...absences.reverse().flat());
    byId("absences").hidden = !absences.length;
    byId("stranger").hidden = true;
    byId("member").hidden = false;
    return team;
  }

  async function follow(submission) {
    while (submission.status === "waiting") {
      const news = submission.place
        ? `Received. It is number ${submission.place} in the queue to be checked.`
        : "Received. The server is building and checking it, which can take some minutes.";
      if (byId("outcome").textContent !== news) say("outcome", news);
      await new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS));
      submission = await askJson(`submissions/${submission.id}`).catch((error) => {
        // A server that is restarting still has the upload.
        if (error instanceof Unreachable) return submission;
        throw error;
      });
    }
    await showTeam();
    const failure = submission.report.find((step) => step.mark === "failed");
    say("outcome", failure ? `Refused at “${failure.name}”: ${failure.detail}` : `${verdict(submission)}.`);
  }

  async function signIn() {
    if (!/^[!-~]+$/.test(token)) throw new Error("the token has a character that no token has. Copy it again.");
    const [latest] = (await showTeam()).submissions;
    sessionStorage.setItem(tokenKey, token);
    if (latest?.status === "waiting") await follow(latest);
  }

  async function send(file) {
    // Both are asked first, because a refusal in the middle of a large upload can look like a broken connection.
    const limit = Number(byId("upload").dataset.mib);
    if (file.size > limit * MIB) throw new Error(`the upload is over the limit of ${limit} MiB.`);
    const { refusal } = await askJson("team");
    if (refusal) throw new Error(refusal);
    return askJson("submissions", { method: "POST", body: file });
  }

  async function upload(file) {
    say("outcome", `Sending ${file.name}…`);
    const submission = await send(file).catch((error) => say("outcome", `Not taken: ${error.message}`));
    // A browser will not send a chosen file again once it has been edited.
    byId("upload").reset();
    await showTeam();
    if (submission) await follow(submission);
  }

  async function download(name) {
    const href = URL.createObjectURL(await (await ask(`team/${name}`)).blob());
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  async function whileDisabled(button, action) {
    button.disabled = true;
    await reporting(action);
    button.disabled = false;
    if (document.activeElement === document.body) button.focus({ preventScroll: true });
  }

  byId("sign-in").addEventListener("submit", (event) => {
    event.preventDefault();
    token = byId("token").value.trim();
    reporting(signIn);
  });
  byId("upload").addEventListener("submit", (event) => {
    event.preventDefault();
    whileDisabled(event.target.querySelector("button"), () => upload(byId("file").files[0]));
  });
  byId("choose").addEventListener("submit", (event) => {
    event.preventDefault();
    whileDisabled(event.target.querySelector("button"), () => choose(Number(byId("version").value)));
  });
  byId("sign-out").addEventListener("click", () => {
    sessionStorage.removeItem(tokenKey);
    byId("sign-in").reset();
    location.reload();
  });
  for (const button of document.querySelectorAll("[data-download]")) {
    button.addEventListener("click", () => whileDisabled(button, () => download(button.dataset.download)));
  }
  for (const place of document.querySelectorAll(".address")) place.textContent = address;
  if (token) reporting(signIn);
})();
