// What went wrong, in plain words, with one button that leads on.

import { byId, setHidden } from "./dom.js";

const MICROPHONE = {
  InsecureContext: "The microphone works only on a secure (https) page. You can still type.",
  NotAllowedError:
    "The microphone is blocked. Allow it in this site's settings, beside the address bar, " +
    "and press the microphone again.",
  NotFoundError: "No microphone was found. Connect one and press the microphone again.",
  NotReadableError: "The microphone could not be started. Another app may be using it.",
};
const UNCONFIRMED = "Any request that you had not confirmed will need to be made again.";
const CONNECTION = {
  busy: "All lines are busy. Please try again in a moment.",
  unreachable: "The assistant cannot be reached. Check your connection and try again.",
  lost: `The connection was lost. ${UNCONFIRMED}`,
  unanswered: `The assistant has stopped answering. ${UNCONFIRMED}`,
};

export const microphoneProblem = (cause) =>
  MICROPHONE[cause] ?? CONNECTION[cause] ?? "This browser could not start the microphone.";

export const connectionProblem = ({ reason, message }) => CONNECTION[reason] ?? message;

export function showNotice(text, label, action) {
  byId("notice").hidden = false;
  byId("notice-text").textContent = text;
  byId("notice-action").textContent = label;
  byId("notice-action").onclick = () => {
    hideNotice();
    action();
  };
}

export function hideNotice() {
  setHidden(byId("notice"), true, byId("talk"));
  byId("notice-text").textContent = "";
}
