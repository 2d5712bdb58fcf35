import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Facing } from "realmkeep";
import { botFor } from "./bots.js";
import { daemonFor, until } from "./daemon.js";
import { browserFor, Person } from "./page.js";
import { compare, rasterize, screen } from "./rasterizer.js";

const example = new URL("../../../examples/tiled", import.meta.url);
const cell = (x, y) => ({ x, y, z: 0 });

/** Runs in a browser. No two pixels are alike, and a fifth of them are magenta or clear. */
function paintNoise([width, height]) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pixels = new ImageData(width, height);
  for (let i = 0; i < width * height; ++i) {
    const noise = Math.imul(i + 1, 2654435761) >>> 0;
    const special = [
      [255, 0, 255, 255],
      [0, 0, 0, 0],
    ][noise % 10];
    pixels.data.set(
      special ?? [noise >>> 24, (noise >>> 16) & 255, (noise >>> 8) & 255, 255],
      4 * i,
    );
  }
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas.toDataURL().split(",")[1];
}

/** `gidAt` is asked for each cell but those near the edge, where a tile could jut out. */
function layer(attributes, gidAt) {
  const isInside = (x, y) => x > 2 && x < 25 && y > 3 && y < 14;
  const gids = Array.from({ length: 28 * 16 }, (_, i) =>
    isInside(i % 28, Math.floor(i / 28)) ? gidAt(i) : 0,
  );
  return `<layer width="28" height="16" ${attributes}><data encoding="csv">${gids}</data></layer>`;
}

const flipped = (gid, i) => gid + (i % 8) * 2 ** 29;

const sampler = `<map orientation="orthogonal" width="28" height="16" tilewidth="32" tileheight="32">
  <tileset firstgid="1" name="small" tilewidth="32" tileheight="32" columns="4">
    <image source="../noise.png" width="128" height="128"/>
    <tile id="3"><animation><frame tileid="9" duration="99"/><frame tileid="3" duration="9"/></animation></tile>
  </tileset>
  <tileset firstgid="20" name="large" tilewidth="40" tileheight="60" margin="2" spacing="1" columns="3">
    <tileoffset x="-7" y="5"/><image source="../noise.png" trans="ff00ff" width="128" height="128"/>
  </tileset>
  <imagelayer offsetx="40" offsety="24"><image source="../noise.png" width="128" height="128"/></imagelayer>
  ${layer("", (i) => (i % 5 ? flipped(1 + (i % 7), i) : 0))}
  ${layer("", (i) => (i % 3 ? 0 : flipped(20 + (i % 6), i / 3)))}
  <group opacity="0.5">${layer('tintcolor="#80c0ff"', (i) => (i % 7 ? 0 : 5))}</group>
  <imagelayer offsetx="600" offsety="300" opacity="0.75"><image source="../noise.png" trans="ff00ff"/></imagelayer>
  <objectgroup>
    <object id="1" gid="${flipped(2, 4)}" x="205" y="131" width="32" height="32"/>
    <object id="2" gid="21" x="700" y="200" width="80" height="120"/>
    <object id="3" gid="6" x="300" y="400" width="32" height="64" rotation="90"/>
  </objectgroup>
  ${layer('name="Roof"', (i) => (i % 11 ? 0 : 7))}
</map>`;

test("the page draws a map as tmxrasterizer does", async (t) => {
  const [browser, daemon] = [browserFor(t), daemonFor(t, example)];
  const write = (path, bytes) => writeFileSync(join(daemon.world, path), bytes);
  const noise = await (await browser.newPage(screen)).evaluate(paintNoise, [128, 128]);
  write("noise.png", Buffer.from(noise, "base64"));
  write("dungeons/sampler.tmx", sampler);
  write("tiled.toml", '[[rule]]\nlayer = "Roof"\noverhead = true\n[[map]]\nlight = "indoors"');
  daemon.edit(
    "realm.toml",
    /^dungeon = [^]*sight = 16/m,
    'dungeon = "sampler"\nat = [14, 8]\nsight = 32',
  );
  daemon.edit("prototypes/creatures.toml", "Light.radius = 2", "Sprite = false");
  await daemon.start();
  const ann = await Person.signUp(browser, daemon, "ann", screen);
  await rasterize(ann, daemon.world, "dungeons/sampler.tmx", []);
  let share;
  await until(async () => {
    const { compared, alike } = await compare(ann);
    share = alike / compared;
    return compared > 400_000 && share > 0.998;
  }).catch(() => assert.fail(`only ${share} of the pixels are alike`));
  assert.deepEqual(ann.errors, []);
});

/** Runs in the page. Notes where the character's own picture comes from, and any fade. */
function watchSprites() {
  const seen = (window.seen = { poses: new Set(), fades: 0, origins: [] });
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (image, x, y, width, height, ...rest) {
    if (image.src?.endsWith("creatures.png") && y < 72) seen.poses.add(`${x},${y}`);
    // The first tile of the pond, which is on the shore.
    const isPond = image.src?.endsWith("tiles.png") && x === 96 && y === 384;
    if (isPond && this.canvas.matches(".map-view")) seen.origins.push(rest[0]);
    return drawImage.call(this, image, x, y, width, height, ...rest);
  };
  document.querySelector(".map-view").animate = () => ++seen.fades;
}

test("a player sees the ground ahead, and walks onto it with no jump of the camera", async (t) => {
  const [browser, daemon] = [browserFor(t), daemonFor(t, example)];
  daemon.edit("realm.toml", "at = [9, 6]", "at = [15, 6]");
  await daemon.start();
  const ann = await Person.signUp(browser, daemon, "ann", screen);
  await ann.page.evaluate(watchSprites);
  const seen = () => ann.page.evaluate(() => ({ ...window.seen, poses: [...window.seen.poses] }));
  await until(async () => (await seen()).origins.length > 0);

  await ann.press("Items");
  await ann.clicks(22, 6);
  await ann.standsAt("shore 4,6");
  const size = await ann.cellSize();
  await until(async () => {
    const { origins } = await seen();
    return origins[0] - origins.at(-1) === 7 * size;
  });
  const { origins, fades, poses } = await seen();
  assert.deepEqual(
    origins,
    [...origins].sort((a, b) => b - a),
  );
  assert.equal(fades, 0);
  assert.ok(poses.includes("32,48"), `no step to the east among ${poses}`);

  daemon.run("move", daemon.characterOf("ann"), "shore:1,10");
  await ann.standsAt("shore 1,10");
  await ann.page.evaluate(() => {
    const { realm, seen } = window;
    const { command } = realm;
    realm.command = (line) => command.call(realm, (seen[line] = line));
  });
  await ann.page.keyboard.down("ArrowUp");
  await ann.page.keyboard.down("ArrowRight");
  await until(async () => (await seen()).ne);
  await ann.page.keyboard.up("ArrowUp");
  await ann.page.keyboard.up("ArrowRight");

  await ann.taps("v");
  await ann.page.waitForTimeout(100);
  await ann.page.evaluate(() => window.seen.poses.clear());
  const frames = (await seen()).origins.length;
  await until(async () => (await seen()).origins.length > frames);
  assert.deepEqual((await seen()).poses, []);
  assert.deepEqual(ann.errors, []);
});

test("the model foresees fences and corners, and knows what the dark hides", async (t) => {
  const daemon = daemonFor(t, example);
  daemon.edit("realm.toml", /^dungeon = [^]*6\]/m, 'dungeon = "shore"\nat = [7, 8]');
  await daemon.start();
  const ann = await botFor(t, daemon, "ann");
  for (const step of ["e", "se", "ne", "nw", "se", "sw"]) {
    const answer = ann.command(step);
    const foreseen = ann.character.predictedCell;
    await answer;
    assert.deepEqual(ann.character.cell, foreseen, step);
  }
  assert.deepEqual([ann.character.cell, ann.character.object.get(Facing)], [cell(6, 9), "w"]);

  const bob = await botFor(t, daemon, "bob");
  daemon.run("move", bob.character.id, "cellar:7,1");
  daemon.run("move", ann.character.id, "cellar:1,1");
  await until(() => ann.map.dungeon === "cellar" && ann.objects.get(bob.character.id));
  const row = () => [2, 3, 4, 5, 6, 7].filter((x) => ann.character.sees(cell(x, 1)));
  assert.deepEqual([row(), ann.map.at(cell(4, 1))], [[2, 3, 5, 6, 7], undefined]);
  daemon.run("set", bob.character.id, "Light.radius=0");
  await until(() => !ann.objects.get(bob.character.id));
  assert.deepEqual([row(), ann.map.glows.length], [[2, 3], 1]);
});

test("the realm gives a diagonal step more time than a straight one", async (t) => {
  const daemon = daemonFor(t, example);
  const ann = await botFor(t, await daemon.start(), "ann");
  const start = performance.now();
  await Promise.all(Array.from({ length: 12 }, (_, i) => ann.command(i % 2 ? "sw" : "ne")));
  // A second step may come early. A slow machine only makes this more true.
  assert.ok(performance.now() - start >= 11 * 141 - 100);
});

test("a creature plays its strips as it strikes and as it dies", async (t) => {
  const [browser, daemon] = [browserFor(t), daemonFor(t, example)];
  const strips = "act = { x = 96, frames = 3, ms = 900 }, die = { x = 144, frames = 4, ms = 900 }";
  daemon.edit("prototypes/creatures.toml", "ms = 70 } }", `ms = 70 }, ${strips} }`);
  daemon.edit("prototypes/creatures.toml", "Light.radius = 2", "Health.remove_on_death = false");
  await daemon.start();
  const ann = await Person.signUp(browser, daemon, "ann", { viewport: screen.viewport });
  await ann.page.evaluate(watchSprites);
  const shows = (...poses) =>
    until(() => ann.page.evaluate((all) => all.some((it) => window.seen.poses.has(it)), poses));

  // It stands to the west, has the player's own rows, and so strikes by the row for east.
  const rat = daemon.run("spawn", "rat", "meadow:8,6").trim();
  daemon.run("set", rat, "Sprite.y=0", "Wander=false", 'Chase={who="Health",strikes=true}');
  await shows("96,48", "112,48", "128,48");
  daemon.run("set", daemon.characterOf("ann"), "Health.points=1");
  await shows("192,0");
  assert.deepEqual(ann.errors, []);
});
