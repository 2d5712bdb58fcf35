import assert from "node:assert/strict";
import { test } from "node:test";
import { idOf, Puppet, record, update, whole } from "./puppet.js";

const item = (text, more) => ({ Name: { text }, Portable: {}, ...more });

function start() {
  const Equipment = { slots: ["left", "right", "head"], worn: { left: idOf(2), right: idOf(2) } };
  return Puppet.start([
    whole(1, [0, 0], {
      Equipment,
      Attributes: { base: { attack: 2 }, computed: { attack: 5, luck: 1 } },
    }),
    whole(
      2,
      1,
      item("bow", {
        Quality: { percent: 120 },
        Equippable: { bonuses: { attack: 9, luck: -9 } },
        Wear: { points: 3, max: 9, broken: false },
      }),
    ),
    whole(3, 1, item("bag", { Container: { capacity: 5 } })),
    whole(4, 3, item("purse", { Container: { capacity: 2 } })),
    whole(5, 4, item("coin", { Stack: { count: 7 } })),
    whole(6, [1, 1], item("key")),
  ]);
}

test("an item in two slots is one item, and not in the inventory", async () => {
  const server = await start();
  const { items, character } = server.realm;
  assert.deepEqual(items.equipment, [{ item: server.object(2), slots: ["left", "right"] }]);
  assert.deepEqual(items.slots, ["left", "right", "head"]);
  assert.deepEqual(items.inventory, [server.object(3)]);
  assert.deepEqual(Object.fromEntries(character.attributes), {
    attack: { base: 2, computed: 5 },
    luck: { base: 0, computed: 1 },
  });
});

test("a description reaches into bags, and is told once for each revision", async () => {
  const server = await start();
  const { items } = server.realm;
  const { quality, wear, bonuses } = items.describe(server.object(2));
  assert.deepEqual([quality, wear.points, ...bonuses.values()], [120, 3, 10, -10]);
  const bag = items.describe(server.object(3));
  assert.deepEqual([bag.fill, bag.contents[0].contents[0].count], [{ used: 1, capacity: 5 }, 7]);

  const told = record(items.described, ({ name, revision }) => `${name} ${revision}`);
  const richer = { ghosts: [update(5, 4, { Stack: { count: 8 }, Name: { text: "gold" } })] };
  server.packet(richer);
  server.packet(richer);
  assert.deepEqual(told, ["gold 2", "purse 2", "bag 2"]);
  assert.equal(bag.contents[0].contents[0].count, 7);
});

test("the item on the cursor falls off when it goes out of reach", async () => {
  const server = await start();
  const { items } = server.realm;
  const cursors = record(items.changed, () => items.cursor?.id);
  assert.deepEqual(items.nearby, [server.object(6)]);
  items.lift(server.object(6));
  server.packet({ ghosts: [update(1, [0, 1])] });
  server.packet({ ghosts: [update(1, [-1, 1])] });
  assert.deepEqual(cursors, [idOf(6), undefined]);
});

test("a member stays the same across rosters, and keeps where it was last seen", async () => {
  const server = await Puppet.start();
  const { party } = server.realm;
  const [ann, bob] = [
    { id: idOf(1), name: "ann" },
    { id: idOf(2), name: "bob" },
  ];
  const roster = (members, absent = []) => ({ Party: { leader: members[0].id, members, absent } });
  server.packet({ ghosts: [update(1, undefined, roster([ann, bob]))] });
  const friend = party.members[1];
  assert.deepEqual([party.leader.name, friend.position], ["ann", undefined]);

  server.packet({ ghosts: [whole(2, [3, 0])] });
  server.packet({ ghosts: [update(2, [4, 0])] });
  const last = { dungeon: "hall", cell: { x: 4, y: 0, z: 0 } };
  assert.deepEqual([friend.inView, friend.position], [true, last]);
  server.enter("cellar", { ghosts: [whole(1, [0, 0], roster([bob, ann]))] });
  assert.equal(party.leader, friend);
  server.packet({ ghosts: [update(1, undefined, roster([ann], [bob]))] });
  assert.equal(party.members[1], friend);
  assert.deepEqual([friend.away, friend.inView, friend.position], [true, false, last]);
});
