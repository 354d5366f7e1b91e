// Shows what `voicerag review` finds.

import { byId, fromTemplate } from "../dom.js";

const MOST_WORDINGS = 5;
const percent = (share) => (share === null ? "–" : `${Math.round(share * 100)}%`);
const seconds = (ms) => (ms === null ? "–" : `${(ms / 1000).toFixed(1)} s`);
const joined = (parts, between) => parts.filter(Boolean).join(between);

export function showReview(review, onTeach) {
  const { total, days, unanswered, failed_checks: failed } = review;
  const figures = {
    Turns: total.turns,
    Questions: total.questions,
    Refused: percent(total.refusal_rate),
    "Median delay": seconds(total.delay_p50_ms),
  };
  byId("review-note").textContent = joined(
    [
      !review.has_journal && "The journal is off, so there are no turns to review.",
      review.waiting && `${review.waiting} earlier turns may be this folder's; voicerag review --kb says how to take them over.`,
      review.left_out && `${review.left_out} more rows are left out; voicerag review has them all.`,
    ],
    " ",
  );
  byId("figures").replaceChildren(
    ...Object.entries(figures).map(([label, value]) => fromTemplate("figure", { label, value })),
  );
  byId("unanswered").replaceChildren(...unanswered.map((group) => unansweredRow(group, onTeach)));
  byId("failed").replaceChildren(...failed.map(failedRow));
  byId("by-day").replaceChildren(...days.map(dayRow).reverse());
}

function unansweredRow(group, onTeach) {
  const { question, times, day, nearest_source: nearest, also_asked_as: others } = group;
  const row = fromTemplate("unanswered-row", {
    question,
    facts: joined(
      [times > 1 ? `${times} times, last on ${day}` : `Once, on ${day}`, nearest && `nearest: ${nearest}`],
      " · ",
    ),
    others: others.length ? `Also asked as: ${others.slice(0, MOST_WORDINGS).join(" · ")}` : "",
  });
  const button = row.querySelector("button");
  row.querySelector(".badge").hidden = !group.is_taught;
  button.hidden = group.is_taught;
  button.ariaLabel = `Teach an answer to: ${question}`;
  // The other wordings are only near in meaning, and may need another answer.
  button.onclick = () => onTeach(question);
  return row;
}

function failedRow(turn) {
  const drafts = [
    `Not said: ${turn.first_draft} (${turn.first_fault})`,
    turn.second_draft && `Not said: ${turn.second_draft} (${turn.second_fault})`,
    `Said: ${turn.reply}`,
  ];
  return fromTemplate("failed-row", {
    question: turn.question,
    facts: joined([turn.day, turn.source], " · "),
    drafts: joined(drafts, "\n"),
  });
}

function dayRow(day) {
  const rates = [day.refusal_rate, day.retry_rate, day.fallback_rate].map(percent);
  const delays = [day.delay_p50_ms, day.delay_p95_ms].map(seconds);
  const row = document.createElement("tr");
  for (const text of [day.day, day.turns, day.questions, ...rates, ...delays]) {
    row.insertCell().textContent = text;
  }
  return row;
}
