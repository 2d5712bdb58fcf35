// Any JSON as elements. All text in it is a player's or a script's, and stays text.

import { fill, make } from "../page/dom.js";

type Cell = Node | string;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  if (!isRecord(value)) return JSON.stringify(value ?? "").replaceAll('"', "");
  return Object.entries(value)
    .map(([key, inner]) => `${key}: ${isRecord(inner) ? `(${textOf(inner)})` : textOf(inner)}`)
    .join(", ");
}

export function table(headings: readonly string[], rows: readonly Cell[][]): HTMLElement {
  if (rows.length === 0) return make("p", "faint", "None.");
  const row = (tag: "th" | "td", cells: readonly Cell[]): HTMLElement =>
    make("tr", "", ...cells.map((cell) => make(tag, "", cell)));
  const body = rows.map((cells) => row("td", cells));
  return make("table", "", headings.length > 0 && row("th", headings), ...body);
}

export function viewOf(data: unknown): HTMLElement {
  if (isRecord(data))
    return table(
      [],
      Object.entries(data).map(([key, value]) => [key, textOf(value)]),
    );
  if (!Array.isArray(data)) return make("p", "", textOf(data));
  if (!data.every(isRecord))
    return table(
      [],
      data.map((item) => [textOf(item)]),
    );
  const columns = [...new Set(data.flatMap((row) => Object.keys(row)))];
  return table(
    columns,
    data.map((row) => columns.map((column) => textOf(row[column]))),
  );
}

/** Leaves the element alone if nothing has changed, so that a selection in it survives. */
export function update(element: Element, ...children: (Node | false)[]): void {
  const next = element.cloneNode() as Element;
  fill(next, ...children);
  if (!next.isEqualNode(element)) fill(element, ...next.childNodes);
}

/** A line through points of a time and a value, from 0 up to `top`. */
export function chart(points: readonly [number, number][], top: number, label: string): SVGElement {
  const draw = (tag: string, attributes: Record<string, string>): SVGElement => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  const [first, last] = [points[0]?.[0] ?? 0, points.at(-1)?.[0] ?? 0];
  const line = points.map(
    ([time, value]) => `${(100 * (time - first)) / (last - first || 1)},${98 - (96 * value) / top}`,
  );
  const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  const svg = draw("svg", { ...frame, role: "img", "aria-label": label });
  svg.append(draw("polyline", { points: line.join(" ") }));
  return svg;
}
