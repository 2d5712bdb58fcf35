// Compares the ground on the game page with what Tiled's own tmxrasterizer draws.

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { until } from "./daemon.js";

/** A cell is 32 pixels here, and at a sight of 32 no haze is on the screen. */
export const screen = { viewport: { width: 960, height: 544 }, reducedMotion: "reduce" };

/** The two round a blend of colours differently. */
const tolerance = 3;

/** Gives the page the picture that Tiled makes of a map, without the layers that are named. */
export async function rasterize(person, world, map, hiddenLayers) {
  const file = join(world, "rasterized.png");
  const hiding = hiddenLayers.flatMap((name) => ["--hide-layer", name]);
  execFileSync("tmxrasterizer", ["--no-smoothing", ...hiding, join(world, map), file], {
    env: { ...process.env, QT_QPA_PLATFORM: "offscreen" },
    stdio: "ignore",
  });
  const png = readFileSync(file, "base64");
  rmSync(file);
  return person.page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    window.reference = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" });
    const { tileWidth, tileHeight } = window.realm.map.environment;
    return {
      columns: window.reference.width / tileWidth,
      rows: window.reference.height / tileHeight,
    };
  }, png);
}

/** Runs in the page. It leaves out what is off the map, and the character with its name. */
function countPixels(tolerance) {
  const canvas = document.querySelector(".map-view");
  const { width, height } = canvas;
  const { reference, realm } = window;
  const size = parseFloat(canvas.style.getPropertyValue("--cell"));
  const { style } = document.querySelector("main");
  const [eyeX, eyeY] = ["x", "y"].map((it) => parseFloat(style.getPropertyValue(`--eye-${it}`)));
  const { x, y } = realm.character.cell;
  const scale = size / realm.map.environment.tileWidth;
  const left = Math.round(eyeX - (x + 0.5) * size);
  const top = Math.round(eyeY - (y + 0.5) * size);

  const pen = new OffscreenCanvas(width, height).getContext("2d");
  Object.assign(pen, { fillStyle: "#07080d", imageSmoothingEnabled: false });
  pen.fillRect(0, 0, width, height);
  pen.drawImage(reference, left, top, reference.width * scale, reference.height * scale);
  const wanted = pen.getImageData(0, 0, width, height).data;
  const drawn = canvas.getContext("2d").getImageData(0, 0, width, height).data;

  const counts = { compared: 0, alike: 0 };
  const [right, bottom] = [left + reference.width * scale, top + reference.height * scale];
  for (let row = Math.max(0, top); row < Math.min(height, bottom); ++row) {
    for (let column = Math.max(0, left); column < Math.min(width, right); ++column) {
      if (Math.abs(column - eyeX) <= size && Math.abs(row - eyeY) <= size) continue;
      const at = 4 * (row * width + column);
      ++counts.compared;
      counts.alike += [0, 1, 2].every((i) => Math.abs(wanted[at + i] - drawn[at + i]) <= tolerance);
    }
  }
  return counts;
}

/** Counts the pixels of the present view, and those that are as Tiled has them. */
export async function compare(person) {
  const { page } = person;
  await until(() => page.evaluate(() => window.realm.hasWholeView));
  // The last image may still be on its way.
  for (let last; ; ) {
    await page.waitForTimeout(300);
    const counts = await page.evaluate(countPixels, tolerance);
    if (counts.alike === last) return counts;
    last = counts.alike;
  }
}

/** The medians of so many frames of the map: for the page's code, and with the browser's painting. */
export function timeFrames(person, frames) {
  return person.page.evaluate(async (count) => {
    const pen = document.querySelector(".map-view").getContext("2d");
    const frame = () => new Promise(requestAnimationFrame);
    const times = [];
    while (times.length < count) {
      await frame();
      // Callbacks run in the order in which they were booked.
      let start;
      requestAnimationFrame(() => (start = performance.now()));
      dispatchEvent(new Event("resize"));
      await new Promise((resolve) =>
        requestAnimationFrame(() => {
          const script = performance.now() - start;
          pen.getImageData(0, 0, 1, 1);
          resolve(times.push([script, performance.now() - start]));
        }),
      );
    }
    const median = (i) => times.map((it) => it[i]).sort((a, b) => a - b)[count >> 1];
    return { scriptMs: median(0), wholeMs: median(1) };
  }, frames);
}
