// Keeps a served leaderboard up to date, without moving the reader's focus or place.
"use strict";
(() => {
  const POLL_MILLISECONDS = 2000;
  const FOCUSABLE = "a, [tabindex]";
  let tag = null;

  const identity = (element) => element.id || element.getAttribute("href");

  function swap(old, fresh) {
    if (old.isEqualNode(fresh)) return;
    const focused = old.contains(document.activeElement) && identity(document.activeElement);
    const scrolled = old.querySelector("#grid")?.scrollLeft;
    old.replaceChildren(...fresh.childNodes);
    if (scrolled) old.querySelector("#grid")?.scrollTo(scrolled, 0);
    [...old.querySelectorAll(FOCUSABLE)].find((each) => identity(each) === focused)?.focus({ preventScroll: true });
  }

  async function refresh() {
    const response = await fetch("index.html", {
      cache: "no-store",
      headers: tag ? { "If-None-Match": tag } : {},
      signal: AbortSignal.timeout(30000),
    });
    if (response.status === 304) return;
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    let isHeld = false;
    for (const name of [".banner", "main"]) {
      const [old, part] = [document, fresh].map((page) => page.querySelector(name));
      // Someone who has selected text is about to copy it: a secret, perhaps.
      const isSelected = !getSelection().isCollapsed && getSelection().containsNode(old, true);
      if (!isSelected) swap(old, part);
      else if (old.textContent !== part.textContent) isHeld = true;
    }
    document.getElementById("paused").hidden = !isHeld;
    document.title = fresh.title;
    tag = isHeld ? null : response.headers.get("ETag");
  }

  async function poll() {
    if (!document.hidden) {
      const isAnswering = await refresh().then(() => true, () => false);
      document.getElementById("offline").hidden = isAnswering;
    }
    setTimeout(poll, POLL_MILLISECONDS);
  }

  setTimeout(poll, POLL_MILLISECONDS);
})();
