// What every view is built from. Text always goes in as text, never as markup.

import { byId } from "../dom.js";

const SVG = "http://www.w3.org/2000/svg";
const TOAST_MS = 10_000;
let toastTimer;

/** `el("p.detail", { title: "…", onclick }, "text", child)`. A false or null child is left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  return fill(element, ...children);
}

/** Replaces an element's children, which are given as for `el`. */
export function fill(element, ...children) {
  const isShown = (child) => child !== false && child !== null && child !== undefined && child !== "";
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

/** A symbol of operator-icons.svg. */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `operator-icons.svg#${name}`);
  return svg;
}

export const empty = (title, detail) => el(".empty", el("strong", title), el("p.detail", detail));
export const notice = (...children) => el(".notice", el("p", ...children));
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Says what was just done, with a button to take it back if `undo` is given. */
export function toast(text, undo) {
  const hide = () => fill(byId("toast"));
  const onclick = () => {
    hide();
    undo();
  };
  fill(byId("toast"), el("span", text), undo && el("button", { type: "button", onclick }, "Undo"));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hide, TOAST_MS);
}

/** Shows an error above the view, or with null takes it away. */
export function showProblem(error) {
  byId("problem").hidden = !error;
  byId("problem-text").textContent = error?.message ?? "";
}

/** Wraps an event's handler, so that its failure is shown. */
export const attempt = (action) => async (...given) => {
  try {
    await action(...given);
    showProblem(null);
  } catch (error) {
    if (error.name !== "AbortError") showProblem(error);
  }
};

/** Opens a modal dialog. It leaves the page when it closes, by `close()` or by Escape. */
export function openDialog(title, ...children) {
  const onclick = () => dialog.close();
  const dialog = el(
    "dialog",
    { ariaLabel: title, onclose: () => dialog.remove() },
    el(".heading", el("h2", title), el("button.quiet", { type: "button", ariaLabel: "Close", onclick }, icon("close"))),
    el(".stack", ...children),
  );
  document.body.appendChild(dialog).showModal();
  return dialog;
}
