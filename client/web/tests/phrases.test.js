// The page's texts and their uses agree.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fairFor } from "./fair.js";

test("the page uses every text that the realm serves it, and no other", async (t) => {
  const folder = new URL("../page/", import.meta.url);
  const used = readdirSync(folder)
    .filter((name) => /\.(ts|html)$/.test(name))
    .flatMap(
      (name) => readFileSync(new URL(name, folder), "utf8").match(/(?<=")page\.[\w.]+/g) ?? [],
    );
  const daemon = await fairFor(t);
  const served = await (await fetch(`${daemon.url}/messages.json`)).json();
  assert.deepEqual([...new Set(used)].sort(), Object.keys(served).sort());
});
