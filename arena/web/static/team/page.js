// What a team can do on its page, which keeps itself up to date.
"use strict";
(() => {
  const POLL_MILLISECONDS = 1000;
  const REFRESH_MILLISECONDS = 2500;
  const MIB = 1 << 20;
  const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
  let [asked, shown] = [0, 0];
  let outcomeHoldsFor = null;

  const stateOf = (team) => JSON.stringify([team.status_words, team.may_choose, team.deadline]);

  function announce(text, team = null) {
    outcomeHoldsFor = team && stateOf(team);
    say("outcome", text);
  }

  async function showTeam() {
    const turn = ++asked;
    const team = await Api.json("team");
    if (turn < shown) return team; // a later answer came first
    shown = turn;
    drawTeam(team);
    if (outcomeHoldsFor && outcomeHoldsFor !== stateOf(team)) announce(null);
    byId("stranger").hidden = byId("offline").hidden = true;
    byId("member").hidden = false;
    return team;
  }

  async function keepFresh() {
    for (;;) {
      await pause(REFRESH_MILLISECONDS);
      if (byId("member").hidden || document.hidden) continue;
      await showTeam().catch((error) => {
        const isOut = error instanceof Api.SignedOut;
        byId("offline").hidden = byId("member").hidden = isOut;
        byId("stranger").hidden = !isOut;
        if (isOut) say("problem", sentence(error.message));
      });
    }
  }

  async function choose(version) {
    await Api.post("team/entry", { version });
    announce(`Version ${version} is your entry now.`, await showTeam());
  }

  // A server that is restarting will answer again.
  async function patiently(request) {
    for (;;) {
      await pause(POLL_MILLISECONDS);
      try {
        return await request();
      } catch (error) {
        if (!(error instanceof Api.Unreachable)) throw error;
      }
    }
  }

  async function follow(submission) {
    while (submission.status === "waiting") {
      announce(
        submission.place
          ? `Received. It is number ${submission.place} in the queue to be checked.`
          : "Received. The server is building and checking it, which can take some minutes.",
      );
      submission = await patiently(() => Api.json(`submissions/${submission.id}`));
    }
    const failure = submission.report.find((step) => step.mark === "failed");
    announce(failure ? `Refused at “${failure.name}”: ${failure.detail}` : `${verdict(submission)}.`, await showTeam());
  }

  async function signIn(token) {
    Api.useToken(token);
    const [latest] = (await showTeam()).submissions;
    sessionStorage.setItem(Api.teamTokenKey, token);
    if (latest?.status === "waiting") await follow(latest);
  }

  async function findUpload(before) {
    announce("No reply came. Finding out what became of the upload…");
    for (;;) {
      const { submissions, is_uploading } = await patiently(showTeam);
      if (submissions[0]?.id !== before.submissions[0]?.id) return submissions[0];
      if (!is_uploading) throw new Error("the server does not have it. Send it again.");
    }
  }

  async function send(file) {
    const before = await Api.json("team");
    // A refusal in the middle of a large upload can look like a broken connection. So one that is sure to be
    // refused is sent as a single byte, which still puts the attempt on record.
    const headers = { "Upload-Length": file.size };
    const body = before.refusal || file.size > before.upload_mib * MIB ? "\0" : file;
    return Api.json("submissions", { method: "POST", headers, body }).catch((error) => {
      if (error instanceof Api.Unreachable) return findUpload(before);
      throw error;
    });
  }

  async function upload(file) {
    announce(`Sending ${file.name}…`);
    const outcome = await send(file).catch((error) => error);
    // A browser will not send a chosen file again once it has been edited.
    byId("upload").reset();
    if (!(outcome instanceof Error)) return follow(outcome);
    announce(`Not taken: ${outcome.message}`, await showTeam().catch(() => null));
  }

  async function download(name) {
    const href = URL.createObjectURL(await (await Api.ask(`team/${name}`)).blob());
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  byId("sign-in").addEventListener("submit", (event) => {
    event.preventDefault();
    reporting(() => signIn(byId("token").value.trim()));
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
    sessionStorage.removeItem(Api.teamTokenKey);
    byId("sign-in").reset();
    location.reload();
  });
  for (const button of document.querySelectorAll("[data-download]")) {
    button.addEventListener("click", () => whileDisabled(button, () => download(button.dataset.download)));
  }
  if (sessionStorage.getItem(Api.teamTokenKey)) reporting(() => signIn(sessionStorage.getItem(Api.teamTokenKey)));
  keepFresh();
})();
