// What callers left for the desk, oldest first.

import { get, post } from "./api.js";
import { loader, pager, repeat, searchBox, updateRows, when } from "./lists.js";
import { showStatus } from "./status.js";
import { openTranscript } from "./transcript.js";
import { attempt, el, empty, fill, icon, toast } from "./ui.js";

const POLL_MS = 3000;

export async function show(root, signal) {
  const wanted = { done: false, text: "", page: 0 };
  const [list, nothing] = [el("ol.stack", { ariaLabel: "Requests" }), el("div")];
  const change = (changes) => {
    Object.assign(wanted, { page: 0 }, changes);
    return load();
  };
  const pages = pager((page) => change({ page }).then(() => list.firstChild?.focus()));
  const choices = [false, true].map((done) =>
    el("button", { type: "button", onclick: () => change({ done }) }, done ? "Done" : "To do"),
  );

  const load = loader(
    () => get("requests", wanted),
    ({ threads, total, page_rows: rows }) => {
      if (!threads.length && wanted.page) return change({ page: wanted.page - 1 });
      choices.forEach((button, done) => (button.ariaPressed = Boolean(done) === wanted.done));
      updateRows(list, threads, (thread) => card(thread, mark));
      fill(nothing, !threads.length && nothingFound(wanted));
      pages.show(wanted.page, rows, total);
    },
  );

  const mark = attempt(async (ids, done, title) => {
    await post("requests/done", { ids, done });
    toast(`${done ? "Done" : "To do again"}: ${title}`, () => mark(ids, !done, title));
    await Promise.all([load(), showStatus()]);
  });

  fill(
    root,
    el(".heading", el("h2", "Inbox"), el(".segments", { role: "group", ariaLabel: "Show" }, choices)),
    el(".row", searchBox("Search names, numbers, words", (text) => change({ text }))),
    list,
    nothing,
    pages.element,
  );
  await repeat(load, POLL_MS, signal);
}

function nothingFound({ done, text }) {
  if (text.trim()) return empty("Nothing matches", `Try fewer words, or look under ${done ? "To do" : "Done"}.`);
  if (done) return empty("Nothing is done yet", "What you mark as done is kept here, and can be undone.");
  return empty("Nothing to do", "New messages and requests appear here as callers leave them.");
}

function card({ requests, related }, mark) {
  const [first, ...later] = requests;
  const isDone = requests.every((request) => request.done);
  const name = requests.findLast((request) => request.values.name)?.values.name;
  const title = name ? `${first.title} from ${name}` : first.title;
  const ids = requests.filter((request) => request.done === isDone).map((request) => request.id);
  // The second half of a double click would land on the next request.
  const onclick = (event) => event.detail < 2 && mark(ids, !isDone, title);
  const action = isDone
    ? el("button", { type: "button", ariaLabel: `Undo: ${title}`, onclick }, "Undo")
    : el("button.primary", { type: "button", ariaLabel: `Done: ${title}`, onclick }, icon("check"), "Done");
  const transcript = attempt(() => openTranscript(first.conversation));
  return el(
    "li.card.request",
    { tabIndex: -1 },
    el(
      ".heading",
      el("h3", title),
      later.length > 0 && el("span.badge.caution", "Corrected"),
      related.some((other) => other.is_same) && el("span.badge.caution", "Possible duplicate"),
      first.trial && el("span.badge", "Trial"),
      el("time.detail", when(first.at)),
    ),
    particulars(first, later.length ? "" : name),
    later.map((request) => correction(request, first.done && !request.done)),
    related.map(relation),
    el(
      ".row",
      el("button", { type: "button", ariaLabel: `Transcript: ${title}`, onclick: transcript }, "Transcript"),
      el("span.detail.grow", { title: "Reference" }, `#${first.id.slice(0, 8)}`),
      action,
    ),
  );
}

/** The details, but for a name that the title has already given. */
function particulars({ details, values, confirmed, delivery, error }, name) {
  const names = Object.keys(values);
  const rows = details.map(([label, value], place) => {
    const isDiallable = /phone/i.test(label) && names[place] !== "start_of_phone";
    const shown = isDiallable ? el("a", { href: `tel:${value.replace(/[^\d+]/g, "")}` }, value) : value;
    return !(name && names[place] === "name") && [el("dt", label), el("dd", shown)];
  });
  return [
    el("dl", rows),
    !confirmed && el("p.aside", "The caller left before confirming this, so check the details."),
    delivery === "pending" && error && el("p.error", `Not passed on yet: ${error}.`),
  ];
}

function correction(request, isAfterDone) {
  const title = request.task === "message" && request.values.about ? "The caller then said" : "Corrected to";
  return el(
    ".correction",
    el(".heading", el("strong", title), isAfterDone && el("span.badge.urgent", "Came after Done"), el("time.detail", when(request.at))),
    particulars({ ...request, details: request.details.filter(([label]) => label !== "About") }),
  );
}

function relation({ at, is_same: isSame, done }) {
  const what = isSame ? "The same request was also left" : "This number left another request";
  return el("p.aside", `${what}: ${when(at)} (${done ? "done" : "still to do"}).`);
}
