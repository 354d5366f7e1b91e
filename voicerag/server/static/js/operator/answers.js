// Answers: what was taught, what callers could not be told, and the organisation's details.

import { get, post } from "./api.js";
import { outcomeOf, replyOf, teach } from "./fix.js";
import { watchChanges } from "./rehearsal.js";
import { attempt, el, empty, fill, showProblem, toast } from "./ui.js";

const GROUPS_AT_A_TIME = 5;
const GROUPING_PAUSE_MS = 300;
const DETAILS = {
  name: ["Name"],
  phone: ["Phone"],
  email: ["E-mail"],
  website: ["Website"],
  address: ["Address", "textarea"],
  hours: ["Opening hours", "textarea", "For example: Mon-Fri 9am-5pm, Sat 10am-2pm, Sun closed"],
  greeting: ["Greeting", "textarea", "What callers hear first"],
  contact: ["Said after a refusal", "textarea", "For example: Please ask at the desk."],
};

const dayOf = (iso) => new Date(`${iso}T12:00`).toLocaleDateString(undefined, { dateStyle: "medium" });
const button = (kind, label, about, action) =>
  el(`button${kind}`, { type: "button", ariaLabel: `${label}: ${about}`, onclick: attempt(action) }, label);

export async function show(root, signal) {
  const [changes, taught, unanswered, pages] = [el("div", { role: "status" }), el("div"), el("section.stack"), el("section.stack")];
  const search = el("input", { type: "search", ariaLabel: "Search the answers", placeholder: "Search", oninput: showTaught });
  const add = el("button.primary", { type: "button", onclick: attempt(() => open({ title: "Teach an answer" })) }, "Teach an answer");
  const checkChanges = watchChanges(changes, signal);
  let saved = await get("answers");
  let groupsShown = GROUPS_AT_A_TIME;

  async function refresh(sentence, undo) {
    saved = await get("answers");
    showTaught();
    if (sentence) toast(sentence, undo && attempt(undo));
    if (document.activeElement === document.body) add.focus({ preventScroll: true });
    checkChanges();
    await showUnanswered();
  }

  async function open(options) {
    await refresh(await teach(options));
  }

  /** The list is read again even if the change was refused, since a colleague's may be why. */
  async function change(path, body, sentence, undo) {
    const result = await post(path, body).catch(async (failure) => {
      await refresh();
      throw failure;
    });
    await refresh(outcomeOf(result, sentence), undo);
  }

  function taughtRow([answer, against]) {
    const [question, ...others] = answer.questions;
    const hasEnded = answer.until && answer.until < saved.today;
    const lesson = { ...answer, reply: answer.reply || null };
    const known = against?.sentence ? { despite: [...answer.despite, against.sentence] } : { source: "" };
    const remove = () => change("answers/remove", answer, "Removed.", !hasEnded && (() => change("answers", lesson, "Put back.")));
    return el(
      "li.entry",
      el(
        ".words",
        el(".row", el("strong", question), answer.until && el(`span.badge${hasEnded ? ".caution" : ""}`, `${hasEnded ? "Ended" : "Until"} ${dayOf(answer.until)}`)),
        others.length > 0 && el("p.detail", others.join(" · ")),
        el(answer.refuse ? "p.detail" : "p", replyOf(answer)),
      ),
      el(".row", button(".quiet", "Remove", question, remove), button("", "Edit", question, () => open({ title: "Edit the answer", old: answer }))),
      against && !hasEnded && el(
        ".notice",
        el("p", "The page ", el("strong", against.source), against.sentence ? ` says otherwise: “${against.sentence}”` : ", from which this was copied, no longer says it."),
        button("", "Keep my answer", question, () => change("answers", { ...lesson, ...known, old: answer }, "Kept.")),
      ),
    );
  }

  function showTaught() {
    const wanted = search.value.trim().toLowerCase();
    const found = saved.answers.filter(([answer]) => `${answer.questions} ${answer.reply}`.toLowerCase().includes(wanted));
    // The newest first, after any that the site disagrees with.
    found.reverse().sort((one, other) => Boolean(other[1]) - Boolean(one[1]));
    search.hidden = saved.answers.length <= GROUPS_AT_A_TIME && !wanted;
    const none = wanted ? empty("No answer has those words") : empty("Nothing is taught yet", "An answer that you teach is said word for word, ahead of your pages.");
    fill(taught, found.length ? el("ol.card.rows", { ariaLabel: "Taught answers" }, found.map(taughtRow)) : none);
    const pageRow = (text) => el("li.entry", el(".words", text.replace(/^\//, "")), button("", "Put back", text, () => change("pages/put-back", { text }, "The page is back in use.")));
    fill(pages, saved.left_out.length > 0 && [el("h3", "Pages left out"), el("ol.card.rows", saved.left_out.map(pageRow))]);
  }

  /** After a start, grouping takes several requests. The first result stands until the last. */
  async function showUnanswered(isFirst = true) {
    const { groups, is_complete: isComplete } = await get("answers/unanswered");
    if (!isComplete) setTimeout(() => signal.aborted || showUnanswered(false).catch(showProblem), GROUPING_PAUSE_MS);
    if (!isComplete && !isFirst) return;
    const row = ({ question, also_asked_as: others, times, day }) =>
      el(
        "li.entry",
        el(".words", el("strong", question), others.length > 0 && el("p.detail", others.slice(0, 3).join(" · ")), el("p.detail", `Asked ${times === 1 ? "on" : `${times} times, last on`} ${dayOf(day)}`)),
        button("", "Answer it", question, () => open({ title: "Teach an answer", questions: [question], others: others.slice(0, 10) })),
      );
    const list = el("ol.card.rows", { ariaLabel: "Unanswered questions" }, groups.slice(0, groupsShown).map(row));
    const onclick = () => {
      const next = groups.slice(groupsShown, (groupsShown += 4 * GROUPS_AT_A_TIME)).map(row);
      list.append(...next);
      next[0].querySelector("button").focus();
      more.hidden = groupsShown >= groups.length;
    };
    const more = el("button.more", { type: "button", hidden: groupsShown >= groups.length, onclick }, "Show more");
    fill(unanswered, groups.length > 0 && [el("h3", "Asked lately, and not answered"), list, more]);
  }

  fill(root, el(".heading", el("h2", "Answers"), search, add), changes, taught, unanswered, detailsForm(saved.details, refresh), pages);
  showTaught();
  checkChanges();
  await showUnanswered();
}

/** Only the fields that were edited are sent, so a colleague's changes to the others stand. */
function detailsForm(seen, refresh) {
  const error = el("p.error", { role: "alert" });
  const fields = Object.entries(DETAILS).map(([name, [label, tag = "input", placeholder = ""]]) => {
    const input = el(tag, { value: seen[name], placeholder, maxLength: 1000 });
    return { name, label, input };
  });
  const isEdited = ({ name, input }) => input.value.trim() !== seen[name].trim();

  async function submit() {
    const edited = fields.filter(isEdited);
    const changes = Object.fromEntries(edited.map(({ name, input }) => [name, [seen[name], input.value]]));
    const result = await post("details", changes).catch((failure) => ({ failure }));
    const { details } = await get("answers");
    const theirs = edited.filter(({ name }) => details[name] !== seen[name]).map(({ name, label }) => `${label} is now “${details[name]}”.`);
    for (const field of fields) if (!(result.failure && isEdited(field))) field.input.value = details[field.name];
    seen = details;
    if (result.failure) throw new Error([result.failure.message, ...theirs, theirs.length ? "Save again to replace that with yours." : ""].join(" "));
    await refresh(outcomeOf(result, "Your details are saved."));
  }

  const onsubmit = (event) => {
    event.preventDefault();
    fill(error);
    submit().catch((failure) => fill(error, failure.message));
  };
  return el(
    "section.stack",
    el("div", el("h3", "Your details"), el("p.detail", "Callers hear these ahead of anything on your pages.")),
    el("form.card.details", { onsubmit, autocomplete: "off" }, fields.map(({ label, input }) => el("label", label, input)), el(".actions", error, el("button.primary", "Save details"))),
  );
}
