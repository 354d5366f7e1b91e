// A shared screen: notices that the visitor has gone, so that the next one sees nothing of theirs.

import { byId } from "./dom.js";
import { hideNotice, showNotice } from "./notice.js";

const USUAL_IDLE_S = 45;
const LEAST_IDLE_S = 20;
const WARNING_S = 10;
const AFTER_GOODBYE_S = 4;
// Talk in the room gets nowhere, and must not keep a conversation on the screen.
const MAX_MISSES = 3;

export function watchLobby(call, idleS, { hasVisitor, forget, clearCaptions }) {
  const allowedS = Math.max(LEAST_IDLE_S, idleS || USUAL_IDLE_S);
  let leftS = allowedS;
  let misses = 0;
  let lastTask = "null";
  let isForVisitor = true;
  let hasLeft = false;
  let isWarning = false;

  function stay() {
    if (hasLeft) return;
    leftS = allowedS;
    if (isWarning) hideNotice();
    isWarning = false;
  }

  function expectNext() {
    hasLeft = false;
    noteTouch();
  }

  function tick() {
    if (!hasVisitor()) return expectNext();
    // Speech may be the visitor's or the room's, so it slows the count without stopping it.
    leftS -= ["hearing", "thinking"].includes(call.activity) ? 0.25 : 1;
    if (leftS <= 0) {
      forget();
      expectNext();
    } else if (leftS <= WARNING_S && leftS > AFTER_GOODBYE_S && !isWarning) {
      isWarning = true;
      showNotice("Are you still there? This screen is about to be cleared.", "I'm still here", stay);
    }
  }

  function noteTouch() {
    misses = 0;
    stay();
  }

  function noteReply({ record }) {
    // Anyone nearby may say "thank you", which also makes a task ask its question again.
    const task = JSON.stringify(record?.task ?? null);
    const isStep = record?.outcome === "task" && task !== lastTask;
    lastTask = task;
    if (isStep || ["answered", "safety"].includes(record?.outcome)) misses = 0;
    else if (record) misses += 1;
    isForVisitor = record?.outcome !== "smalltalk" && misses <= MAX_MISSES;
  }

  document.documentElement.classList.add("lobby");
  byId("restart").querySelector("span").textContent = "I'm done";
  for (const type of ["click", "keyup", "input", "wheel", "touchmove"]) {
    document.addEventListener(type, noteTouch, { passive: true });
  }
  call.on("reply", noteReply);
  for (const type of ["reply", "progress", "turn"]) call.on(type, () => isForVisitor && stay());
  call.on("ended", () => {
    hasLeft = call.activity === "closed";
    if (hasLeft) leftS = AFTER_GOODBYE_S;
  });
  // Whoever types or talks after a goodbye is the next visitor.
  document.addEventListener("beforeinput", ({ target }) => {
    if (!hasLeft) return;
    forget();
    expectNext();
    target.focus();
  });
  call.on("change", () => {
    if (!hasLeft || (call.listening === "off" && call.activity === "closed")) return;
    clearCaptions();
    expectNext();
  });
  setInterval(tick, 1000);
}
