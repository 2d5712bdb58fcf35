// The game page follows its character between two linked realms.

import assert from "node:assert/strict";
import { test } from "node:test";
import { botFor } from "./bots.js";
import { until } from "./daemon.js";
import { browserFor, Person } from "./page.js";
import { linksAre, shoresFor } from "./shores.js";

/** It also shows that the address has no pass in it. */
async function playsAs(person, account, daemon) {
  await person.page
    .locator(".vitals")
    .getByText(account, { exact: true })
    .waitFor({ state: "attached" });
  assert.equal(await person.page.evaluate(() => location.href), `${daemon.url}/`);
}

const stored = ({ page }) => page.evaluate(() => JSON.stringify(sessionStorage));

function pearlsIn(daemon) {
  daemon.run("save");
  const lines = daemon.run("dump").trim().split("\n");
  return lines.map((line) => JSON.parse(line)).filter(({ prototype }) => prototype === "pearl");
}

/** Makes an account at home, and leaves its character abroad. Returns what leads there. */
async function sendAbroad(t, daemon, name) {
  const bot = await botFor(t, daemon, name);
  void bot.command("w");
  return until(() => bot.onward);
}

test("a player crosses, outlasts the other realm's death, and brings a pearl home", async (t) => {
  const { hollow, isles } = await shoresFor(t);
  const pearl = isles.run("spawn", "pearl", "shore:3,1").trim();
  const ann = await Person.signUp(browserFor(t), hollow, "ann");
  const pagesInHistory = () => ann.page.evaluate(() => history.length);
  const pagesAtFirst = await pagesInHistory();

  await ann.taps("a");
  await playsAs(ann, "ann@hollow", isles);
  await ann.taps("g");
  await ann.shows("pack");
  await ann.item("inventory", "pearl").waitFor();

  isles.run("save");
  await isles.stop("SIGKILL");
  await ann.sees(".banner", "Reconnecting");
  await isles.start();
  await ann.sees(".log", "Reconnected");
  await ann.page.reload();
  await playsAs(ann, "ann@hollow", isles);
  const token = await ann.page.evaluate(() => window.realm.token);

  await linksAre("open", hollow, isles);
  await ann.taps("a");
  await playsAs(ann, "ann", hollow);
  await ann.shows("pack");
  await ann.item("inventory", "pearl").waitFor();
  assert.equal(await ann.page.locator(".card").isVisible(), false);
  await until(() => isles.ask("links")[0].escrow === 0);
  assert.deepEqual(pearlsIn(isles), []);
  assert.deepEqual(
    pearlsIn(hollow).map(({ parent, passport }) => ({ parent, passport })),
    [{ parent: hollow.characterOf("ann"), passport: { realm: "isles", id: pearl } }],
  );
  await assert.rejects(botFor(t, isles, "ann@hollow", { create: false, password: "", token }));
  // So Back leaves the game, and leads to no page that would send the player on again.
  assert.equal(await pagesInHistory(), pagesAtFirst);
  assert.deepEqual(ann.errors, []);
});

test("a login at home follows a character that is abroad, once that realm is up", async (t) => {
  const { hollow, isles } = await shoresFor(t);
  await sendAbroad(t, hollow, "ann");
  await isles.stop("SIGTERM");
  await linksAre("down", hollow);

  const ann = await Person.open(browserFor(t), hollow.url);
  await ann.enter("Log in", "ann");
  await ann.sees(".problem", "isles, which cannot be reached");
  assert.doesNotMatch(await ann.page.textContent(".problem"), /sign up/);
  await isles.start();
  await linksAre("open", hollow, isles);
  await ann.press("Play here as ann");
  await playsAs(ann, "ann@hollow", isles);

  // The tab is not there to be told, and its token at home is from a login that saw no game.
  await ann.page.goto("about:blank");
  await until(() => !isles.ask("accounts")[0].playing);
  isles.run("send-home", "ann@hollow");
  await until(() => hollow.ask("links")[0].abroad === 0);
  await ann.page.goto(isles.url, { waitUntil: "commit" });
  await playsAs(ann, "ann", hollow);
  assert.deepEqual(ann.errors, []);
});

test("a pasted pass works once, and leaves the tab's own login alone", async (t) => {
  const { hollow, isles } = await shoresFor(t);
  const bea = await Person.signUp(browserFor(t), isles, "bea");
  const pastes = (pass) => bea.page.evaluate((it) => (location.hash = `pass=${it}`), pass);
  const { pass } = await sendAbroad(t, hollow, "ann");

  await pastes(pass);
  await playsAs(bea, "ann@hollow", isles);
  await bea.shows("sheet");
  await bea.sees(".sheet", "ann@hollow");
  await bea.press("Log out", ".tools");
  await bea.sees(".card", "You are a guest");
  assert.equal(await bea.page.getByRole("button", { name: "Account" }).count(), 0);

  for (const bad of [pass, "false"]) {
    await pastes(bad);
    await bea.sees(".problem", /^That pass is used.*another\.$/);
    await bea.sees("[name=resume]", "Play here as bea");
    await bea.shoots("guest-login");
    await bea.press("Play here as ann@hollow");
    await playsAs(bea, "ann@hollow", isles);
  }

  await bea.logsOut();
  await bea.sees(".problem", "To play on as ann@hollow, log in at your own realm.");
  assert.doesNotMatch(await stored(bea), /ann@hollow/);
  await bea.page.reload();
  await playsAs(bea, "bea", isles);
  assert.deepEqual(bea.errors, []);
});
