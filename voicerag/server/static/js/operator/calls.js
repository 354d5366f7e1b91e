// Every call, with figures that are also its filters.

import { get } from "./api.js";
import { daysAgo, loader, pager, searchBox, updateRows, when } from "./lists.js";
import { openTranscript } from "./transcript.js";
import { attempt, count, el, empty, fill, notice } from "./ui.js";

const PERIODS = { 0: "Today", 6: "Last 7 days", 29: "Last 30 days", all: "Any day", day: "One day…" };
// A figure's label, then a call's badge and its tone.
const KINDS = {
  calls: ["All calls"],
  answered: ["Fully answered", "Answered", ".good"],
  unanswered: ["Not fully answered", "Not answered", ".caution"],
  request: ["Left a request", "Left a request", ""],
  handoff: ["Sent to a person", "Sent to a person", ""],
  safety: ["Emergencies", "Emergency", ".urgent"],
};

export async function show(root) {
  const wanted = { first_day: daysAgo(6), last_day: "", text: "", kind: "calls", page: 0 };
  const [list, nothing, byTurn] = [el("ol.card.rows", { ariaLabel: "Calls" }), el("div"), el("p.detail", { role: "status" })];
  const change = (changes) => {
    Object.assign(wanted, { page: 0 }, changes);
    return load();
  };
  const pages = pager((page) => change({ page }).then(() => list.firstChild?.focus()));
  const tiles = Object.keys(KINDS).map((kind) => el("button", { type: "button", value: kind, onclick: () => change({ kind }) }));

  const chooseDays = () => {
    day.hidden = period.value !== "day";
    if (!day.hidden) return change({ first_day: day.value, last_day: day.value });
    return change({ first_day: period.value === "all" ? "" : daysAgo(period.value), last_day: "" });
  };
  const options = Object.entries(PERIODS).map(([value, title]) => el("option", { value, selected: value === "6" }, title));
  const period = el("select", { ariaLabel: "Period", onchange: chooseDays }, options);
  const day = el("input", { type: "date", ariaLabel: "Day", value: daysAgo(1), hidden: true, onchange: chooseDays });

  const load = loader(
    () => get("calls", wanted),
    ({ figures, calls, waiting, is_off: isOff, page_rows: rows }) => {
      if (isOff) return fill(root, el("h2", "Calls"), empty("No transcripts are kept", "The journal is off. Set enabled = true under [journal] in voicerag.toml to keep them."));
      for (const tile of tiles) {
        tile.ariaPressed = tile.value === wanted.kind;
        fill(tile, el("strong", figures[tile.value].toLocaleString("en")), el("span", KINDS[tile.value][0]));
      }
      fill(byTurn, turnFigures(figures));
      updateRows(list, calls, row);
      fill(
        nothing,
        !calls.length && empty("No calls found", "Try a longer period, or fewer words."),
        waiting > 0 && notice(`${count(waiting, "earlier turn")} may be this folder's. The command voicerag review --kb says how to take them over.`),
      );
      pages.show(wanted.page, rows, figures[wanted.kind]);
    },
  );

  fill(
    root,
    el(".heading", el("h2", "Calls"), day, period),
    el(".row", searchBox("Search what was said", (text) => change({ text }))),
    el(".figures", { role: "group", ariaLabel: "Outcome" }, tiles),
    byTurn,
    list,
    nothing,
    pages.element,
  );
  await load();
}

function turnFigures({ turns, turns_answered: answered, turns_unanswered: unanswered, delay_ms: delayMs }) {
  const questions = answered + unanswered;
  return [
    turns > 0 && `Callers spoke or typed ${count(turns, "time")}. `,
    questions > 0 &&
      `Of their ${count(questions, "question")}, ${answered.toLocaleString("en")} got an answer (${Math.round((100 * answered) / questions)}%). ` +
        "An answer can still be wrong, so read some. ",
    delayMs !== null && `A spoken reply began after ${(delayMs / 1000).toFixed(1)} seconds on average.`,
  ];
}

function row(call) {
  const badges = Object.entries(KINDS).map(([kind, [, badge, tone]]) => badge && call[kind] > 0 && el(`span.badge${tone}`, badge));
  return el(
    "li",
    { tabIndex: -1 },
    el(
      "button.call",
      { type: "button", onclick: attempt(() => openTranscript(call.id)) },
      el("span.grow", el("strong", call.heard || "Nothing was made out"), el("span.detail", `${when(call.at)} · ${count(call.turns, "exchange")}`)),
      el("span.row", badges),
    ),
  );
}
