// What the status page claims of a realm in trouble, its login, and its filter.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "realmkeep";
import { daemonFor, programs, until } from "./daemon.js";
import { browserFor, laptop, Person } from "./page.js";
import { Sidecar } from "./sidecar.js";

const hello = { type: "hello", protocol: 1, started_ms: 1 };

/** Runs the daemon's world in a realmd that can be made to hang, with Ann playing. */
async function runSticky(t, daemon) {
  const sticky = join(programs, "../tests/realm/daemon/sticky_realmd");
  const child = spawn(sticky, [daemon.world], { stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => child.kill("SIGKILL"));
  await once(child.stdout, "data");
  const url = `http://${daemon.ask("status").listen.http}`;
  const create = daemon.ask("accounts").length === 0;
  const ann = await connect({ url, name: "ann", password: "secret", create });
  t.after(() => ann.close());
  return child;
}

test("the page is green only for a realm that runs, and has nobody online in one that is gone", async (t) => {
  const daemon = daemonFor(t).calm();
  const sidecar = await Sidecar.beside(t, daemon);
  const operator = await Person.open(await browserFor(t), `http://${sidecar.http}`, laptop);
  const shows = async (name, state, players) => {
    await operator.sees(state === "Healthy" ? "#state.good" : "#state.bad", state);
    await operator.sees("#totals div", `Players${players}`);
    await operator.sees("#online", { 0: "None", 1: "ann", "?": "Not known" }[players]);
    await operator.shoots(`status-${name}`);
  };
  const seconds = async () => Number((await operator.page.textContent("#age")).match(/\d+/)[0]);

  let realmd = await runSticky(t, daemon);
  await shows("healthy", "Healthy", 1);
  const flags = ["gateway", "town"].map((part) => join(daemon.world, `stick-${part}`));
  for (const flag of flags) writeFileSync(flag, "");
  await operator.sees("#problems", /town is stuck.*gateway is stuck/);
  await shows("stuck", "Unhealthy", 1);
  for (const flag of flags) rmSync(flag);
  await shows("healthy", "Healthy", 1);

  realmd.kill("SIGSTOP");
  await shows("frozen", "Silent", "?");
  assert.ok((await seconds()) >= 5);
  assert.equal((await sidecar.ask("snapshots/realm")).data.healthy, false);
  realmd.kill("SIGCONT");
  await shows("healthy", "Healthy", 1);

  sidecar.signal("SIGSTOP");
  await shows("no-sidecar", "The sidecar does not answer", "?");
  const before = await seconds();
  await until(async () => (await seconds()) > before);
  sidecar.signal("SIGCONT");
  await shows("healthy", "Healthy", 1);

  realmd.kill("SIGKILL");
  await shows("killed", "went away without a word", 0);
  assert.deepEqual((await sidecar.ask("snapshots/online")).data, []);
  realmd = await runSticky(t, daemon);
  await shows("healthy", "Healthy", 1);
  realmd.kill("SIGTERM");
  await shows("stopped", "the realm has stopped", 0);

  await sidecar.kill("SIGTERM");
  await shows("no-sidecar", "The sidecar does not answer", "?");
  await sidecar.start(join(daemon.world, "sidecar.db"));
  await shows("stopped", "the realm has stopped", 0);
  await operator.sees("#age", "ago");
});

test("behind a login the feed is live, and its filter ignores case in any script", async (t) => {
  const daemon = daemonFor(t);
  const file = join(daemon.world, "password");
  writeFileSync(file, "длинный пароль\n", { mode: 0o600 });
  const sidecar = await Sidecar.beside(t, daemon, "--password-file", file);
  const url = `http://me:${encodeURIComponent("длинный пароль")}@${sidecar.http}/`;
  const operator = await Person.open(await browserFor(t), url, laptop);
  await operator.sees("#state", "Waiting for a realm");

  const kinds = { ТОРГОВЛЯ: "Торговля", STRASSE: "Straße", σοφος: "ΣΟΦΟΣ", DEATH: "death" };
  const events = Object.values(kinds).map((kind) => ({ type: "event", source: "script", kind }));
  sidecar.act(t, hello, ...events);
  for (const [typed, kind] of Object.entries(kinds)) {
    await operator.page.fill("#kind", typed);
    await until(
      async () => (await operator.page.locator("#events b").allTextContents()).join() === kind,
    );
  }
});

test("the filter finds the events that an earlier release stored as they were written", async (t) => {
  const daemon = daemonFor(t);
  const sidecar = await Sidecar.beside(t, daemon);
  const database = join(daemon.world, "sidecar.db");
  const kinds = async () => (await sidecar.ask("events?kind=Harvest")).events.map((it) => it.kind);
  sidecar.act(t, hello, { type: "event", kind: "harvest" });
  await until(async () => (await kinds()).length > 0);
  await sidecar.kill("SIGTERM");
  writeFileSync(
    database,
    readFileSync(database, "latin1").replaceAll("harvest", "HARVEST"),
    "latin1",
  );
  await sidecar.start(database);
  assert.deepEqual(await kinds(), ["HARVEST"]);
});
