// The lines of scripts that have failed, from the board `errors`.

import { make } from "../page/dom.js";
import { isRecord, table } from "./views.js";

interface FailingLine {
  readonly where: string;
  readonly count: number;
  readonly last_ms: number;
  readonly dungeon: string;
  readonly message: string;
}

function isFailingLine(row: unknown): row is FailingLine {
  return (
    isRecord(row) &&
    [row.where, row.dungeon, row.message].every((it) => typeof it === "string") &&
    [row.count, row.last_ms].every((it) => typeof it === "number")
  );
}

/** A world's own board of the same name takes the place of the realm's, and may hold anything. */
export function areFailures(data: unknown): data is FailingLine[] {
  return Array.isArray(data) && data.length > 0 && data.every(isFailingLine);
}

export function viewOfFailures(lines: readonly FailingLine[]): HTMLElement {
  return table(
    ["Line", "Times", "Last", "In", "Error"],
    lines.map(({ where, count, last_ms, dungeon, message }) => [
      make("span", "bad", where),
      count.toLocaleString(),
      new Date(last_ms).toLocaleString(),
      dungeon,
      message,
    ]),
  );
}
