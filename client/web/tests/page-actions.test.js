// The starter's interactions in a real browser, with a slow way to the realm.

import assert from "node:assert/strict";
import { test } from "node:test";
import { daemonFor, until } from "./daemon.js";
import { browserFor, Person } from "./page.js";
import { wayTo } from "./way.js";

test("steps, the lever, a sword, a bow and a potion answer before the realm can", async (t) => {
  const [browser, daemon] = [browserFor(t), await daemonFor(t).calm().start()];
  const way = await wayTo(t, daemon);
  const ann = await Person.open(browser, way.url);
  const { keyboard } = ann.page;
  await ann.enter("Sign up", "ann");
  await ann.closesMenu();
  await ann.standsAt("town 22,10");
  const id = daemon.characterOf("ann");
  for (const item of ["sword", "bow", "arrow", "potion"]) daemon.run("spawn", item, id);

  way.freeze();
  for (const x of [21, 20, 19]) {
    await ann.taps("a");
    await ann.standsAt(`town ${x},10`);
  }
  await ann.taps("e");
  assert.deepEqual(daemon.ask("locate", id).at, [22, 10, 0]);
  way.thaw();
  await ann.sees(".log", "The lever clanks");
  await ann.walks("town", [18, 12]);

  await ann.item("inventory", "sword").click();
  await ann.sees(".menu", "combo: attack + 1 damage");
  await ann.press("Equip");
  await ann.sees(".actions", "Slash");
  await keyboard.down("Space");
  await ann.sees(".log", "You hit the straw dummy for 6");
  await keyboard.up("Space");

  const dummy = daemon.run("spawn", "dummy", "town:18,9").trim();
  await ann.says("/equip bow");
  await ann.sees(".actions", "Draw");
  await until(() => !daemon.run("inspect", id).includes("(primary)"));
  await ann.finds("straw dummy", 18, 9);
  await keyboard.down("Space");
  await until(() => daemon.run("inspect", id).includes("shoot (primary)"));
  way.freeze();
  await ann.page.locator('[role=progressbar][aria-label=Draw][aria-valuenow="100"]').waitFor();
  await ann.shoots("bow");
  await keyboard.up("Space");
  await ann.page.getByRole("progressbar").waitFor({ state: "detached" });
  way.thaw();
  await until(() => daemon.ask("inspect", dummy).properties.Health.points === 22);

  way.freeze();
  await ann.page.evaluate(() => {
    const progress = document.querySelector(".progress");
    new MutationObserver(() => (document.title += progress.textContent)).observe(progress, {
      childList: true,
    });
  });
  await ann.item("inventory", "potion").click();
  await ann.press("Drink");
  await until(async () => (await ann.page.title()).includes("Drink"));
  way.thaw();
  await ann.sees(".log", "Warmth spreads");
  assert.deepEqual(ann.errors, []);
});
