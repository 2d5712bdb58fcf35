// A phone that loses its signal without a word, or is told to come back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { botFor } from "./bots.js";
import { busyFrontOf } from "./busy.js";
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
  await ann.sees(".banner", "Reconnecting");
  await until(() => !daemon.ask("accounts")[0].playing);
  daemon.run("set", id, "Health.points=4");
  daemon.run("move", id, "town:33,8");

  way.thaw();
  await ann.sees(".card", /You were away for \d+s/);
  await ann.sees(".card .change", /You lost \d+ points of health/);
  await ann.sees(".card .change", "somewhere else");
  assert.deepEqual(await ann.layoutFaults(".card .change"), []);
  await ann.shoots("back");
  assert.equal(await ann.page.inputValue(".chat input"), "never sent");
  assert.deepEqual(daemon.ask("locate", id).at, [33, 8, 0]);
  assert.doesNotMatch(await ann.page.textContent(".log"), /You say/);
  assert.deepEqual(ann.errors, []);
});

test("one who was killed while the signal was lost is told so", async (t) => {
  const daemon = daemonFor(t).calm();
  // Or a slow machine could park the character before the blow.
  daemon.edit("realm.toml", /^linger_ms = \d+/m, "linger_ms = 60000");
  const { ann, way, id } = await arrive(t, daemon, 0);
  daemon.run("move", id, "town:33,8");
  await ann.standsAt("town 33,8");
  daemon.run("set", id, "Health.max=500", "Health.points=500");
  daemon.run("spawn", "goblin", "town:34,8");
  await ann.sees(".log", "hits you");

  way.freeze();
  daemon.run("set", id, "Health.points=1");
  await ann.sees(".banner", "Reconnecting");
  await until(() => daemon.ask("locate", id).at?.[0] === 22);
  way.thaw();
  await ann.sees(".card", /goblin hits you.*All goes dark/s);
  await ann.sees(".card .change", "somewhere else");
  assert.deepEqual(await ann.layoutFaults(".card .change"), []);
  await ann.shoots("killed");
});

test("one who is told to come back sees why, can cancel, and else gets in unasked", async (t) => {
  const front = await busyFrontOf(t, await daemonFor(t).calm().start(), "Many are logging in.");
  const ann = await Person.open(browserFor(t), front.url, phone);
  await ann.enter("Sign up", "ann");
  await ann.sees(".problem", "Waiting for the realm: Many are logging in.");
  assert.deepEqual(await ann.layoutFaults("[name=cancel]"), []);
  await ann.press("Cancel");
  await ann.sees("#login fieldset:enabled");

  front.refusals = 0;
  await ann.press("Sign up");
  await until(() => front.refusals >= 2);
  front.isBusy = false;
  await ann.standsAt("town 22,10");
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
