// What a press on the page does, and what it is told: by mouse and by touch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { botFor } from "./bots.js";
import { isFirefox } from "./browsers.js";
import { daemonFor, until } from "./daemon.js";
import { fairFor } from "./fair.js";
import { browserFor, centreOf, laptop, Person, phone } from "./page.js";

async function inTown(t, device) {
  const [browser, daemon] = [browserFor(t), await daemonFor(t).calm().start()];
  const ann = await Person.signUp(browser, daemon, "ann", device);
  await ann.closesMenu();
  return { ann, daemon, id: daemon.characterOf("ann") };
}

for (const [name, device] of Object.entries({ laptop, phone })) {
  test(`${name}: a part of a stack is dropped, taken, put, given and split off`, async (t) => {
    const { ann, daemon } = await inTown(t, device);
    await ann.clicks(20, 11);
    await ann.sees(".grid.chest button");
    await ann.sees(".log", "holds: sword, bow, arrow (20), potion");
    const bob = await botFor(t, daemon, "bob");
    await ann.seesDrawn("bob");
    const counts = (grid) =>
      ann
        .item(grid, "arrow")
        .evaluateAll((all) => all.map((it) => it.querySelector("small")?.textContent ?? 1));
    const has = (grid, ...wanted) =>
      until(async () => `${(await counts(grid)).sort()}` === `${wanted}`);
    const moves = async (grid, steppers, deed) => {
      await ann.hits(ann.item(grid, "arrow").first());
      for (const stepper of steppers) await ann.press(stepper, ".menu");
      await ann.press(deed, ".menu");
    };

    await moves("chest", ["Half", "Less"], "Take");
    await has("inventory", 9);
    await moves("inventory", ["More", "More"], "Drop");
    await has("ground", 2);
    await moves("inventory", ["More"], "Put in weapon rack");
    await has("chest", 12);
    await ann.hits(ann.item("inventory", "arrow"));
    await ann.page.locator(".menu input").fill("2");
    await ann.press("Give to bob");
    await until(async () => (await bob.command("gift accept")).done);
    await has("inventory", 4);
    await moves("inventory", ["More"], "Split");
    await has("inventory", 1, 3);

    await bob.command("give lantern to ann");
    await ann.sees(".invitation", "lantern");
    await ann.press("Accept");
    await until(async () => (await ann.item("inventory", "lantern").count()) === 2);
    assert.deepEqual(ann.errors, []);
  });
}

test(
  "a long press tells what a thing, the ground or a button is",
  { skip: isFirefox() },
  async (t) => {
    const ann = await Person.signUp(browserFor(t), await fairFor(t), "ann", phone);
    await ann.chooses("Mage");
    await ann.seesNo(".dialog");
    const tells = async (point, text) => {
      await ann.holds(point);
      await ann.sees(".menu", text);
      await ann.page.keyboard.press("Escape");
    };
    await tells(await ann.pointOf(3, 3), "elder");
    await tells(await ann.pointOf(6, 1), "open ground");
    await tells(await centreOf(ann.page.locator(".hotbar [aria-label=Zap]")), "Zap");
    await tells(await centreOf(ann.page.locator("[name=leave]")), "Log out");
    await ann.shows("pack");
    await tells(await centreOf(ann.item("inventory", "coin")), "10 of coin");
    // None of them was also a tap.
    await ann.standsAt("green 6,3");
    assert.equal(await ann.page.locator(".card:visible, .log .refusal").count(), 0);
  },
);

test("the chat follows new lines after a turn of the phone, but not once it is scrolled back", async (t) => {
  const { ann, daemon } = await inTown(t, phone);
  const bob = await botFor(t, daemon, "bob");
  const log = ann.page.locator(".log");
  const isAtEnd = () => log.evaluate((it) => it.scrollHeight - it.scrollTop - it.clientHeight < 2);
  const hears = async (words) => {
    await bob.command(`whisper ann ${words}`);
    await until(async () => (await log.textContent()).includes(words));
  };
  for (const word of ["one", "two", "three", "four"]) await hears(`${word} `.repeat(30).trim());
  for (const [width, height] of [
    [640, 360],
    [360, 640],
  ]) {
    await ann.page.setViewportSize({ width, height });
    await hears(`at ${width}`);
    await until(isAtEnd);
  }
  await log.evaluate(
    (it) =>
      new Promise((resolve) => {
        it.addEventListener("scroll", () => it.scrollTop === 0 && resolve());
        it.scrollTop = 0;
      }),
  );
  await hears("while she reads");
  assert.equal(await isAtEnd(), false);
});

test("an invitation does not take the place of a gift that waits", async (t) => {
  const { ann, daemon } = await inTown(t);
  const bob = await botFor(t, daemon, "bob");
  await bob.command("give lantern to ann");
  await ann.sees(".invitation", "lantern");
  await bob.command("party invite ann");
  await ann.sees(".log", "invites");
  await ann.press("Accept");
  await ann.sees(".log", "You accept the lantern");
  await ann.sees(".invitation", "bob invites you");
});

test("a click survives a redraw, and an invitation can be declined", async (t) => {
  const { ann, daemon, id } = await inTown(t);
  const bob = await botFor(t, daemon, "bob");
  const told = [];
  bob.told.on(({ text }) => told.push(text));
  const { mouse } = ann.page;
  const clicksWhile = async (locator, change, sign) => {
    await locator.hover();
    await mouse.down();
    change();
    await sign();
    await mouse.up();
  };

  const shield = () => daemon.run("spawn", "shield", id);
  const hurt = () => daemon.run("set", id, "Health.points=7");
  await clicksWhile(
    ann.item("inventory", "lantern"),
    () => [shield(), hurt()],
    () => ann.sees(".vitals", "7 /"),
  );
  await ann.sees(".menu", "lantern");
  await ann.item("inventory", "shield").waitFor();

  await bob.command("party invite ann");
  await clicksWhile(
    ann.page.getByRole("button", { name: "Decline" }),
    () => daemon.run("set", id, "Health.points=3"),
    () => ann.sees(".vitals", "3 /"),
  );
  await ann.seesNo(".invitation");
  await until(() => told.some((text) => /ann .*decline/.test(text)));
  await ann.says("/party join");
  await ann.sees(".log .refusal");
});

test("an interruption, a repeated refusal and a goal with no way to it are told", async (t) => {
  const { ann, daemon, id } = await inTown(t);
  daemon.run("move", id, "town:11,11");
  await ann.standsAt("town 11,11");
  await ann.clicks(6, 11);
  await ann.sees(".log .refusal", "no way there");
  daemon.run("move", id, "town:22,10");
  for (let bump = 0; bump < 3; ++bump) await ann.says("/frobnicate");
  await ann.sees(".log .refusal", "(×3)");
  assert.equal(await ann.page.locator(".log .refusal", { hasText: "frobnicate" }).count(), 1);

  daemon.edit("interactions/things.toml", /ms = 800/, "ms = 50000");
  daemon.run("reload");
  daemon.run("spawn", "potion", id);
  await ann.item("inventory", "potion").click();
  await ann.press("Drink");
  await ann.sees(".progress", "Drink");
  await ann.taps("a");
  await ann.sees(".log .refusal", "Drink was interrupted.");
});

test("help is a list, Log out asks, and names in a crowd keep apart", async (t) => {
  const { ann, daemon } = await inTown(t);
  await ann.says("/help");
  await ann.sees(".entries code", /^look/);
  await ann.sees(".log p:last-child", "/help has a window");
  await ann.press("Log out");
  await ann.press("Stay");
  await ann.sees(".pack");

  const crowd = { Bartholomew: "21,10", Clementine: "23,10", Desdemona: "24,10" };
  for (const [name, cell] of Object.entries(crowd)) {
    await botFor(t, daemon, name);
    daemon.run("move", daemon.characterOf(name), `town:${cell}`);
  }
  await ann.finds("Desdemona", 24, 10);
  const boxes = await ann.page.evaluate(() => window.output.texts);
  assert.deepEqual(boxes.map(({ text }) => text).sort(), [...Object.keys(crowd), "ann"]);
  for (const [i, a] of boxes.entries()) {
    for (const b of boxes.slice(i + 1)) {
      const isApart = Math.abs(a.x - b.x) >= (a.width + b.width) / 2 || Math.abs(a.y - b.y) >= 12;
      assert.ok(isApart, `${a.text} and ${b.text}`);
    }
  }
});

test("a player's menu ignores, listens again and reports", async (t) => {
  const { ann, daemon } = await inTown(t);
  const bob = await botFor(t, daemon, "bob");
  daemon.run("move", daemon.characterOf("bob"), "town:20,10");
  await ann.finds("bob", 20, 10);
  const picks = async (label, answer) => {
    await ann.picks(label, await ann.pointOf(20, 10));
    if (answer) await ann.sees(".log p:last-child", answer);
  };
  await picks("Ignore", "no more from bob");
  await bob.command("say unheard");
  await picks("Stop ignoring", /again|no longer/);
  await bob.command("say heard");
  await ann.sees(".log .aloud", "heard");
  assert.doesNotMatch(await ann.page.textContent(".log"), /unheard/);
  await picks("Report");
  await ann.page.keyboard.type("rude\n");
  await until(() => daemon.run("reports").includes("rude"));
});
