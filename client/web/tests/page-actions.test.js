// The starter's interactions in a real browser, with a slow way to the realm.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { daemonFor, until } from "./daemon.js";
import { browserFor, Person } from "./page.js";

/** Holds all bytes back for 100 ms each way. While it is frozen, none get through. */
async function slowWayTo(t, daemon) {
  const way = { isFrozen: false };
  const server = createServer((near) => {
    const far = connect(new URL(daemon.url).port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      let queue = Promise.resolve();
      const later = (work) => {
        const due = Date.now() + 100;
        queue = queue.then(() => until(() => !way.isFrozen && Date.now() >= due)).then(work);
      };
      from.on("data", (bytes) => later(() => to.write(bytes)));
      from.on("close", () => later(() => to.end()));
      from.on("error", () => {});
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return Object.assign(way, { url: `http://127.0.0.1:${server.address().port}` });
}

test("steps, the lever, a sword, a bow and a potion answer before the realm can", async (t) => {
  const [browser, daemon] = [await browserFor(t), await daemonFor(t).calm().start()];
  const way = await slowWayTo(t, daemon);
  const ann = await Person.open(browser, way.url);
  const { keyboard } = ann.page;
  await ann.enter("Sign up", "ann");
  await ann.closesMenu();
  await ann.standsAt("town 22,10");
  const id = daemon.characterOf("ann");
  for (const item of ["sword", "bow", "arrow", "potion"]) daemon.run("spawn", item, id);

  way.isFrozen = true;
  for (const x of [21, 20, 19]) {
    await ann.taps("a");
    await ann.standsAt(`town ${x},10`);
  }
  await ann.taps("e");
  assert.deepEqual(daemon.ask("locate", id).at, [22, 10, 0]);
  way.isFrozen = false;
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
  way.isFrozen = true;
  await ann.page.locator('[role=progressbar][aria-label=Draw][aria-valuenow="100"]').waitFor();
  if (process.env.SHOT) await ann.page.screenshot({ path: process.env.SHOT });
  await keyboard.up("Space");
  await ann.page.getByRole("progressbar").waitFor({ state: "detached" });
  way.isFrozen = false;
  await until(() => daemon.ask("inspect", dummy).properties.Health.points === 22);

  way.isFrozen = true;
  await ann.page.evaluate(() => {
    const progress = document.querySelector(".progress");
    new MutationObserver(() => (document.title += progress.textContent)).observe(progress, {
      childList: true,
    });
  });
  await ann.item("inventory", "potion").click();
  await ann.press("Drink");
  await until(async () => (await ann.page.title()).includes("Drink"));
  way.isFrozen = false;
  await ann.sees(".log", "Warmth spreads");
  assert.deepEqual(ann.errors, []);
});
