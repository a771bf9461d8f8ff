// Keeps the organiser's notices up to date, whether or not a team is signed in.
"use strict";
(() => {
  const POLL_MILLISECONDS = 2500;
  const shown = document.getElementById("notices");

  async function refresh() {
    const response = await fetch("notices.html", { signal: AbortSignal.timeout(30000) });
    if (!response.ok) return;
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").body;
    if (fresh.textContent.trim() !== shown.textContent.trim()) shown.replaceChildren(...fresh.childNodes);
  }

  async function poll() {
    if (!document.hidden) await refresh().catch(() => {}); // the rest of the page says if the server is away
    setTimeout(poll, POLL_MILLISECONDS);
  }

  setTimeout(poll, POLL_MILLISECONDS);
})();
