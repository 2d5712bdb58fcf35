// Measures how the page draws a world's Tiled maps: node compare-maps.js WORLD MAP...
// docs/performance.md has the method.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { daemonFor } from "./daemon.js";
import { browserFor, Person } from "./page.js";
import { compare, rasterize, screen, timeFrames } from "./rasterizer.js";

const [world, ...maps] = process.argv.slice(2);
/** Layers that the world's rules hide. */
const hidden = process.env.HIDE?.split(",") ?? [];
/** The views of each map, as parts of its width and height. */
const spots = [
  [0.5, 0.5],
  [0.3, 0.3],
  [0.7, 0.3],
  [0.3, 0.7],
  [0.7, 0.7],
];

test("the page against tmxrasterizer", async (context) => {
  const daemon = daemonFor(context, world);
  daemon.edit("realm.toml", /^sight = .*$/m, "");
  daemon.edit("realm.toml", "[players]", "[players]\nsight = 32");
  writeFileSync(join(daemon.world, "dungeons/between.toml"), "");
  await daemon.start();
  const person = await Person.signUp(browserFor(context), daemon, "Ann", screen);
  const character = daemon.characterOf("Ann");
  // An arrival finds a free cell, where a move within a dungeon could be refused.
  const goes = async (map, x, y) => {
    for (const place of ["between:0,0", `${map}:${x},${y}`]) {
      daemon.run("move", character, place);
      await person.sees(`main[data-dungeon="${place.split(":")[0]}"]`);
    }
  };

  for (const map of maps) {
    const path = `dungeons/${map}.tmx`;
    const text = readFileSync(join(daemon.world, path), "utf8");
    const objectLayers = [...text.matchAll(/<objectgroup[^>]* name="([^"]*)"/g)].map((it) => it[1]);
    await goes(map, 0, 0);
    const { columns, rows } = await rasterize(person, daemon.world, path, [
      ...hidden,
      ...objectLayers,
    ]);
    const total = { compared: 0, alike: 0 };
    for (const [x, y] of spots) {
      await goes(map, Math.floor(x * columns), Math.floor(y * rows));
      const { compared, alike } = await compare(person);
      total.compared += compared;
      total.alike += alike;
    }
    await person.shoots(map);
    await person.page.setViewportSize({ width: 1920, height: 1080 });
    const { scriptMs, wholeMs } = await timeFrames(person, 41);
    await person.page.setViewportSize(screen.viewport);
    const share = ((100 * total.alike) / total.compared).toFixed(3);
    console.log(
      `${map}: ${share}% of ${total.compared} pixels; ${scriptMs.toFixed(1)} of ${wholeMs.toFixed(1)} ms a frame`,
    );
  }
});
