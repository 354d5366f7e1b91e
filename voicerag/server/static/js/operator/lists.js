// What the inbox and the calls share: days and times, searching, paging and keeping up to date.

import { el, fill, showProblem } from "./ui.js";

const TYPING_MS = 250;

let today;

/** Today is the organisation's, as the stored days are. The desk may be in another time zone. */
export const setToday = (day) => (today = day);

/** YYYY-MM-DD, so many days before today. */
export function daysAgo(days) {
  const day = new Date(`${today}T12:00`);
  day.setDate(day.getDate() - days);
  return day.toLocaleDateString("sv");
}

/** A stored time as the clock showed it where the call was taken, such as "Today, 9:14 AM". */
export function when(at) {
  const moment = new Date(at.slice(0, 16));
  if (Number.isNaN(moment.getTime())) return "";
  const year = moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  const day =
    { [daysAgo(0)]: "Today", [daysAgo(1)]: "Yesterday" }[at.slice(0, 10)] ??
    moment.toLocaleDateString([], { weekday: "short", day: "numeric", month: "short", year });
  return `${day}, ${moment.toLocaleTimeString([], { timeStyle: "short" })}`;
}

export function searchBox(label, onSearch) {
  let timer;
  const oninput = ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(onSearch, TYPING_MS, target.value);
  };
  return el("input.grow", { type: "search", ariaLabel: label, placeholder: label, maxLength: 200, oninput });
}

/** `show` is given the page's number from 0, the rows a page and the rows in all. */
export function pager(onPage) {
  let page = 0;
  const button = (title, step) => el("button", { type: "button", onclick: () => onPage(page + step) }, title);
  const [previous, place, next] = [button("Previous", -1), el("span.detail"), button("Next", 1)];
  const element = el("nav.pager", { ariaLabel: "Pages", hidden: true }, previous, place, next);
  const show = (number, rows, total) => {
    page = number;
    const last = Math.min((page + 1) * rows, total);
    element.hidden = total <= rows;
    previous.disabled = page === 0;
    next.disabled = last === total;
    fill(place, `${(page * rows + 1).toLocaleString("en")}–${last.toLocaleString("en")} of ${total.toLocaleString("en")}`);
  };
  return { element, show };
}

/** A function that fetches and shows, where a reply that was overtaken by a later one is dropped. */
export function loader(fetch, show) {
  let latest = 0;
  let hasFailed = false;
  return async () => {
    const own = ++latest;
    try {
      const found = await fetch();
      // Only its own: a poll must not wipe away the news that a button failed.
      if (hasFailed) showProblem(null);
      hasFailed = false;
      if (own === latest) await show(found);
    } catch (error) {
      hasFailed = true;
      showProblem(error);
    }
  };
}

/** Runs `action` now and again after each pause, until `signal` aborts. */
export async function repeat(action, pauseMs, signal) {
  if (signal.aborted) return;
  await action();
  setTimeout(repeat, pauseMs, action, pauseMs, signal);
}

/** Rows that have not changed are left in place, and so keep their focus and selected text. */
export function updateRows(list, items, build) {
  const old = new Map([...list.children].map((row) => [row.builtFrom, row]));
  const rows = items.map((item) => {
    const builtFrom = daysAgo(0) + JSON.stringify(item);
    return old.get(builtFrom) ?? Object.assign(build(item), { builtFrom });
  });
  const focused = [...list.children].findIndex((row) => row.contains(document.activeElement));
  for (const row of old.values()) if (!rows.includes(row)) row.remove();
  rows.forEach((row, place) => list.children[place] === row || list.insertBefore(row, list.children[place] ?? null));
  if (focused >= 0 && !list.contains(document.activeElement)) (rows[focused] ?? rows.at(-1))?.focus({ preventScroll: true });
}
