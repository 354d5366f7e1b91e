// The operator's page: signing in, and showing the view that the address names.

import { fetchAbout } from "../about.js";
import { byId } from "../dom.js";
import { dropToken, hasToken, keepToken } from "./api.js";
import { showStatus } from "./status.js";
import { el, fill, icon, showProblem } from "./ui.js";

// Each is a module of that name, which exports `show(root, signal)`.
const VIEWS = { inbox: "Inbox", calls: "Calls", answers: "Answers", rehearsal: "Rehearsal" };
const STATUS_MS = 5000;
let shown = new AbortController();

function showSignedIn(isSignedIn) {
  byId("sign-in").hidden = isSignedIn;
  byId("view").hidden = byId("tabs").hidden = byId("sign-out").hidden = !isSignedIn;
  if (!isSignedIn) byId("token").focus();
}

async function showView() {
  const named = location.hash.slice(1);
  const name = Object.hasOwn(VIEWS, named) ? named : "inbox";
  for (const tab of byId("tabs").children) tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  shown.abort();
  const { signal } = (shown = new AbortController());
  // A root of its own, so that a late reply cannot write into the next view.
  const root = el(`.stack.${name}`);
  fill(byId("view"), root);
  showProblem(null);
  await (await import(`./${name}.js`)).show(root, signal);
}

async function start() {
  const linked = location.hash.match(/^#token=(.+)/)?.[1];
  if (linked) {
    keepToken(linked);
    history.replaceState(null, "", location.pathname);
  }
  if (!hasToken()) return showSignedIn(false);
  try {
    if (byId("view").hidden) await showStatus();
    showSignedIn(true);
    await showView();
  } catch (error) {
    if (byId("view").hidden) showSignedIn(false);
    showProblem(error);
  }
}

fill(
  byId("tabs"),
  Object.entries(VIEWS).map(([name, title]) => el("a", { href: `#${name}` }, icon(name), title)),
);
byId("tabs").firstChild.append(el("span", { id: "to-do" }));
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  keepToken(byId("token").value);
  byId("sign-in").reset();
  start();
};
byId("sign-out").onclick = () => {
  dropToken();
  location.reload();
};
window.addEventListener("wrongtoken", () => {
  dropToken();
  shown.abort();
  fill(byId("view"));
  fill(byId("warnings"));
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  showSignedIn(false);
});
window.addEventListener("hashchange", start);
start();
// A failure shows when the view next asks for something.
setInterval(() => byId("view").hidden || showStatus().catch(() => {}), STATUS_MS);
byId("name").textContent = (await fetchAbout()).name || "Assistant";
