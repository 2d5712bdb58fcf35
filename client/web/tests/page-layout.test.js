// Every panel of the page, on each size of screen. With SHOTS=FOLDER, it saves a picture of each.

import assert from "node:assert/strict";
import { test } from "node:test";
import { botFor } from "./bots.js";
import { daemonFor } from "./daemon.js";
import { browserFor, laptop, Person, phone, phoneOnItsSide, widePhone } from "./page.js";

for (const [name, device] of Object.entries({ phone, phoneOnItsSide, widePhone, laptop })) {
  test(`${name}: each panel is on the screen, covers nothing, and suits a finger`, async (t) => {
    const [browser, daemon] = [browserFor(t), await daemonFor(t).calm().start()];
    const ann = await Person.open(browser, daemon.url, device);
    const { page } = ann;
    const faults = [];
    /** What the selectors find must be in sight without scrolling. */
    const fits = async (state, ...selectors) => {
      for (const selector of selectors) await ann.sees(selector);
      for (const fault of await ann.layoutFaults(...selectors)) faults.push(`${state}: ${fault}`);
      await ann.shoots(`${name}-${state}`);
    };

    await ann.enter("Log in", "ann");
    await fits("login", ".problem", "#login input", "#login .row button");
    await ann.enter("Sign up", "ann");
    await fits("menu", ".dialog h2");
    await ann.chooses("Mage");
    await fits("play", ".hotbar button", ".actions button:not([hidden])");
    const id = daemon.characterOf("ann");

    const bots = [];
    const others = { "Bartholomew-the-Unready": "24,10", cy: "20,10", dee: "23,10" };
    for (const [other, cell] of Object.entries(others)) {
      bots.push(await botFor(t, daemon, other));
      daemon.run("move", daemon.characterOf(other), `town:${cell}`);
    }
    await bots[0].command("party invite ann");
    await fits("invitation", ".invitation button");
    await ann.press("Join");
    await ann.sees("section.party", "★");
    await bots[0].command("party invite cy");
    await bots[1].command("party join");
    await ann.sees("section.party", "cy");
    await fits("party", ".party .row", ".party h2 button");
    await bots[2].command("give lantern to ann");
    await fits("gift", ".invitation button");
    await ann.press("Decline");
    await ann.seesNo(".invitation");

    for (const item of ["bag", "shield", "key", "key", "key"]) daemon.run("spawn", item, id);
    await ann.clicks(20, 11);
    await fits("chest", ".grid.chest button");
    await ann.hits(ann.item("inventory", "coin"));
    await fits("stack", ".menu button", ".menu input");
    await page.keyboard.press("Escape");

    await ann.shows("sheet");
    await fits("sheet", ".sheet .gauge", ".party .row");
    await ann.says("/help");
    await fits("help", ".entries p:nth-child(2)");
    await ann.press("Log out");
    await fits("log-out", ".card button");
    await ann.press("Account", ".card");
    await fits("account", ".card button");
    await ann.press("Change password");
    await fits("password", ".card label input", ".card form button");
    await ann.press("Close", ".card");
    await ann.press("Account");
    await ann.press("Delete account");
    await fits("delete", ".card label input", ".card form button");
    await ann.press("Close", ".card");
    await ann.press("Character");

    await ann.clicks(20, 10);
    await fits("player", ".menu button");
    await page.keyboard.press("Escape");
    await page.locator(".chat input").focus();
    await fits("chat", ".chat input");

    daemon.run("kick", "ann");
    await fits("sent-away", ".problem", "#login button:not([hidden])");
    assert.deepEqual([...faults, ...ann.errors], []);
  });
}
