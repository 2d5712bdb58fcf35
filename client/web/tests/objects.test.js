import assert from "node:assert/strict";
import { test } from "node:test";
import { Attachment, Health, Name, Property } from "realmkeep";
import { bytesOf, idOf, Puppet, record, update, whole } from "./puppet.js";

const rat = whole(2, [1, 0], { Name: { text: "rat" }, Health: { points: 5, max: 5 } });
const here = { x: 0, y: 0, z: 0 };

test("additions, changes and removals are told once the whole packet is in", async () => {
  const server = await Puppet.start();
  const { objects } = server.realm;
  const added = record(objects.added, (it) => [it.id, objects.size, it.cell.x]);
  const changed = record(objects.changed, (it, before) => [before.cell.x, it.cell.x]);
  const removed = record(objects.removed, (it) => [it.get(Name)?.text, it.exists]);

  server.packet({ ghosts: [whole(3, 2), rat] });
  assert.deepEqual(added, [
    [idOf(3), 3, 1],
    [idOf(2), 3, 1],
  ]);
  const name = server.object(2).get(Name);
  server.packet({ ghosts: [update(2, [2, 0], { Health: { points: 4, max: 5 } })] });
  assert.deepEqual(changed, [[1, 2]]);
  assert.equal(server.object(2).get(Name), name);
  assert.deepEqual(objects.at({ x: 1, y: 0, z: 0 }), []);
  assert.deepEqual(objects.at({ x: 2, y: 0, z: 0 }), [server.object(2)]);
  server.packet({ removed: [2, 3] });
  assert.deepEqual(removed, [
    ["rat", false],
    [undefined, false],
  ]);
  assert.deepEqual([...objects], [server.realm.character.object]);
});

test("a subscriber that fails stops no other, and drops no object", async () => {
  const server = await Puppet.start();
  server.realm.objects.added.on(() => assert.fail("at once"));
  server.realm.objects.added.on(async () => assert.fail("later"));
  const added = record(server.realm.objects.added, (it) => it.id);
  server.packet({ ghosts: [rat, whole(3, [0, 1])] });
  await new Promise(setImmediate);
  assert.deepEqual(added, [idOf(2), idOf(3)]);
  assert.equal(server.realm.objects.size, 3);
  assert.deepEqual(server.errors, ["at once", "at once", "later", "later"]);
});

test("attachments are disposed of once, after the removal is told", async () => {
  const server = await Puppet.start([whole(1, [0, 0]), rat]);
  const { objects } = server.realm;
  const log = [];
  const Mesh = new Attachment((mesh) => log.push(`dispose ${mesh}`));
  objects.removed.on((it) => log.push(`removed with ${it.get(Mesh)}`));
  const object = server.object(2);
  objects.attach(object, Mesh, "a");
  objects.attach(object, Mesh, "b");
  server.packet({ removed: [2] });
  objects.attach(object, Mesh, "c");
  assert.deepEqual(log, ["dispose a", "removed with b", "dispose b", "dispose c"]);
  assert.equal(object.get(Mesh), undefined);
});

test("the end of an overlay is told, however it ends", async () => {
  const server = await Puppet.start([whole(1, [0, 0]), rat]);
  const { overlays } = server.realm;
  const ended = record(
    overlays.ended,
    ({ content }, how) => `${content.words ?? content.amount} ${how}`,
  );
  const speak = (who, words) =>
    server.say("text", { text: words, speech: { speaker: bytesOf(who), words } });

  speak(2, "eek");
  speak(2, "squeak");
  server.packet({ ghosts: [update(2, undefined, { Health: { points: 2, max: 5 } })] });
  assert.equal(server.object(2).get(Health).points, 2);
  server.pass(1000);
  server.packet({ removed: [2] });
  speak(1, "hello");
  overlays.cancel(server.object(1).overlays[0]);
  speak(1, "bye");
  server.realm.close();
  server.pass(60_000);
  assert.deepEqual(ended, [
    "eek replaced",
    "3 expired",
    "squeak gone",
    "hello cancelled",
    "bye gone",
  ]);
});

test("a local object has no id of the server's, and stays in its dungeon", async () => {
  const server = await Puppet.start();
  const marker = server.realm.objects.addLocal(here);
  assert.equal(marker.id, "local:1");
  assert.deepEqual(await server.realm.command("take", marker), {
    done: false,
    reason: "That is not in view.",
  });
  assert.throws(() => server.realm.objects.removeLocal(server.object(1)), /the server's/);
  server.enter("hall", { ghosts: [whole(1, [0, 0])] });
  assert.ok(marker.exists);
  server.enter("cellar", { ghosts: [whole(1, [0, 0])] });
  assert.ok(!marker.exists);
});

test("what is carried keeps its identity in another dungeon, under new indexes", async () => {
  const server = await Puppet.start([whole(1, [0, 0]), rat, whole(3, 1), whole(4, 1)]);
  const [kept, lost] = [server.object(3), server.object(4)];
  server.enter("cellar", { ghosts: [whole(7, [5, 5], {}, 1)], more: true });
  assert.deepEqual([server.object(2), kept.exists, lost.exists], [undefined, true, true]);
  server.packet({ ghosts: [whole(2, 7, {}, 3)] });
  assert.deepEqual(server.realm.items.inventory, [kept]);
  assert.ok(!lost.exists);
  void server.realm.command("drop", kept);
  assert.deepEqual(server.sent.at(-1).kind.value.objects, [2]);
});

test("two bags that trade places are never each inside the other", async () => {
  const server = await Puppet.start([whole(1, [0, 0]), whole(2, 1), whole(3, 2)]);
  server.packet({ ghosts: [update(2, 3)] });
  assert.equal(server.object(2).cell, undefined);
  server.packet({ ghosts: [update(3, 1)] });
  assert.deepEqual(server.object(2).cell, here);
});

test("a 64-bit field stays exact", async () => {
  const gold = 2n ** 63n - 1n;
  const server = await Puppet.start([whole(1, [0, 0], { Purse: { gold } })]);
  const Purse = new Property("Purse", (it) => [it.integer("gold"), it.number("gold")]);
  assert.deepEqual(server.object(1).get(Purse), [gold, NaN]);
});
