// An answer of many lines, such as that to `help`, set for a narrow screen.

import { make } from "./dom.js";

/** The server lays a table out for a terminal: indented, with its columns two spaces apart. */
const row = /^ +(\S.*?) {2,}(\S.*)$/;

/** Makes one line of a heading and the plain names below it: a phone's chat has few lines. */
export function runTogether(text: string): string {
  const [heading = "", ...names] = text.split("\n");
  const isPlain =
    heading.endsWith(":") && names.every((name) => /^ {2}[^\s,:]+( [^\s,:]+)*$/.test(name));
  if (!isPlain || names.length === 0) return text;
  return `${heading} ${names.map((name) => name.trim()).join(", ")}`;
}

export function setListing(text: string): HTMLElement {
  const lines = text.split("\n");
  const isTable = 2 * lines.filter((line) => row.test(line)).length >= lines.length;
  if (!isTable) return make("pre", "", text);
  const entryOf = (line: string): HTMLElement => {
    const [, term = line.trim(), meaning] = row.exec(line) ?? [];
    return line.startsWith(" ")
      ? make("p", "", make("code", "", term), meaning && make("span", "", meaning))
      : make("p", "", line);
  };
  return make("div", "entries", ...lines.map(entryOf));
}
