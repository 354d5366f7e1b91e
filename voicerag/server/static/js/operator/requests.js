// Shows the requests that callers confirmed.

import { byId, fromTemplate } from "../dom.js";

const DELIVERY = { pending: "Pending", delivered: "Delivered", stored: "Stored here" };
const plain = (name) => name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

export function showRequests({ requests, left_out: leftOut, stranded }) {
  byId("requests").replaceChildren(...requests.map(requestRow));
  byId("requests-note").textContent = [
    leftOut ? `${leftOut} older delivered requests are left out; voicerag requests lists them all.` : "",
    stranded ? `${stranded} more wait for a folder that this one may have replaced; voicerag requests --kb says how to take them over.` : "",
  ].join(" ");
}

function cautions({ confirmed, amends, amended_by: amendedBy, failing }) {
  return [
    ...(failing ? ["Delivery keeps failing: deal with this from here."] : []),
    ...(confirmed ? [] : ["Unconfirmed: the caller left before confirming this."]),
    ...(amends ? [`Amends request ${amends}.`] : []),
    ...amendedBy.map((later) => `Amended by request ${later}: read that first.`),
  ].join(" ");
}

function requestRow(request) {
  const { id, at, task, values, delivery, attempts, error } = request;
  const lines = Object.entries(values).map(([name, value]) => `${plain(name)}: ${value}`);
  const row = fromTemplate("request-row", {
    task: plain(task),
    caution: cautions(request),
    values: lines.join("\n"),
    facts: at.slice(0, 16).replace("T", " "),
    id,
    error: error && `Try ${attempts} failed: ${error}.`,
    badge: DELIVERY[delivery],
  });
  row.dataset.delivery = delivery;
  return row;
}
