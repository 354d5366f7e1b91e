// The operator's routes. The token is kept for this tab only.

const KEY = "voicerag-token";
const PATIENCE_MS = 60_000;

export const hasToken = () => sessionStorage.getItem(KEY) !== null;
export const keepToken = (token) => sessionStorage.setItem(KEY, token.trim());
export const dropToken = () => sessionStorage.removeItem(KEY);

/** Leaves out the parameters that are empty. */
export async function get(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  return (await send(`${path}?${new URLSearchParams(given)}`)).json();
}

export async function post(path, body = {}) {
  return (await send(path, { method: "POST", body: JSON.stringify(body) })).json();
}

/** Every error that it throws has a message fit to show, and the server's `status` if it answered. */
export async function send(path, options = {}) {
  const headers = new Headers({ "Content-Type": "application/json" });
  try {
    headers.set("Authorization", `Bearer ${sessionStorage.getItem(KEY)}`);
  } catch {
    // It has letters that no header can carry, so it is wrong; the server will say so.
  }
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(`api/operator/${path}`, { headers, signal, ...options }).catch(() => {
    throw new Error("The server cannot be reached. Check that it is running, and try again.");
  });
  if (response.ok) return response;
  const { status } = response;
  if (status === 401) {
    window.dispatchEvent(new Event("wrongtoken"));
    throw Object.assign(new Error("That token was not accepted."), { status });
  }
  const { detail } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(typeof detail === "string" ? detail : `The server answered ${status}.`), { status });
}
