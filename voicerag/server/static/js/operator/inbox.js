// The requests that callers left.

import { get } from "./api.js";
import { el, fill } from "./ui.js";

export async function show(root) {
  const { requests } = await get("requests");
  const row = ({ task, values }) => el("li", `${task}: ${Object.values(values).join(", ")}`);
  fill(root, el(".heading", el("h2", "Inbox")), el("ol.card.rows", requests.map(row)));
}
