import assert from "node:assert/strict";
import { test } from "node:test";
import { Name } from "realmkeep";
import { Puppet, terrain, update, whole } from "./puppet.js";

const cell = (x, y) => ({ x, y, z: 0 });

test("a cell that has not come differs from an empty one, and reading asks for nothing", async () => {
  const server = await Puppet.start();
  const { map } = server.realm;
  server.packet(terrain(-8, -8, ["_ .", "", "", "", "", "", "", "       #"]));
  const sent = server.sent.length;
  assert.deepEqual(map.at(cell(-8, -8)).tiles, []);
  assert.equal(map.at(cell(-7, -8)), undefined);
  assert.equal(map.at(cell(-6, -8)).tiles[0].get(Name).text, "floor");
  assert.ok(map.at(cell(-1, -1)).blocks);
  assert.equal(map.at(cell(900, 900)), undefined);
  assert.equal(server.sent.length, sent);
});

test("ground is trimmed by distance, and remembered by dungeon and cell", async () => {
  const server = await Puppet.start();
  const { map } = server.realm;
  server.packet(terrain(0, 0, ["#"]));
  server.packet({ ghosts: [update(1, [37, 0])] });
  assert.ok(map.at(cell(0, 0)));
  server.packet({ ghosts: [update(1, [38, 0])] });
  assert.equal(map.at(cell(0, 0)), undefined);
  server.enter("cellar", { ghosts: [whole(1, [0, 0])], ...terrain(0, 0, ["."]) });
  assert.ok(map.remembered({ dungeon: "hall", cell: cell(0, 0) }).blocks);
  assert.ok(!map.remembered({ dungeon: "cellar", cell: cell(0, 0) }).blocks);
});

test("walls and closed doors cast shadows", async () => {
  const server = await Puppet.start([whole(1, [1, 1]), whole(2, [2, 1], { Opaque: {} })]);
  const seen = () =>
    [0, 1, 2, 3, 4, 5, 6, 7].filter((x) => server.realm.character.sees(cell(x, 1)));
  server.packet(terrain(0, 0, ["########", "#.......", "########"]));
  assert.deepEqual(seen(), [0, 1, 2]);
  server.packet({ ghosts: [whole(2, [2, 1], {})] });
  assert.deepEqual(seen(), [0, 1, 2, 3, 4, 5, 6]);
});

test("a chart brings back what was explored, unless the view shows another map", async () => {
  const far = { dungeon: "cave", cell: { x: 17, y: 0, z: 0 } };
  const enter = async (rows) => {
    const server = await Puppet.start();
    server.enter("cave", { ghosts: [whole(1, [1, 1])], ...terrain(0, 0, rows) });
    return server;
  };
  const first = await enter(["####", "#..#"]);
  first.packet(terrain(16, 0, [".#"]));
  const chart = JSON.parse(JSON.stringify(first.realm.map.chart("cave", 10)));

  const { map } = (await enter(["####", "#..#"])).realm;
  assert.deepEqual([map.recall(chart), map.remembered(far).blocks], [true, true]);
  assert.equal(map.at(far.cell), undefined);
  const { map: rebuilt } = (await enter(["#..#", "#..#"])).realm;
  assert.deepEqual([rebuilt.recall(chart), rebuilt.remembered(far)], [false, undefined]);
  assert.equal(first.realm.map.chart("cave", 1).chunks.length, 1);
});
