// The game page in a real browser, against a real realmd.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { daemonFor, until } from "./daemon.js";
import { browserFor, centreOf, Person, phone } from "./page.js";

/** The menu of classes would cover a part of the map. */
async function signUp(...details) {
  const person = await Person.signUp(...details);
  await person.closesMenu();
  return person;
}

test("two friends play together, and carry on after the daemon is killed", async (t) => {
  const [browser, daemon] = [browserFor(t), await daemonFor(t).calm().start()];
  const ann = await signUp(browser, daemon, "ann");
  await ann.taps("ArrowRight");
  await ann.standsAt("town 23,10");
  const bob = await signUp(browser, daemon, "bob");

  await bob.finds("ann", 23, 10);
  await ann.taps("d");
  await bob.finds("ann", 24, 10);
  await bob.walks("town", [21, 10]);
  await ann.finds("bob", 21, 10);

  const markup = '<img src=x onerror="document.title=1"><b>Well met</b>';
  await bob.says(markup);
  await ann.sees(".log .aloud", `bob says: ${markup}`);
  assert.equal(await ann.page.locator(".log img, .log b").count(), 0);
  await ann.clicks(21, 10);
  await ann.press("Invite to party");
  await bob.press("Join");
  await ann.sees("section.party", "bob");

  // Ann buys the key and hands it to Bob, who opens the gate.
  await ann.walks("town", [25, 4]);
  await ann.says("buy key");
  await ann.walks("town", [25, 7]);
  await ann.drags(ann.item("inventory", "iron key"), await ann.pointOf(21, 10));
  await bob.press("Accept");
  await bob.item("inventory", "iron key").waitFor();
  await ann.item("inventory", "iron key").waitFor({ state: "detached" });
  await ann.walks("town", [27, 8], [33, 8], [39, 8], [44, 6]);
  await ann.clicks(44, 5);
  await ann.sees(".log", "gate is locked");
  await ann.walks("town", [45, 7]);
  await bob.walks("town", [27, 9], [33, 8], [39, 8], [44, 4]);
  await bob.clicks(45, 3);
  await bob.standsAt("caves/upper 4,2");

  await ann.sees("section.party", "seen in Lantern Hollow");
  await bob.says("/p Come down");
  await ann.sees(".log .party", "Come down");

  daemon.run("save");
  await daemon.stop("SIGKILL");
  for (const person of [ann, bob]) await person.sees(".banner", "Reconnecting");
  await daemon.start();
  for (const person of [ann, bob]) await person.sees(".log", "Reconnected");

  // Bob stands on the stairs, and the gate opens from within.
  await bob.clicks(4, 2);
  await bob.standsAt("town 45,3");
  await bob.walks("town", [44, 4]);
  await ann.walks("town", [44, 5]);
  await bob.finds("ann", 44, 5);
  await bob.item("inventory", "iron key").click();
  await bob.press("Give to ann");
  await ann.press("Accept");
  await ann.item("inventory", "iron key").waitFor();
  await bob.clicks(45, 3);
  await bob.standsAt("caves/upper 4,2");
  await ann.clicks(45, 3);
  await ann.sees(".place", "Goblin Caves");
  await ann.finds("bob", 4, 2);

  daemon.run("save");
  const saved = daemon.run("dump").trim().split("\n").map(JSON.parse);
  const keys = saved.filter(({ prototype }) => prototype === "key").map(({ parent }) => parent);
  assert.deepEqual(keys, [daemon.characterOf("ann")]);
  for (const { errors, requests } of [ann, bob]) {
    assert.deepEqual(errors, []);
    assert.deepEqual(
      requests.filter((url) => !url.startsWith(`${daemon.url}/`)),
      [],
    );
  }
});

test("items are equipped, bagged and dropped by dragging, and have tooltips", async (t) => {
  const [browser, daemon] = [browserFor(t), await daemonFor(t).calm().start()];
  const ann = await signUp(browser, daemon, "ann");
  for (const prototype of ["shield", "bag"])
    daemon.run("spawn", prototype, daemon.characterOf("ann"));
  const grid = (name) => centreOf(ann.page.locator(`.grid.${name} > div.slot`).last());

  await ann.item("inventory", "bag").waitFor();
  await ann.item("inventory", "shield").hover();
  await ann.sees(".tip", "+1 defense");
  await ann.drags(ann.item("inventory", "shield"), await grid("equipment"));
  await ann.sees(".attributes", "defense 1");
  await ann.item("equipment", "shield").waitFor(); // The bag has then moved up.
  await ann.drags(ann.item("inventory", "coin"), await centreOf(ann.item("inventory", "bag")));
  await ann.item("inventory", "coin").waitFor({ state: "detached" });
  await ann.item("inventory", "bag").click();
  await ann.sees(".menu", "coin × 10");
  await ann.press("Open");
  const [villager] = daemon.ask("spawn", "villager", "town:21,10").ids;
  daemon.run("set", villager, "Wander=false");
  daemon.run("move", villager, "town:21,10"); // It may have stepped away meanwhile.
  await ann.finds("villager", 21, 10);
  await ann.drags(ann.item("bag", "coin"), await ann.pointOf(21, 10));
  await ann.item("ground", "coin").waitFor();
  await ann.page.keyboard.press("g");
  await ann.item("inventory", "coin").waitFor();
  await ann.drags(ann.item("equipment", "dagger"), await grid("inventory"));
  await ann.sees(".attributes", "attack 2");

  daemon.run("move", daemon.characterOf("ann"), "town:44,3");
  await ann.standsAt("town 44,3");
  await ann.clicks(44, 2);
  await ann.sees(".place", /^The Barrow \d+,\d+$/);
  assert.deepEqual(ann.errors, []);
});

test("a phone logs in, taps its way, and is drawn a Tiled map's own tiles", async (t) => {
  const [browser, daemon] = [browserFor(t), daemonFor(t).calm()];
  daemon.edit("dungeons/caves/grotto.tmx", /<object id="[34]".*/g, "");
  const magenta =
    '<svg xmlns="http://www.w3.org/2000/svg" width="256" height="352"><path d="M0 0h256v352H0z" fill="#f0f"/></svg>';
  daemon.edit("dungeons/caves/grotto.tmx", "cave.png", "cave.svg");
  writeFileSync(join(daemon.world, "tiles/cave.svg"), magenta);
  await daemon.start();
  const ann = await signUp(browser, daemon, "ann", phone);
  await ann.logsOut();
  await ann.enter("Log in", "ann", "not it");
  await ann.sees(".problem", /password/i);
  await ann.enter("Log in", "ann");
  await ann.closesMenu();

  await ann.standsAt("town 22,10");
  await ann.clicks(20, 9);
  await ann.standsAt("town 20,9");
  await ann.hits(ann.page.getByLabel("North"));
  await ann.standsAt("town 20,8");
  await ann.press("Items");
  await ann.hits(ann.item("inventory", "lantern"));
  await ann.press("Drop");
  await ann.item("ground", "lantern").waitFor();
  assert.deepEqual(await ann.layoutFaults(), []);

  daemon.run("spawn", "key", daemon.characterOf("ann"), "--count", "16");
  await ann.page.locator(".pack.long").waitFor();
  await ann.item("inventory", "iron key").nth(15).waitFor();
  await ann.swipesUp(await centreOf(ann.item("inventory", "iron key").nth(6)));
  await until(() => ann.page.locator(".pack").evaluate((pack) => pack.scrollTop > 0));
  assert.equal(await ann.item("inventory", "iron key").count(), 16);

  daemon.run("move", daemon.characterOf("ann"), "caves/grotto:5,4");
  await ann.standsAt("caves/grotto 5,4");
  await until(async () => {
    const [red, green, blue] = await ann.colorAt(await ann.pointOf(4, 4));
    return red > 200 && green < 40 && blue > 200;
  });

  daemon.run("kick", "ann");
  await ann.sees(".problem", /\w/);
  assert.deepEqual(ann.errors, []);
});
