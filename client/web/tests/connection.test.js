import assert from "node:assert/strict";
import { test } from "node:test";
import { Dismissed } from "realmkeep";
import { Puppet, record, update, whole } from "./puppet.js";

test("a login that is refused, or reaches nobody, is rejected with the reason", async () => {
  for (const [fail, reason] of [
    [(server) => server.say("goodbye", { reason: "Wrong password." }), /Wrong password/],
    [(server) => server.raise("error"), /Cannot reach the realm at http:\/\/127.0.0.1/],
    [(server) => server.raise("message", "<html>"), /does not speak/],
  ]) {
    const server = new Puppet();
    const realm = server.connect();
    fail(server);
    await assert.rejects(realm, reason);
    server.pass(60_000);
    assert.equal(server.dials, 1);
  }
});

test("commands are answered in order, each with its own refusal", async () => {
  const server = await Puppet.start();
  const answers = ["n", "s", "x".repeat(3000)].map((line) => server.realm.command(line));
  server.say("text", { text: "A wall.", refused: 1 });
  server.packet({ answered: 2 });
  assert.deepEqual(await Promise.all(answers), [
    { done: false, reason: "A wall." },
    { done: true },
    { done: false, reason: "That is too long." },
  ]);
});

test("an old packet is dropped, and the Ack says which were applied", async () => {
  const server = await Puppet.start();
  server.packet({ number: 3 });
  server.packet({ number: 6 });
  server.packet({ number: 5, ghosts: [update(1, [9, 9])], wantsAck: true });
  const { scene, latest, before } = server.sent.at(-1).ack;
  assert.deepEqual([scene, latest, before, server.realm.character.cell.x], [1, 6, 0b10100, 0]);
});

for (const [how, lose] of Object.entries({
  "a closed socket": (server) => server.raise("close"),
  "a shutdown": (server) => server.say("goodbye", { comeBack: true }),
  silence: (server) => server.pass(25_000),
})) {
  test(`after ${how} it logs in again, and repeats no command`, async () => {
    const server = await Puppet.start();
    const { realm } = server;
    const self = realm.character.object;
    const statuses = record(realm.statusChanged, (status) => status);
    const answer = realm.command("drop all");
    lose(server);
    assert.equal((await answer).done, false);
    server.sent.length = 0;
    server.pass(250);
    server.raise("error");
    server.pass(500);
    server.welcome();
    server.enter("hall", { ghosts: [whole(1, [4, 4])] });
    void realm.command("n");

    assert.deepEqual(statuses, ["reconnecting", "playing"]);
    assert.equal(realm.character.object, self);
    const [login, command, ...rest] = server.sent.map(({ kind }) => kind.value);
    assert.deepEqual([server.dials, login.create, command.number, rest], [3, false, 1, []]);
  });
}

test("one that is sent away stays away", async () => {
  const server = await Puppet.start();
  const statuses = record(server.realm.statusChanged, (...both) => both);
  server.say("goodbye", { reason: "Kicked." });
  server.raise("close");
  server.pass(60_000);
  assert.deepEqual(
    [statuses, server.dials, server.realm.objects.size],
    [[["closed", "Kicked."]], 1, 0],
  );
});

test("a Goodbye says where to follow, but only to a page", async () => {
  for (const [url, page] of [
    ["https://isles.example", "https://isles.example/"],
    ["http://127.0.0.1:8090/isles", "http://127.0.0.1:8090/isles/"],
    ["javascript:void 0", undefined],
    ["//isles.example", undefined],
    ["", undefined],
  ]) {
    const server = await Puppet.start();
    server.say("goodbye", { onward: { realm: "isles", url, pass: "5f0c" }, comeBack: true });
    server.pass(60_000);
    assert.deepEqual(server.realm.onward, { realm: "isles", url: page, pass: "5f0c" });
    assert.deepEqual([server.realm.status, server.dials], ["closed", 1]);
  }
});

test("a login that is sent on before its first view keeps its token", async () => {
  const server = new Puppet();
  const realm = server.connect({ wantToken: true });
  server.welcome({ token: Buffer.from("abc"), login: 7n });
  server.say("goodbye", { reason: "Abroad.", onward: { realm: "isles" } });
  await assert.rejects(realm, Dismissed);
  await assert.rejects(realm, {
    message: "Abroad.",
    account: "ann",
    token: "YWJj",
    login: "7",
    onward: { realm: "isles", url: undefined, pass: undefined },
  });
});

test("a pass is sent until it has been taken, and then the guest's name and token", async () => {
  const server = new Puppet();
  const realm = server.connect({ name: "", password: "", create: false, pass: "5f0c" });
  server.raise("open");
  server.say("goodbye", { comeBack: true });
  server.pass(250);
  server.welcome({ account: "ann@hollow", token: Buffer.from("abc") });
  server.enter("hall", { ghosts: [whole(1, [0, 0])] });
  await realm;
  server.raise("close");
  server.pass(250);
  server.raise("open");

  const text = (bytes) => Buffer.from(bytes).toString();
  assert.deepEqual(
    server.sent.map(({ kind: { value } }) => [
      ...[value.pass, value.name, value.token].map(text),
      value.wantToken,
    ]),
    [
      ["5f0c", "", "", true],
      ["5f0c", "", "", true],
      ["", "ann@hollow", "abc", true],
    ],
  );
});
