// What must be seen from every view: how much is to do, and what keeps it from the desk.

import { byId } from "../dom.js";
import { get } from "./api.js";
import { setToday, updateRows } from "./lists.js";
import { count, notice } from "./ui.js";

function warnings(status) {
  const { unsent, stranded, failing } = status;
  const isUntold = !status.has_destination && (unsent || status.takes_requests);
  return [
    status.store_fails && "Messages and requests cannot be saved, and callers are told so. Check the server's disk.",
    status.journal_fails && "Calls are answered, but their transcripts cannot be saved. Check the server's disk.",
    isUntold &&
      `${unsent ? `${count(unsent, "request")} here ${unsent === 1 ? "has" : "have"} nowhere to go. ` : ""}` +
        "Nobody is told when a caller leaves a message, so keep this page open, or set notify under [requests] in voicerag.toml for e-mail, chat or push.",
    failing && status.has_destination && `${count(failing, "request")} could not be passed on yet. It keeps trying; meanwhile, use the inbox.`,
    stranded && `${count(stranded, "request")} may have been left for an earlier copy of this folder. The command voicerag requests --kb says how to take them over.`,
  ].filter(Boolean);
}

export async function showStatus() {
  const status = await get("status");
  setToday(status.today);
  const toDo = status.to_do ? status.to_do.toLocaleString("en") : "";
  byId("to-do").textContent = toDo;
  document.title = toDo ? `(${toDo}) Front desk` : "Front desk";
  updateRows(byId("warnings"), warnings(status), notice);
}
