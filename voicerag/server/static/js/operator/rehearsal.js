// Rehearsal: everyday questions put to the assistant, to be marked right or wrong.

import { get, post } from "./api.js";
import { fix } from "./fix.js";
import { attempt, count, el, empty, fill, icon, notice, showProblem, toast } from "./ui.js";

const BUSY_POLL_MS = 700;
const IDLE_POLL_MS = 4000;
const FILTERS = {
  All: () => true,
  "To mark": (row) => !row.is_approved && !row.is_wrong,
  Changed: (row) => row.was !== null,
  "Not reached": (row) => row.missing.length > 0,
  Wrong: (row) => row.is_wrong,
  Right: (row) => row.is_approved,
};
const OUTCOMES = { refused: "Refused", clarify: "Asked back", handoff: "Handed over", task: "Began a request", safety: "Emergency reply", smalltalk: "Small talk" };

/** Calls `onState` with the rehearsal as it goes on. It returns a function that sends a request and does the same. */
function following(onState, signal) {
  let timer;
  let latest = 0;
  let hasFailed = false;
  // It takes away no problem but its own.
  async function poll() {
    const failure = await follow(get("rehearsal")).catch((error) => error);
    if ((failure || hasFailed) && !signal.aborted) showProblem(failure);
    hasFailed = Boolean(failure);
  }
  async function follow(request) {
    const mine = ++latest;
    clearTimeout(timer);
    let state;
    try {
      state = await request;
      if (mine === latest && !signal.aborted) onState(state);
    } finally {
      if (mine === latest) timer = setTimeout(() => signal.aborted || poll(), state?.waiting ? BUSY_POLL_MS : IDLE_POLL_MS);
    }
  }
  return follow;
}

/** Several pages may have one title, such as "Welcome". */
const pageOf = ({ title, source }) => (title && title.toLowerCase() !== source.toLowerCase() ? `${title} · ${source}` : source);

function changesIn({ rows }) {
  const changed = rows.filter(FILTERS.Changed).length;
  return changed > 0 && `${count(changed, "approved answer")} ${changed === 1 ? "has" : "have"} changed.`;
}

/** Keeps a notice of changed answers in `element`. It returns a function that looks again now. */
export function watchChanges(element, signal) {
  const follow = following((state) => {
    const text = changesIn(state) || "";
    if (text !== element.dataset.text) fill(element, text && notice(text, " ", el("a", { href: "#rehearsal" }, "See which")));
    element.dataset.text = text;
  }, signal);
  return () => follow(get("rehearsal")).catch(showProblem);
}

export async function show(root, signal) {
  const follow = following(render, signal);
  const send = (path, body) => follow(post(`rehearsal/${path}`, body));
  const run = el("button", { type: "button", onclick: attempt(() => send(state.waiting ? "stop" : "start")) });
  const [status, bar] = [el("p.detail.status", { role: "status" }), el("progress", { ariaLabel: "Questions asked" })];
  const [problems, list, none, unnamed] = [el(".stack"), el("ol.card.rows"), el("div"), el("details.unnamed")];
  const own = el("input.grow", { required: true, maxLength: 500, ariaLabel: "A question of your own", placeholder: "Try a question of your own" });
  const onsubmit = attempt(async (event) => {
    event.preventDefault();
    const text = own.value.trim().replace(/\s+/g, " ");
    await send("ask", { text });
    own.value = "";
    wanted = text;
    choose("All");
  });
  const chips = Object.keys(FILTERS).map((name) => el("button.chip", { type: "button", name, onclick: () => choose(name) }));
  const filters = el(".chips", { role: "group", ariaLabel: "Show" }, chips);
  const shown = new Map();
  let state, wanted, filter, mostWaiting = 0;

  function choose(name) {
    filter = name;
    render(state);
  }

  const mark = (row, isRight) => send("mark", { question: row.heard, reply: row.reply, is_right: isRight });

  async function markWrong(row) {
    await mark(row, false);
    const said = await fix({ ...row, number: 1 });
    shown.get(row.heard).item.querySelector("[name=wrong]").focus();
    if (!said) return;
    toast(said);
    await follow(get("rehearsal"));
  }

  function contents(row) {
    const verdict = (name, symbol, label, isPressed, action) =>
      el("button.verdict", { type: "button", name, ariaLabel: `${label}: ${row.heard}`, ariaPressed: String(isPressed), onclick: attempt(action) }, icon(symbol), label);
    const from = row.source ? [icon("document"), pageOf(row)] : row.method === "pinned" ? "Your own answer" : OUTCOMES[row.outcome];
    return [
      el(
        ".words",
        el("strong", row.heard),
        el(row.outcome === "answered" ? "p" : "p.unanswered", row.reply),
        el("p.detail.source", { title: row.evidence ?? "" }, row.is_waiting ? "Asking again…" : from),
      ),
      el(".row", verdict("right", "check", "Right", row.is_approved, () => mark(row, row.is_approved ? null : true)), verdict("wrong", "flag", "Wrong", row.is_wrong, () => markWrong(row))),
      row.was !== null && notice(el("strong", "Changed. "), `You approved: “${row.was}”`),
      row.missing.length > 0 && notice(el("strong", `${row.missing.join(" and ")} not reached. `), `The page ${row.page} says: “${row.sentence}”`),
    ];
  }

  /** A row is redrawn only when it changes, and stays in sight while it has the focus. */
  function renderRow(row) {
    const { item, drawn } = shown.get(row.heard) ?? { item: list.appendChild(el("li.entry")) };
    const focused = item.contains(document.activeElement) && document.activeElement.name;
    if (drawn !== JSON.stringify(row)) {
      fill(item, contents(row));
      if (focused) item.querySelector(`[name=${focused}]`).focus();
    }
    shown.set(row.heard, { item, drawn: JSON.stringify(row) });
    item.hidden = !focused && !FILTERS[filter](row);
    if (row.heard === wanted) list.prepend(item);
    if (row.heard === wanted) wanted = null;
  }

  function render(given) {
    const { rows, waiting, next_run: next } = (state = given);
    filter ??= rows.some(FILTERS.Changed) ? "Changed" : "All";
    mostWaiting = waiting && Math.max(mostWaiting, waiting);
    Object.assign(bar, { hidden: !waiting, max: mostWaiting || 1, value: mostWaiting - waiting });
    Object.assign(run, { className: waiting || rows.length ? "" : "primary", hidden: !waiting && !next });
    fill(run, waiting ? "Stop" : state.is_again ? `Ask ${next} again` : rows.length ? `Ask ${next} more` : "Start the rehearsal");
    const doing = state.is_paused ? "Waiting while a caller is on the line." : "Asking…";
    const summary = waiting ? doing : rows.length ? `${count(rows.length, "question")} asked. ${changesIn(state) || ""}` : "";
    if (status.textContent !== summary) fill(status, summary);
    fill(problems, state.problem && notice(state.problem));
    for (const chip of chips) {
      const number = rows.filter(FILTERS[chip.name]).length;
      Object.assign(chip, { hidden: !number && chip.name !== filter, ariaPressed: String(chip.name === filter) });
      fill(chip, chip.name, " ", el("span.number", String(number)));
    }
    rows.forEach(renderRow);
    filters.hidden = !rows.length;
    list.hidden = !list.querySelector("li:not([hidden])");
    const invitation = empty("Hear it before your callers do", `It asks ${count(next, "question")}: what callers commonly ask a place like yours, and the prices and opening times on your pages.`);
    fill(none, list.hidden && !waiting && (rows.length ? empty("Nothing here") : invitation));
    unnamed.hidden = !rows.length || !state.unnamed.length;
    if (unnamed.dataset.drawn !== state.unnamed.join()) {
      const title = `${count(state.unnamed.length, "sentence")} with a price for which no question could be made`;
      fill(unnamed, el("summary", title), el("ul", state.unnamed.map((text) => el("li.detail", text)))).dataset.drawn = state.unnamed.join();
    }
  }

  await follow(get("rehearsal"));
  fill(root, el(".heading", el("h2", "Rehearsal"), run, status), bar, problems, el("form.row", { onsubmit }, own, el("button", "Ask")), filters, list, none, unnamed);
}
