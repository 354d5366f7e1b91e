// The dialog in which an answer is taught or edited, or a wrong reply is put right.

import { post } from "./api.js";
import { count, el, fill, openDialog } from "./ui.js";

const WAYS = { passage: "Choose a passage", write: "Write the answer", refuse: "Refuse it", page: "Leave the page out" };
const REFUSED = "Always refused.";

/** "This was wrong", for a turn `{heard, query, reply, source, number}`. `sentence` is where to look first. */
export function fix(turn) {
  // A follow-up such as "and on Sunday?" cannot be taught as it was said.
  const question = turn.number === 1 ? turn.heard : turn.query || turn.heard;
  return teach({ title: "This was wrong", turn, questions: [question], way: "passage" });
}

/**
 * Resolves to a sentence that says what was done, or to null.
 * `old` is an answer to edit, and `others` are wordings that may mean the same.
 */
export function teach({ title, turn, old = null, questions = old?.questions ?? [], others = [], way = "write" }) {
  const asked = el("textarea", { rows: Math.min(questions.length + 1, 5), required: true, value: questions.join("\n") });
  const reply = el("textarea", { rows: 4, maxLength: 2000, value: old?.reply ?? "" });
  const until = el("input", { type: "date", value: old?.until ?? "" });
  const alike = others.map((value) => el("input", { type: "checkbox", value }));
  const effects = el(".stack.effects", { role: "status" });
  const error = el("p.error", { role: "alert" });
  const [save, inShort] = [el("button.primary"), el("p.detail.grow")];
  let copied = old?.source ? { source: old.source, text: old.reply } : null;
  let previewed = { key: null, found: null };
  let done = null;
  let pending = null;

  const wordings = () => [
    ...asked.value.split("\n").filter((line) => line.trim()),
    ...alike.filter((box) => box.checked).map((box) => box.value),
  ];
  const showing = (action) => async (event) => {
    event?.preventDefault();
    try {
      fill(error);
      await action();
    } catch (failure) {
      fill(error, failure.message).scrollIntoView({ block: "nearest" });
    }
  };

  /** Whether it showed something that the operator has not seen. */
  async function preview() {
    const key = JSON.stringify(wordings());
    if (!wordings().length) return false;
    // It costs the judge seconds, so a quick Save waits for the one that is under way.
    if (pending?.key !== key) pending = { key, found: post("answers/preview", { questions: wordings(), reply: null, old }) };
    const mine = pending;
    const seen = JSON.stringify(previewed.found);
    const found = await mine.found.finally(() => pending === mine && (pending = null));
    if (key !== JSON.stringify(wordings())) return true;
    const isNews = JSON.stringify(found) !== seen;
    previewed = { key, found };
    fill(effects, effectsOf(found));
    // The list may be out of sight, and this is beside the button.
    const { replaces, takes_over: taken } = found;
    fill(inShort, replaces.length > 0 && `Replaces ${count(replaces.length, "answer")}. `, taken.length > 0 && `Takes over ${count(taken.length, "recent question")}.`);
    return isNews && (found.is_gone || found.replaces.length + found.takes_over.length > 0);
  }

  async function submit() {
    if (way === "page") return finish(await post("pages/leave-out", { text: turn.source }), "The page is left out.");
    if (way !== "refuse" && !reply.value.trim()) {
      throw new Error(way === "passage" ? "Choose a passage, or write the answer." : "Write what callers should hear.");
    }
    if (previewed.key !== JSON.stringify(wordings()) && (await preview())) {
      effects.scrollIntoView({ block: "nearest" });
      throw new Error("Not saved yet. See what it would change, then save again.");
    }
    const text = way === "refuse" ? null : reply.value.trim();
    const lesson = {
      questions: wordings(),
      reply: text,
      until: until.value || null,
      source: text && copied?.text.includes(text) ? copied.source : "",
      despite: text === old?.reply ? old.despite : [],
      old: previewed.found?.is_gone ? null : old,
      seen: previewed.found?.replaces ?? [],
    };
    const result = await post("answers", lesson).catch(async (failure) => {
      await preview().catch(() => {});
      throw failure;
    });
    finish(result, text ? "Saved. Callers now hear your answer." : "Saved. That question is now refused.");
  }

  function finish(result, sentence) {
    done = outcomeOf(result, sentence);
    dialog.close();
  }

  const chooser = passageChooser(showing, (passage) => {
    copied = passage;
    reply.value = passage.text;
    arrange();
    // Arrow keys choose as they move, and the choice must stay in sight.
    if (!document.activeElement.matches(":focus-visible")) parts.reply.scrollIntoView({ block: "nearest" });
  });
  const parts = {
    passage: chooser.element,
    reply: el("label", "What callers hear, word for word", reply),
    refuse: el("p.detail", "Callers will hear that the assistant does not have that information."),
    page: el("p", "Nothing on the page ", el("strong", turn?.source), " will be said to any caller. The file stays in the folder, and you can put it back under Answers."),
    lesson: el(
      ".stack",
      el("label", el("span", "Questions ", el("span.detail", "one wording a line")), asked),
      others.length > 0 && el("fieldset.choices", el("legend", "Tick those that mean the same"), alike.map((box) => el("label", box, box.value))),
    ),
    ending: el(".stack", el("label.until", el("span", "Last day ", el("span.detail", "optional")), until), effects),
  };

  function arrange() {
    parts.passage.hidden = way !== "passage";
    parts.reply.hidden = !(way === "write" || (way === "passage" && reply.value));
    parts.refuse.hidden = way !== "refuse";
    parts.page.hidden = way !== "page";
    parts.lesson.hidden = parts.ending.hidden = inShort.hidden = asked.disabled = way === "page";
    fill(save, way === "page" ? "Leave it out" : "Save");
    if (way === "passage") chooser.start(turn?.sentence || wordings()[0] || "");
  }

  const choose = (name) => () => {
    way = name;
    fill(error);
    arrange();
  };
  if (old?.refuse) way = "refuse";
  const ways = Object.entries(WAYS)
    .filter(([name]) => name !== "page" || turn?.source)
    .map(([name, label]) => el("label", el("input.unseen", { type: "radio", name: "way", checked: name === way, onchange: choose(name) }), label));
  const onsubmit = showing(async () => {
    if (save.ariaBusy) return;
    save.ariaBusy = "true";
    await submit().finally(() => (save.ariaBusy = null));
  });
  const form = el(
    "form.stack.lesson",
    { onsubmit, autocomplete: "off" },
    turn ? el(".quoted", el("strong", turn.heard), el("p", turn.reply)) : parts.lesson,
    el("fieldset.ways", el("legend.unseen", "How to answer"), ways),
    [parts.passage, parts.reply, parts.refuse, parts.page, turn && parts.lesson, parts.ending],
    el(".actions", error, inShort, el("button.quiet", { type: "button", onclick: () => dialog.close() }, "Cancel"), save),
  );
  for (const field of [asked, ...alike]) field.onchange = showing(preview);
  const dialog = openDialog(title, form);
  arrange();
  (turn ? form.querySelector(".ways :checked") : questions.length && way === "write" ? reply : asked).focus();
  showing(preview)();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(done)));
}

/** What to tell the operator after a save, which may not have reached callers. */
export function outcomeOf({ problems, alarming = [] }, sentence) {
  if (alarming.length) return `Saved, but “${alarming[0]}” sounds like an emergency, so callers hear the emergency reply.`;
  return problems.length ? `Saved. ${problems.join(" ")}` : sentence;
}

export const replyOf = (answer) => answer.reply || REFUSED;

function effectsOf({ is_gone, replaces, takes_over }) {
  const list = (rows) => el("ul", rows.map(([question, said]) => el("li", el("strong", question), el("p.detail", said))));
  const taught = list(replaces.map((answer) => [answer.questions.join(" / "), replyOf(answer)]));
  const caution = is_gone
    ? `Someone else has just ${replaces.length ? "changed this answer. Saving replaces theirs:" : "removed this answer, or reworded it. Saving adds yours."}`
    : replaces.length > 0 && "Saving replaces what was taught for the same wording:";
  return [
    caution && el(".notice", el(".grow", el("p", caution), taught)),
    takes_over.length
      ? el(".quoted", el("p", `It would take over ${count(takes_over.length, "recent question")}:`), list(takes_over.map((turn) => [turn.query || turn.heard, `Was told: ${turn.reply}`])))
      : el("p.detail", "It would take over none of the recent questions."),
  ];
}

function passageChooser(showing, onChoice) {
  const list = el("fieldset.choices.passages");
  const words = el("input.grow", { type: "search", ariaLabel: "Search the pages", placeholder: "Search the pages", maxLength: 500 });
  const search = (text) =>
    showing(async () => {
      const { passages } = await post("answers/passages", { text });
      const option = (passage) =>
        el("label", el("input", { type: "radio", name: "passage", onchange: () => onChoice(passage) }), el("span", el("span.detail", passage.headings.slice(-2).join(" › ")), passage.text));
      fill(list, el("legend.unseen", "Passages"), passages.map(option));
    });
  const onclick = (event) => words.value.trim() && search(words.value)(event);
  words.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    onclick(event);
  };
  return {
    element: el(".stack", el(".row", words, el("button", { type: "button", onclick }, "Search")), list),
    start: (text) => text && !list.children.length && search(text)(),
  };
}
