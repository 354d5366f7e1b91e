// The visitor's page: wires the controls to the call, and the call to what is shown.

import { fetchAbout } from "./about.js";
import { Call } from "./call.js";
import { byId, setHidden } from "./dom.js";
import { makeHoldable } from "./hold-button.js";
import { watchLobby } from "./lobby.js";
import { connectionProblem, hideNotice, microphoneProblem, showNotice } from "./notice.js";
import { showLevel, showStatus } from "./status.js";
import { Transcript } from "./transcript.js";

const options = new URLSearchParams(location.search);
const call = new Call();
const transcript = new Transcript();
const question = byId("question");
const isHoldMode = () => byId("hold").checked;
const hasBegun = () => !transcript.isEmpty || call.activity !== "closed";
const typeInstead = () => question.focus();
let retry = typeInstead;

function showAbout({ name, greeting, contact }) {
  if (name) document.title = byId("name").textContent = name;
  if (greeting) byId("greeting").textContent = greeting;
  if (contact) byId("contact").textContent = contact;
}

function refresh() {
  showStatus(call, isHoldMode());
  setHidden(byId("restart"), !hasBegun(), byId("talk"));
}

function announce(text) {
  const line = document.createElement("p"); // A new node is read out even if its words are the same.
  line.textContent = text;
  byId("announcer").replaceChildren(line);
}

function sendTyped() {
  const text = question.value.trim();
  if (!text) return typeInstead();
  hideNotice();
  question.value = "";
  retry = sendTyped;
  transcript.addTyped(text);
  call.ask(text);
}

function restoreTyped() {
  question.value = [transcript.takeBackTyped(), question.value].filter(Boolean).join(" ");
}

function listen() {
  hideNotice();
  retry = () => (isHoldMode() ? byId("talk").focus() : listen());
  call.listen(isHoldMode() ? "held" : "hands-free", { greet: !hasBegun() });
}

function startOver() {
  transcript.clear();
  question.value = "";
  byId("typing").prepend(question); // Moving the box drops its undo history, and a phone's keyboard.
  if (options.has("lobby")) byId("hands-free").checked = true;
  hideNotice();
  announce("");
  call.reset();
}

byId("typing").onsubmit = (event) => {
  event.preventDefault();
  sendTyped();
};
byId("talk").onclick = () => {
  if (isHoldMode()) return;
  if (call.listening === "off") listen();
  else call.stopListening();
};
makeHoldable(byId("talk"), {
  isEnabled: isHoldMode,
  isHeld: () => call.listening !== "off",
  begin: listen,
  end: () => call.release(),
});
byId("modes").onchange = () => call.stopListening();
byId("sound").onclick = () => call.setSound(!call.hasSound);
byId("stop").onclick = () => call.interrupt();
byId("restart").onclick = startOver;
document.addEventListener("keydown", ({ key, repeat }) => {
  if (key === "Escape" && !repeat) call.interrupt();
});
window.addEventListener("pagehide", startOver);

call.on("change", refresh);
call.on("level", showLevel);
call.on("ready", showAbout);
call.on("caption", ({ text }) => text && transcript.showGuess(text));
call.on("progress", ({ share }) => {
  transcript.showProgress(share);
  transcript.followSpeech();
});
call.on("turn", ({ record }) => transcript.endReply(record));
call.on("state", ({ state }) => {
  if (state === "idle" || state === "speaking") transcript.dropGuess();
  if (state === "idle") transcript.showProgress(1);
});
call.on("reply", ({ text, record, titles }) => {
  if (!record && text === byId("greeting").textContent) return;
  transcript.addReply(text, record, titles);
  if (!call.hasSound) announce(text);
});
call.on("error", ({ message }) => {
  restoreTyped();
  showNotice(message, "Edit", typeInstead);
});
call.on("ended", () => {
  if (transcript.awaitsReply) return;
  transcript.addBreak("Conversation ended");
  call.hangUp();
});
call.on("closed", (closing) => {
  const isUnnoticed = closing.reason === "silence" && !transcript.awaitsReply;
  while (transcript.awaitsReply) restoreTyped();
  transcript.addBreak(isUnnoticed ? closing.message : "Conversation ended");
  refresh();
  if (isUnnoticed) return;
  const contact = byId("contact").textContent;
  showNotice(`${connectionProblem(closing)} ${contact}`, "Try again", () => retry());
});
call.on("microphone-failed", (cause) => {
  showNotice(microphoneProblem(cause), "Type instead", typeInstead);
});

if (options.has("lobby")) {
  watchLobby(call, Number(options.get("lobby")), {
    hasVisitor: () =>
      hasBegun() || question.value || call.listening !== "off" || !byId("notice").hidden,
    forget: startOver,
    clearCaptions: () => transcript.clear(),
  });
}
refresh();
parent.postMessage("voicerag-ready", "*"); // For embed.js, which cannot see whether its frame loaded.
showAbout(await fetchAbout());
