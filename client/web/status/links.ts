import { make } from "../page/dom.js";
import type { Link } from "./api.js";
import { isRecord, table } from "./views.js";

const counts = {
  escrow: "In escrow",
  sent: "Sent",
  received: "Received",
  visitors: "Visitors",
  abroad: "Abroad",
} as const;

function isLink(row: unknown): row is Link {
  return (
    isRecord(row) &&
    [row.name, row.state, row.key].every((it) => typeof it === "string") &&
    [row.reason, row.last_trouble].every((it) => it === null || typeof it === "string") &&
    Object.keys(counts).every((key) => typeof row[key] === "number")
  );
}

/** A world's own board of the same name takes the place of the realm's, and may hold anything. */
export function areLinks(data: unknown): data is Link[] {
  return Array.isArray(data) && data.length > 0 && data.every(isLink);
}

/** The reason and the trouble may quote the other realm. */
export function viewOfLink(link: Link): HTMLElement {
  const { name, state, reason, last_trouble: trouble } = link;
  const verdict = make("span", state === "open" ? "good" : "bad", state);
  const keys = Object.keys(counts) as (keyof typeof counts)[];
  return make(
    "article",
    "",
    make("p", "", make("b", "", name), " is ", verdict, reason !== null && `: ${reason}`),
    trouble !== null && trouble !== reason && make("p", "faint", `Last trouble: ${trouble}`),
    table(Object.values(counts), [keys.map((key) => link[key].toLocaleString())]),
  );
}
