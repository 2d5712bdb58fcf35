// The model against a real realmd.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { connect, Name } from "realmkeep";
import { daemonFor, until } from "./daemon.js";
import { record } from "./puppet.js";

async function join(t, daemon, name) {
  const realm = await connect({ url: daemon.url, name, password: "secret", create: true });
  t.after(() => realm.close());
  return realm;
}

function hurried(t) {
  const daemon = daemonFor(t).calm();
  daemon.edit(
    "realm.toml",
    "[players]",
    "[limits]\ncommands_per_second = 100\n[players]\nstep_ms = 0",
  );
  return daemon.start();
}

test("the bot in the docs answers a greeting", async (t) => {
  const daemon = await hurried(t);
  const page = readFileSync(new URL("../../../docs/web-model.md", import.meta.url), "utf8");
  const source = page.match(/```js\n(.*?)```/s)[1].replace("http://127.0.0.1:8080", daemon.url);
  const ann = await join(t, daemon, "ann");
  const heard = record(ann.told, ({ text }) => text);
  const cwd = new URL("..", import.meta.url);
  const bot = promisify(execFile)(process.execPath, ["--input-type=module", "-e", source], { cwd });
  t.after(() => bot.child.kill());

  await until(() => heard.some((text) => text.startsWith("greeter says")));
  await ann.command("say hello");
  await until(() => heard.includes("greeter says: Good day, ann!"));
  daemon.run("kick", "greeter");
  assert.equal((await bot).stderr, "");
});

test("speech names its speaker and channel, and a party forms", async (t) => {
  const daemon = await hurried(t);
  const [ann, bob] = [await join(t, daemon, "ann"), await join(t, daemon, "bob")];
  const heard = record(bob.told, ({ speech }) => speech);
  assert.deepEqual(await ann.command("who"), { done: true });
  assert.equal((await ann.command("whisper nobody hi")).done, false);
  await ann.command("party invite bob");
  await until(() => bob.party.inviters[0]?.name === "ann");
  await bob.command("party join ann");
  await until(() => ann.party.members.length === 2);
  for (const line of ["say bob says: é", "whisper bob psst", "party say go"])
    await ann.command(line);

  await until(() => heard.filter(Boolean).length === 3);
  const speaker = daemon.characterOf("ann");
  assert.deepEqual(heard.filter(Boolean), [
    { channel: "aloud", speaker, words: "bob says: é" },
    { channel: "whisper", speaker, words: "psst" },
    { channel: "party", speaker, words: "go" },
  ]);
  assert.ok(bob.objects.get(speaker).isCharacter);
  assert.deepEqual(bob.party.leader.position, { dungeon: "town", cell: ann.character.cell });
});

test("a walk finds the shop, and sees just what the server sends", async (t) => {
  const daemon = await hurried(t);
  const ann = await join(t, daemon, "ann");
  const { dungeon, sight } = ann.map;
  const { x, y } = ann.character.cell;
  for (let row = y - sight; row <= y + sight; ++row) {
    for (let column = x - sight; column <= x + sight; ++column) {
      const cell = { x: column, y: row, z: 0 };
      assert.equal(ann.character.sees(cell), !!ann.map.at(cell), `${column},${row}`);
    }
  }
  assert.ok(await ann.walkTo({ x: 27, y: 3, z: 0 }, { beside: true }));
  const [chest] = ann.items.nearby;
  assert.deepEqual(
    ann.items
      .describe(chest)
      .contents.map(({ name }) => name)
      .sort(),
    ["coin", "loaf of bread"],
  );
  assert.ok(await ann.walkTo({ x: 44, y: 6, z: 0 }));
  assert.ok(!(await ann.walkTo({ x: 44, y: 5, z: 0 })), "the gate is locked");
  assert.equal(
    ann.map
      .remembered({ dungeon, cell: { x, y, z: 0 } })
      .tiles.at(-1)
      .get(Name).text,
    "road",
  );
});

test("a shutdown is waited out, and the clock goes on", async (t) => {
  const daemon = await hurried(t);
  const ann = await join(t, daemon, "ann");
  const pack = ann.items.inventory;
  const { day, hour, season, moon } = ann.clock.date;
  assert.deepEqual([day, hour, season, moon], [1n, 8, "spring", "new"]);
  await daemon.stop("SIGTERM");
  await until(() => ann.status === "reconnecting");
  await daemon.start();
  await until(() => ann.status === "playing");
  assert.deepEqual(await ann.command("drop", pack[0]), { done: true });
  assert.deepEqual(ann.items.inventory, pack.slice(1));
});
