// The captions of both sides, and each answer's sources.

import { byId, fromTemplate } from "./dom.js";

const MARGIN_PX = 12;

export class Transcript {
  #list = byId("transcript");
  #scroller = byId("scroller");
  #unanswered = [];
  #guess = null;
  #reply = null;
  #newest = null;

  constructor() {
    // The dock grows with a notice, and a phone's keyboard takes half the screen.
    new ResizeObserver(() => this.#reveal()).observe(this.#scroller);
  }

  get isEmpty() {
    return !this.#list.childElementCount;
  }

  get awaitsReply() {
    return this.#unanswered.length > 0;
  }

  addTyped(text) {
    this.dropGuess();
    this.#unanswered.push({ text, item: this.#add(fromTemplate("visitor", { words: text })) });
  }

  /** Removes the latest typed question that got no reply, and returns its text. */
  takeBackTyped() {
    const { text, item } = this.#unanswered.pop() ?? {};
    item?.remove();
    this.#reveal();
    return text;
  }

  showGuess(text) {
    this.#guess ??= this.#add(fromTemplate("visitor"));
    this.#guess.classList.add("guess");
    this.#guess.querySelector(".words").textContent = text;
    this.#reveal();
  }

  dropGuess() {
    if (!this.#guess) return;
    this.#guess.remove();
    this.#guess = null;
    this.#reveal();
  }

  /** `record` is null for an apology, and `titles` are those of its sources. */
  addReply(text, record, titles) {
    this.dropGuess();
    this.showProgress(1);
    const typed = this.#unanswered.shift();
    if (record) {
      typed?.item.remove();
      this.#add(fromTemplate("visitor", { words: record.heard }));
    }
    this.#reply = text ? { text, record, item: this.#add(replyItem(text, record, titles)) } : null;
    for (const { item } of this.#unanswered) this.#add(item);
  }

  showProgress(share) {
    if (!this.#reply) return;
    const { text, item } = this.#reply;
    const wordEnd = `${text} `.indexOf(" ", Math.floor(text.length * share));
    setWords(item.querySelector(".said"), text.slice(0, wordEnd));
    setWords(item.querySelector(".unsaid"), text.slice(wordEnd));
  }

  /** Keeps the word being spoken in sight, in a reply that is too long to be seen whole. */
  followSpeech() {
    const item = this.#reply?.item;
    if (!item || item.offsetHeight < this.#scroller.clientHeight) return;
    const spokenTo = item.querySelector(".said").getBoundingClientRect().bottom;
    const below = spokenTo + 3 * MARGIN_PX - this.#scroller.getBoundingClientRect().bottom;
    if (below > 0) this.#scroller.scrollTop += below;
  }

  endReply(record) {
    if (record && record.number !== this.#reply?.record?.number) return;
    this.showProgress(1);
    if (record?.interrupted) this.#reply.item.querySelector(".cut-short").hidden = false;
    this.#reply = null;
  }

  /** Marks where the assistant stops remembering what is above. */
  addBreak(text) {
    this.dropGuess();
    this.endReply();
    if (this.#list.lastElementChild?.matches(":not(.aside)")) {
      this.#list.append(fromTemplate("aside", { words: text }));
      this.#reveal();
    }
  }

  clear() {
    this.#unanswered = [];
    this.#guess = this.#reply = this.#newest = null;
    this.#list.replaceChildren();
    this.#reveal();
  }

  #add(item) {
    this.#list.append((this.#newest = item));
    this.#reveal();
    return item;
  }

  // Scrolls to the end, but never past the first line of the newest turn.
  #reveal() {
    document.body.classList.toggle("begun", !this.isEmpty);
    const newest = this.#newest?.isConnected ? this.#newest : this.#list.lastElementChild;
    this.#scroller.scrollTop = newest ? newest.offsetTop - MARGIN_PX : 0;
  }
}

// A phone number is never broken across two lines.
function setWords(element, text) {
  const unbroken = (textContent) =>
    Object.assign(document.createElement("span"), { className: "unbroken", textContent });
  const parts = text.split(/((?:\(\d+\) )?\d+(?:-\d+)+\S*)/);
  element.replaceChildren(...parts.map((part, place) => (place % 2 ? unbroken(part) : part)));
}

function replyItem(text, record, titles) {
  const item = fromTemplate("assistant");
  setWords(item.querySelector(".said"), text);
  item.dataset.outcome = record?.outcome ?? "";
  for (const { source, evidence } of record?.citations ?? []) {
    const citation = fromTemplate("citation", { source: titles[source] || source, evidence });
    citation.ontoggle = () => citation.scrollIntoView({ block: "nearest" });
    item.append(citation);
  }
  return item;
}
