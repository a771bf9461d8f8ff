// A page's requests to the server.
"use strict";

const Api = (() => {
  const GATEWAY_STATUSES = [502, 503, 504];
  const address = new URL(".", location.href).href;
  // Tokens are kept for one tab alone, since a classroom's computers are shared.
  const teamTokenKey = `token for ${address}`;
  let token = null;

  class Unreachable extends Error {
    message = "the server is not answering. Try again in a moment.";
  }

  class SignedOut extends Error {}

  const unreachable = () => Promise.reject(new Unreachable());

  async function ask(path, options = {}) {
    const headers = { ...options.headers };
    if (token) headers.Authorization = `Bearer ${token}`;
    const signal = options.body ? null : AbortSignal.timeout(120000);
    const response = await fetch(`api/${path}`, { ...options, headers, signal }).catch(unreachable);
    if (GATEWAY_STATUSES.includes(response.status)) throw new Unreachable();
    if (response.ok) return response;
    // A proxy's refusal is not in JSON.
    const answer = await response.json().catch(() => ({}));
    const Refusal = response.status === 401 ? SignedOut : Error;
    throw new Refusal(answer.error || `the server answered with HTTP status ${response.status}.`);
  }

  const json = async (path, options) => (await ask(path, options)).json().catch(unreachable);

  function post(path, fields) {
    const headers = { "Content-Type": "application/json" };
    return json(path, { method: "POST", headers, body: JSON.stringify(fields) });
  }

  function useToken(typed) {
    if (!/^[!-~]+$/.test(typed)) throw new Error("the token has a character that no token has. Copy it again.");
    token = typed;
  }

  return { address, teamTokenKey, useToken, ask, json, post, Unreachable, SignedOut };
})();
