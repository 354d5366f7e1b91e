// The operator's page: signing in, loading, and teaching an answer.

import { fetchAbout } from "../about.js";
import { byId } from "../dom.js";
import { WrongToken, dropToken, hasToken, keepToken, request } from "./api.js";
import { showRequests } from "./requests.js";
import { showReview } from "./review.js";

let latestLoad = 0;

function showSignedIn(isSignedIn) {
  byId("sign-in").hidden = isSignedIn;
  byId("desk").hidden = byId("sign-out").hidden = !isSignedIn;
  if (!isSignedIn) byId("token").focus();
}

function showProblem(error) {
  byId("problem").hidden = !error;
  byId("problem-text").textContent = error?.message ?? "";
  if (error instanceof WrongToken) {
    dropToken();
    showSignedIn(false);
  }
}

async function load() {
  const thisLoad = ++latestLoad;
  showProblem(null);
  byId("review-note").textContent = "Loading…";
  // Each is shown as it comes: a long review must not hold up the requests.
  const fill = async (path, show) => {
    try {
      const found = await request(path);
      if (thisLoad !== latestLoad) return;
      showSignedIn(true);
      show(found);
    } catch (error) {
      if (thisLoad !== latestLoad) return;
      byId("review-note").textContent = "";
      showSignedIn(!byId("desk").hidden);
      showProblem(error);
    }
  };
  await Promise.all([
    fill("requests", showRequests),
    fill(`review?days=${byId("days").value}`, (review) => showReview(review, beginTeaching)),
  ]);
}

function beginTeaching(question) {
  byId("questions").value = question;
  byId("reply").value = byId("taught").textContent = "";
  byId("reply").focus();
}

async function teach() {
  const questions = byId("questions").value.split("\n").filter((line) => line.trim());
  try {
    const { file, left } = await request("teach", { questions, reply: byId("reply").value });
    byId("teach").reset();
    byId("taught").className = "detail";
    byId("taught").textContent = [
      `Saved in ${file}. Callers hear it within a few seconds.`,
      ...left.map((wording) => `“${wording}” keeps its earlier reply.`),
    ].join(" ");
    await load();
  } catch (error) {
    byId("taught").className = "error";
    byId("taught").textContent = error.message;
    if (error instanceof WrongToken) showProblem(error);
  }
}

function signIn() {
  keepToken(byId("token").value);
  byId("sign-in").reset();
  load();
}

function start() {
  const linked = location.hash.match(/^#token=(.+)/)?.[1];
  if (linked) {
    keepToken(linked);
    history.replaceState(null, "", location.pathname);
  }
  if (hasToken()) load();
  else showSignedIn(false);
}

for (const [form, submit] of [["sign-in", signIn], ["teach", teach]]) {
  byId(form).onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
}
byId("days").onchange = byId("refresh").onclick = load;
byId("sign-out").onclick = () => {
  dropToken();
  location.reload();
};
window.addEventListener("hashchange", start);
start();
byId("name").textContent = (await fetchAbout()).name || "Assistant";
