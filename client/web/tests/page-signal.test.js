// A phone that loses its signal without a word, over TLS with 150 ms of delay each way.

import assert from "node:assert/strict";
import { test } from "node:test";
import { botFor } from "./bots.js";
import { daemonFor, until } from "./daemon.js";
import { browserFor, Person, phone } from "./page.js";
import { wayTo } from "./way.js";

async function arrive(t, daemon, delayMs) {
  const way = await wayTo(t, await daemon.start(), delayMs);
  const device = { ...phone, isImpatient: true };
  const ann = await Person.open(browserFor(t), way.url, device);
  await ann.enter("Sign up", "ann");
  await ann.standsAt("town 22,10");
  return { ann, way, id: daemon.characterOf("ann") };
}

test("over TLS, a silent loss is told, stops play, and is accounted for afterwards", async (t) => {
  const daemon = daemonFor(t).calm().secure();
  const { ann, way, id } = await arrive(t, daemon, 150);
  assert.match(way.url, /^https:/);

  // watch.test.js holds the 3 s to the millisecond, on a clock that no busy machine can slow.
  way.freeze();
  await ann.sees(".banner");
  for (const key of "aaa") await ann.taps(key);
  await ann.says("never sent");
  await ann.sees(".log .refusal");
  await ann.standsAt("town 22,10");
  daemon.run("set", id, "Health.points=4");
  daemon.run("move", id, "town:33,8");
  await ann.sees(".banner", "Reconnecting");
  await until(() => !daemon.ask("accounts")[0].online);

  way.thaw();
  await ann.sees(".card", /You were away for \d+s/);
  await ann.sees(".card .change", /You lost \d+ points of health/);
  await ann.sees(".card .change", "somewhere else");
  assert.deepEqual(await ann.layoutFaults(".card .change"), []);
  if (process.env.SHOTS) await ann.page.screenshot({ path: `${process.env.SHOTS}/back.png` });
  assert.equal(await ann.page.inputValue(".chat input"), "never sent");
  assert.deepEqual(daemon.ask("locate", id).at, [33, 8, 0]);
  assert.doesNotMatch(await ann.page.textContent(".log"), /You say/);
  assert.deepEqual(ann.errors, []);
});

test("a page that reconnects by itself leaves the character to a newer login", async (t) => {
  const daemon = daemonFor(t).calm();
  const { ann, way } = await arrive(t, daemon, 0);
  way.freeze();
  await ann.sees(".banner", "Reconnecting");
  const other = await botFor(t, daemon, "ann", { create: false });
  way.thaw();
  await ann.sees(".problem", /login/);
  assert.ok((await other.command("look")).done);

  await ann.press("Play here as ann");
  await ann.standsAt("town 22,10");
  await until(() => other.status === "closed");
});
