// A world's commands, hotbar, cues and sounds in a real browser, by mouse and by touch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "./daemon.js";
import { fairFor } from "./fair.js";
import { browserFor, centreOf, laptop, Person, phone } from "./page.js";

async function arrive(browser, daemon, name, device) {
  const person = await Person.signUp(browser, daemon, name, device);
  await person.chooses("Mage");
  await person.seesNo(".dialog");
  return person;
}

for (const [name, device] of Object.entries({ laptop, phone })) {
  test(`${name}: the world's commands are on items, things, players and drags`, async (t) => {
    const [browser, daemon] = [browserFor(t), await fairFor(t)];
    const bob = await arrive(browser, daemon, "bob");
    await bob.walks("green", [5, 3]);
    const ann = await arrive(browser, daemon, "ann", device);

    await ann.clicks(5, 3);
    await ann.sees(".menu", "Whisper");
    assert.doesNotMatch(await ann.page.textContent(".menu"), /Banish|Talk/);
    await ann.press("Bet");
    await ann.page.keyboard.type("4\n");
    await bob.sees(".log", "ann bets you 4.");

    await ann.shows("pack");
    const apple = ann.item("inventory", "apple");
    await ann.hits(apple);
    await ann.press("Eat");
    await ann.sees(".log", "Crunch.");
    await ann.picks("Show: coin", await centreOf(apple));
    await ann.sees(".log", "You show the apple to coin.");
    await ann.drags(apple, await ann.pointOf(5, 3));
    await ann.sees(".log", "You show the apple to bob.");
    assert.equal(await bob.item("inventory", "apple").count(), 1);
    await ann.drags(ann.item("inventory", "coin"), await ann.pointOf(3, 3));
    await ann.sees(".log", "You show the coin to elder.");

    daemon.run("move", daemon.characterOf("ann"), "green:7,3");
    await ann.standsAt("green 7,3");
    await ann.picks("Talk", await ann.pointOf(3, 3));
    await ann.sees(".dialog .text", "Welcome");
    assert.deepEqual([...ann.errors, ...bob.errors], []);
  });

  test(`${name}: an ability cools down, and another player sees and hears it`, async (t) => {
    const [browser, daemon] = [browserFor(t), await fairFor(t)];
    const bob = await arrive(browser, daemon, "bob");
    await bob.walks("green", [2, 1]);
    const ann = await arrive(browser, daemon, "ann", device);
    daemon.run("spawn", "rat", "green:8,3");

    await ann.casts("Zap");
    await ann.sees(".hotbar .cooling time", /^\ds$/);
    await ann.sees(".vitals", "8 / 10");
    for (const person of [ann, bob]) {
      // The missile, its words, the last blow, and the rat as it fades.
      for (const text of ["✶", "Crackle!", "−7", "r"]) await person.seesDrawn(text);
      await until(async () => (await person.hears()).volumes.length === 1);
    }
    const [[near], [far]] = [(await ann.hears()).volumes, (await bob.hears()).volumes];
    assert.ok(far < near, `${far} < ${near}`);
    await ann.seesNo(".hotbar .cooling");

    await ann.casts("Hurry");
    await ann.sees(".vitals .effects", /haste 8\ds/);
    await ann.casts("Sign");
    assert.equal(await ann.page.inputValue(".chat input:focus"), "/sign ");
    assert.deepEqual([...ann.errors, ...bob.errors], []);
  });
}

test("a key aims at the foe under the pointer, and wins over the page's own", async (t) => {
  const [browser, daemon] = [browserFor(t), await fairFor(t)];
  const ann = await arrive(browser, daemon, "ann");
  const [near] = ["7,3", "9,4"].map((at) => daemon.run("spawn", "rat", `green:${at}`).trim());
  await ann.finds("rat", 9, 4);
  await ann.page.keyboard.press("1");
  await ann.seesDrawn("−7");
  assert.equal(daemon.ask("inspect", near).properties.Health.points, 7);

  await ann.page.keyboard.press("g");
  assert.equal(await ann.page.inputValue(".chat input:focus"), "/sign ");
  assert.doesNotMatch(await ann.page.textContent(".log"), /nothing on the ground/);
});

test("with reduced motion, floating text stays where it is", async (t) => {
  const [browser, daemon] = [browserFor(t), await fairFor(t)];
  const ann = await arrive(browser, daemon, "ann", { ...laptop, reducedMotion: "reduce" });
  await ann.pointOf(6, 3);
  await ann.page.evaluate(() => {
    const { prototype } = CanvasRenderingContext2D;
    const { fillText } = prototype;
    window.heights = [];
    prototype.fillText = function (text, x, y) {
      if (text === "Whoosh!") window.heights.push(y);
      fillText.call(this, text, x, y);
    };
  });
  const heights = () => ann.page.evaluate(() => window.heights);
  await ann.casts("Hurry");
  await until(async () => (await heights()).length > 1);
  assert.equal(new Set(await heights()).size, 1);
});

test("a blow shows once, though prediction, a cue and the health all tell of it", async (t) => {
  const [browser, daemon] = [browserFor(t), await fairFor(t)];
  const bob = await arrive(browser, daemon, "bob");
  await bob.walks("green", [4, 1]);
  const ann = await arrive(browser, daemon, "ann");
  const rat = daemon.run("spawn", "rat", "green:7,3").trim();
  await ann.finds("rat", 7, 3);
  await ann.taps("Space");
  for (const person of [ann, bob]) {
    await person.finds("rat 5 / 7", 7, 3);
    await person.seesDrawn("−2");
    assert.deepEqual([await person.mostDrawn("−2"), await person.mostDrawn("swing")], [1, 1]);
  }

  daemon.run("set", rat, "Health.points=6");
  await ann.seesDrawn("+1");
});

test("the mute silences sounds and music, and is remembered", async (t) => {
  const [browser, daemon] = [browserFor(t), await fairFor(t)];
  const ann = await arrive(browser, daemon, "ann");
  await until(async () => (await ann.hears()).music === "/assets/tune.wav");
  await ann.press("Mute");
  assert.equal((await ann.hears()).music, "");

  ann.requests.length = 0;
  await ann.page.reload();
  await ann.casts("Hurry");
  await ann.seesDrawn("Whoosh!");
  assert.deepEqual(await ann.hears(), { volumes: [], music: "" });
  assert.ok(!ann.requests.some((url) => url.endsWith(".wav")));

  await ann.page.keyboard.press("m");
  await ann.casts("Hurry");
  await until(async () => (await ann.hears()).volumes.length === 1);
  assert.deepEqual(await ann.hears(), { volumes: [1], music: "/assets/tune.wav" });
  assert.ok(ann.requests.includes(`${daemon.url}/assets/whoosh.wav`));
  assert.deepEqual(ann.errors, []);
});
