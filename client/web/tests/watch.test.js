// Tokens, retries and the watch for a lost signal, on a clock that the test moves.

import assert from "node:assert/strict";
import { test } from "node:test";
import { TokenVoid } from "realmkeep";
import { bytesOf, Puppet, record, whole } from "./puppet.js";

const token = Uint8Array.of(1, 2, 3);

async function start(welcome = { token, login: 7n }) {
  const server = new Puppet();
  const realm = server.connect({ wantToken: true, maxSilenceMs: 6000 });
  server.welcome(welcome);
  server.enter("hall", { ghosts: [whole(1, [0, 0])] });
  server.realm = await realm;
  return server;
}

const kindsOf = (server, name) =>
  server.sent.flatMap(({ kind }) => (kind.case === name ? kind.value : []));
const pingsOf = (server) => server.sent.map(({ ping }) => ping).filter(Boolean);
const pong = (server) => server.say("pong", pingsOf(server).at(-1));

function pass(server, ms, eachTenth) {
  for (let i = 0; i < ms; i += 100) {
    server.pass(100);
    eachTenth?.(server);
  }
}

test("an idle client is stalled within 3 s of a cut, and dials again after 6 s", async () => {
  const server = await start();
  const stalls = record(server.realm.stalledChanged, (it) => it);
  pass(server, 20_000, pong);
  assert.deepEqual(stalls, []);
  pass(server, 3000);
  assert.deepEqual([stalls, server.realm.status], [[true], "playing"]);
  pass(server, 3000);
  assert.deepEqual([stalls, server.realm.status], [[true, false], "reconnecting"]);
});

test("an unanswered command stalls it though pings come back, and no more are sent", async () => {
  const server = await start();
  const { realm } = server;
  const first = realm.command("look");
  pass(server, 2000, pong);
  assert.ok(realm.isStalled);
  assert.deepEqual(await realm.command("n"), {
    done: false,
    reason: "The realm is not answering.",
  });
  assert.equal(await realm.walkTo({ x: 3, y: 0, z: 0 }), false);

  server.packet({ answered: 1 });
  assert.deepEqual([await first, realm.isStalled], [{ done: true }, false]);
  assert.equal(kindsOf(server, "command").length, 1);
});

test("it answers the time with a ping, for when its timers do not run", async () => {
  const server = await start();
  const before = pingsOf(server).length;
  server.say("clock", { dayMs: 1000 });
  assert.equal(pingsOf(server).length, before + 1);
});

test("an older server is sent no pings, and has its 25 s and the password", async () => {
  const server = await start({});
  pass(server, 24_900);
  assert.deepEqual([pingsOf(server), server.realm.status], [[], "playing"]);
  pass(server, 400);
  server.welcome();
  assert.equal(Buffer.from(kindsOf(server, "login")[1].password).toString(), "secret");
});

test("it resumes with its latest token and its login, and never the password", async () => {
  const server = await start();
  const changes = record(server.realm.tokenChanged);
  server.say("welcome", { character: bytesOf(1), token: Uint8Array.of(9), login: 7n });
  server.raise("close");
  server.pass(250);
  server.raise("open");
  const { password, token, resumes, maxSilenceMs } = kindsOf(server, "login")[1];
  assert.deepEqual([[...password], [...token], resumes, maxSilenceMs], [[], [9], 7n, 6000]);
  assert.equal(changes.length, 1);
});

test("a token is kept after a takeover, and forgotten once it is void", async () => {
  for (const tokenVoid of [false, true]) {
    const server = await start();
    server.say("goodbye", { tokenVoid });
    assert.equal(server.realm.token, tokenVoid ? undefined : "AQID");

    const realm = server.connect({ token: "AQID" });
    server.say("goodbye", { tokenVoid });
    await assert.rejects(realm, (error) => error instanceof TokenVoid === tokenVoid);
  }
});

test("a first login that is told to come back keeps trying, until it is cancelled", async () => {
  const [server, reasons, cancel] = [new Puppet(), [], new AbortController()];
  const realm = server.connect({ onRetry: (it) => reasons.push(it), signal: cancel.signal });
  server.say("goodbye", { reason: "Busy.", comeBack: true });
  server.pass(250);
  server.raise("error");
  server.pass(500);
  server.raise("open");
  assert.deepEqual([reasons, server.dials], [["Busy.", ""], 3]);
  assert.ok(kindsOf(server, "login")[0].create);

  cancel.abort();
  await assert.rejects(realm);
  server.pass(60_000);
  assert.equal(server.dials, 3);
});

test("one that quits is closed, answer or not, and does not come back", async () => {
  const server = await start();
  server.realm.quit();
  assert.equal(Buffer.from(kindsOf(server, "command")[0].line).toString(), "quit");
  pass(server, 60_000);
  assert.deepEqual(
    [server.realm.status, server.realm.token, server.dials],
    ["closed", undefined, 1],
  );
});
