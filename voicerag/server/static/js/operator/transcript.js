// One call, turn by turn, in the caller's own words.

import { get, send } from "./api.js";
import { when } from "./lists.js";
import { el, empty, fill, icon, openDialog } from "./ui.js";

const OUTCOMES = {
  refused: ["Not answered", "caution"],
  clarify: ["Asked back", ""],
  handoff: ["Sent to a person", ""],
  safety: ["Emergency", "urgent"],
};
let sound;
let playing;

export async function openTranscript(conversation) {
  const turns = await get(`calls/${encodeURIComponent(conversation || "-")}`);
  const dialog = turns.length
    ? openDialog(`Call: ${when(turns[0].at)}`, el("ol.stack", turns.map((turn) => exchange(conversation, turn))), el("p.detail", `Call ${conversation}`))
    : openDialog("Call", empty("No transcript is kept", "It has expired or been erased, or the journal was off."));
  dialog.addEventListener("close", () => playing?.stop());
}

function exchange(conversation, turn) {
  const [outcome, tone] = OUTCOMES[turn.outcome] ?? [];
  const note = el("p", { role: "status" });
  const noting = (action) => async (event) => {
    try {
      const said = await action(event.currentTarget);
      if (said) fill(note, el("span.detail", said));
    } catch (error) {
      fill(note, el("span.error", error.message));
    }
  };
  const fix = noting(async () => (await import("./fix.js")).fix({ ...turn, title: turn.sources[0]?.[0] }));
  const listen = noting((button) => play(`calls/${encodeURIComponent(conversation)}/audio/${turn.number}`, button));
  return el(
    "li.exchange",
    el(
      ".said",
      turn.has_audio && el("button.quiet", { type: "button", ariaLabel: `Listen: ${turn.heard}`, ariaPressed: false, onclick: listen }, icon("play")),
      el("p", el("span.unseen", "Caller: "), turn.heard || el("em", "Nothing was made out")),
    ),
    el(
      ".replied",
      el("p", el("span.unseen", "Assistant: "), turn.reply || el("em", "No reply")),
      el(
        ".row",
        outcome && el(`span.badge${tone && `.${tone}`}`, outcome),
        turn.interrupted && el("span.badge", "Interrupted"),
        turn.method === "pinned" && el("span.badge.good", "Your own answer"),
        turn.method !== "pinned" &&
          turn.sources.map(([title, evidence]) => el("details", el("summary", icon("document"), title), el("blockquote", evidence))),
        turn.heard && el("button.quiet", { type: "button", ariaLabel: `This was wrong: ${turn.heard}`, onclick: fix }, icon("flag"), "This was wrong"),
      ),
      note,
    ),
  );
}

/** Through Web Audio, since an audio element could not send the token. A second press stops it. */
async function play(path, button) {
  playing?.stop();
  if (button.ariaPressed === "true") return;
  sound ??= new AudioContext();
  const buffer = await sound.decodeAudioData(await (await send(path)).arrayBuffer());
  playing?.stop();
  playing = Object.assign(sound.createBufferSource(), { buffer, onended: () => (button.ariaPressed = false) });
  playing.connect(sound.destination);
  playing.start();
  button.ariaPressed = true;
}
