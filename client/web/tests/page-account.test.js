// Tokens and the account, in a real browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { botFor } from "./bots.js";
import { daemonFor, until } from "./daemon.js";
import { browserFor, Person } from "./page.js";

async function arrive(t) {
  const [browser, daemon] = [browserFor(t), await daemonFor(t).calm().start()];
  const ann = await Person.signUp(browser, daemon, "ann");
  await ann.closesMenu();
  return { ann, daemon };
}

const stored = ({ page }) => page.evaluate(() => JSON.stringify([sessionStorage, localStorage]));
const tokenOf = ({ page }) => page.evaluate(() => window.realm.token);

/** Whether the page remembers that cell of the town. */
const knows = ({ page }, x, y) =>
  page.evaluate((cell) => !!window.realm?.map.remembered({ dungeon: "town", cell }), {
    x,
    y,
    z: 0,
  });

test("a reload and Back carry on with the explored map, until Log out", async (t) => {
  const { ann, daemon } = await arrive(t);
  const { page } = ann;
  assert.equal(await knows(ann, 44, 7), false);
  daemon.run("move", daemon.characterOf("ann"), "town:44,7");
  await until(() => knows(ann, 44, 7));
  daemon.run("move", daemon.characterOf("ann"), "town:10,8");
  await ann.standsAt("town 10,8");

  await page.reload();
  await ann.standsAt("town 10,8");
  assert.ok(await knows(ann, 44, 7));
  assert.doesNotMatch(await stored(ann), /secret/);

  const isOnline = () => daemon.ask("accounts")[0].playing;
  await page.goto("about:blank");
  await until(() => !isOnline());
  await page.evaluate(() => void setTimeout(() => history.back()));
  await until(isOnline);
  await ann.standsAt("town 10,8");
  assert.ok(await knows(ann, 44, 7));

  const token = await tokenOf(ann);
  await ann.logsOut();
  assert.ok(!(await stored(ann)).includes(token));
  await assert.rejects(botFor(t, daemon, "ann", { create: false, password: "", token }));
  await page.reload();
  await ann.enter("Log in", "ann");
  await until(() => knows(ann, 44, 7));
  assert.deepEqual(ann.errors, []);
});

test("a tab whose character was taken does not take it back until it is asked to", async (t) => {
  const { ann, daemon } = await arrive(t);
  const other = await botFor(t, daemon, "ann", { create: false });
  await ann.sees(".problem", "taken over");
  await ann.page.reload();
  await ann.sees("[name=resume]", "Play here as ann");
  assert.ok((await other.command("look")).done);

  await ann.press("Play here as ann");
  await ann.standsAt("town 22,10");
  await until(() => other.status === "closed");

  // This one is not there to be told, as when the browser restores it later.
  await ann.page.goto("about:blank");
  const third = await botFor(t, daemon, "ann", { create: false });
  await ann.page.goto(daemon.url);
  await ann.sees("[name=resume]");
  assert.ok((await third.command("look")).done);
});

test("the password is changed, spaces and all, and the account is deleted", async (t) => {
  const { ann, daemon } = await arrive(t);
  const { page } = ann;
  const submits = async (deed, fields) => {
    for (const [label, text] of Object.entries(fields))
      await page.getByLabel(label, { exact: true }).fill(text);
    await ann.press(deed, ".card");
  };
  const opens = async (deed) => {
    await ann.shows("sheet");
    await ann.press("Account");
    await ann.press(deed);
  };

  await ann.says("/password secret typed-one");
  await ann.sees(".log", /password.*changed/i);
  assert.doesNotMatch(await page.textContent(".chat"), /typed-one/);
  assert.equal(await page.inputValue(".chat input"), "");

  const token = await tokenOf(ann);
  await opens("Change password");
  const wanted = { "New password": " two words ", "New password again": " two words " };
  await submits("Change password", { "Present password": "not it", ...wanted });
  await ann.sees(".card .problem", /password/);
  await submits("Change password", { "Present password": "typed-one" });
  await ann.seesNo(".card");
  assert.notEqual(await tokenOf(ann), token);
  await page.reload();
  await ann.logsOut();
  await ann.enter("Log in", "ann", "two words");
  await ann.sees(".problem", "wrong");
  await ann.enter("Log in", "ann", " two words ");

  await opens("Delete account");
  await submits("Delete account", { "Present password": " two words " });
  await ann.sees("#login");
  assert.deepEqual(daemon.ask("accounts"), []);
  assert.doesNotMatch(await stored(ann), /ann/);
  assert.deepEqual(ann.errors, []);
});
