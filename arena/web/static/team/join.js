// The form with which a stranger signs up.
"use strict";
(() => {
  async function join() {
    const team = await Api.post("teams", { name: byId("name").value, contact: byId("contact").value });
    say("new-token", team.token);
    say("welcome", team.status === "waiting" ? `${team.name} has signed up, and now waits for approval.` : `${team.name} is in.`);
    byId("stranger").hidden = true;
    byId("joined").hidden = false;
    byId("joined").focus();
    sessionStorage.setItem(Api.teamTokenKey, team.token);
  }

  byId("join")?.addEventListener("submit", (event) => {
    event.preventDefault();
    whileDisabled(event.target.querySelector("button"), join);
  });
})();
