// The interactions that the C++ machine's tests have flattened.

import { readFileSync } from "node:fs";
import { fromJsonString } from "@bufbuild/protobuf";
import { RootSchema } from "../dist/interaction.js";

export function linesOf(extension) {
  const file = new URL(`../../../tests/dungeon/interaction/vectors.${extension}`, import.meta.url);
  return readFileSync(file, "utf8").trimEnd().split("\n");
}

const roots = linesOf("jsonl").map((line) => fromJsonString(RootSchema, line));

/** By its key or its name. */
export const find = (word) => roots.find(({ key, name }) => word === key || word === name);
