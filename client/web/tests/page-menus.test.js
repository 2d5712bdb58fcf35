// A world's menus, panel and looks in a real browser, by mouse, keyboard and touch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "./daemon.js";
import { fairFor } from "./fair.js";
import { browserFor, laptop, Person, phone, phoneOnItsSide } from "./page.js";

const scrollOf = ({ page }) => page.locator(".dialog .body").evaluate((it) => it.scrollTop);

for (const [name, device] of Object.entries({ laptop, phone, phoneOnItsSide })) {
  test(`${name}: menus of each kind are answered, and nothing covers anything`, async (t) => {
    const [browser, daemon] = [browserFor(t), await fairFor(t)];
    const ann = await Person.signUp(browser, daemon, "ann", device);
    const fits = async () => assert.deepEqual(await ann.layoutFaults(), []);

    await ann.sees(".dialog h2", "Who are you?");
    await fits();
    await ann.walks("green", [5, 3], [6, 3]);
    assert.ok(await ann.choice("King").isDisabled());
    await ann.chooses("Mage");
    await ann.seesNo(".dialog");
    await ann.sees(".vitals .quest", "The elder is to the west.");
    await fits();

    await ann.clicks(3, 3);
    await ann.sees(".dialog .text", "Welcome, <i>stranger</i>.");
    await ann.standsAt("green 4,3");
    await ann.sees(".vitals .quest", "Win a prize");
    await ann.chooses("Leave for ever");
    await ann.sees(".dialog .text", "Are you sure?");
    await ann.chooses("No");
    await ann.chooses("Sign the book");
    await ann.sees(".dialog .text", "What will you write?");
    await fits();
    await ann.answers("Ann was {here}");
    await ann.sees(".log", "You write: Ann was {here}");

    await ann.clicks(3, 3);
    await ann.chooses("Show me the stall");
    await ann.sees(".choices .detail", "30 coins");
    await ann.choice("Prize 1").locator("canvas").waitFor();
    await fits();
    await ann.choice("Prize 30").scrollIntoViewIfNeeded();
    const scroll = await scrollOf(ann);
    assert.ok(scroll > 500);
    await ann.chooses("Prize 30");
    await ann.sees(".dialog .text", "You chose 30.");
    assert.equal(await scrollOf(ann), scroll);

    await ann.chooses("Apples");
    for (const button of ["Max", "More", "Less", "Less"]) await ann.press(button);
    await fits();
    await ann.press("OK");
    await ann.sees(".dialog .text", "You chose 10.");
    assert.equal(await scrollOf(ann), scroll);

    await ann.shows("sheet");
    await ann.sees(".sheet .quest.done", "Say hello");
    await ann.sees(".sheet .attributes", "Class mage");
    await fits();
    await ann.shows("pack");
    await fits();
    await ann.hits(ann.page.locator(".dialog h2"));
    await ann.sees(".choices");
    await ann.closesMenu();
    assert.deepEqual(ann.errors, []);
  });
}

test("a phone with its keyboard up has room for a menu's field", async (t) => {
  const [browser, daemon] = [browserFor(t), await fairFor(t)];
  const ann = await Person.signUp(browser, daemon, "ann", phone);
  await ann.clicks(3, 3);
  await ann.chooses("Sign the book");
  await ann.sees(".dialog input:focus");
  await ann.page.setViewportSize({ width: 360, height: 340 });
  assert.deepEqual(await ann.layoutFaults(), []);
  await ann.answers("Hello");
  await ann.sees(".log", "You write: Hello");
});

test("the keyboard alone walks under a menu, chooses, types and closes", async (t) => {
  const [browser, daemon] = [browserFor(t), await fairFor(t)];
  const ann = await Person.signUp(browser, daemon, "ann");
  const { keyboard } = ann.page;
  await ann.sees(".dialog");
  for (const x of [5, 4]) {
    await ann.taps("ArrowLeft");
    await ann.standsAt(`green ${x},3`);
  }
  // The hotbar has that key too.
  await keyboard.press("1");
  await ann.sees(".vitals", "Class juggler");
  assert.equal(await ann.page.locator(".log .refusal").count(), 0);

  await keyboard.press("f");
  await ann.sees(".menu", "Talk");
  await keyboard.press("Enter");
  await ann.sees(".dialog h2", "Elder");
  await keyboard.press("2");
  await ann.sees(".dialog input:focus");
  await keyboard.type("was 1");
  await keyboard.press("Enter");
  await ann.sees(".log", "You write: was 1");
  await ann.standsAt("green 4,3");

  await ann.says("/stall");
  await ann.choice("Prize 20").focus();
  await keyboard.press("Space");
  await ann.sees(".dialog .text", "You chose 20.");
  await ann.sees(".choices :focus", "Prize 20");
  await ann.choice("Apples").press("Enter");
  await ann.sees("[name=amount]:focus");
  await keyboard.type("7");
  await keyboard.press("Enter");
  await ann.sees(".dialog .text", "You chose 7.");
  await keyboard.press("Escape");
  await ann.seesNo(".dialog");
  assert.deepEqual(ann.errors, []);
});

test("the page bears the world's name, title, words, style sheet and module", async (t) => {
  const [browser, daemon] = [browserFor(t), await fairFor(t)];
  const ann = await Person.open(browser, daemon.url);
  await ann.sees("#login h1", "Tom & <Jerry's> Fair");
  assert.equal(await ann.page.title(), "Tom & <Jerry's> Fair");
  await ann.sees("#login p", "Roll up, <b>roll up</b>! {Free}");
  const color = await ann.page.locator("h1").evaluate((it) => getComputedStyle(it).color);
  assert.equal(color, "rgb(255, 179, 217)");

  await ann.enter("Sign up", "ann");
  await ann.sees(".place", /^The Village Green 6,3$/);
  await ann.sees('main[data-greeting="ann has 20"]');
  await ann.item("inventory", "apple").locator("canvas").waitFor();
  for (const [item, words] of Object.entries({ apple: "a lone apple", coin: "10 of coin" })) {
    await ann.item("inventory", item).hover();
    await ann.sees(".tip", words);
  }
  daemon.run("spawn", "apple", "green:5,3");
  await until(async () => {
    const [red, green] = await ann.colorAt(await ann.pointOf(5, 3));
    return red > 200 && green < 40;
  });
  assert.deepEqual(ann.errors, []);
});

test("a lost connection closes the menu, and the panel and the music come back", async (t) => {
  const [browser, daemon] = [browserFor(t), await fairFor(t)];
  const ann = await Person.signUp(browser, daemon, "ann");
  await ann.chooses("Mage");
  await ann.says("/stall");
  await ann.sees(".dialog h2", "Stall");
  await daemon.stop("SIGTERM");
  await ann.seesNo(".dialog");
  await until(async () => (await ann.hears()).music === "");
  await daemon.start();
  await ann.sees(".vitals", "Class mage");
  await ann.sees(".hotbar", "Zap");
  await until(async () => (await ann.hears()).music === "/assets/tune.wav");
});
