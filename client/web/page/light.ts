import { keyOf } from "../model/cell.js";
import { type Cell, type Glow, type Realm, towards } from "../model/index.js";
import { contextOf, make } from "./dom.js";
import type { Stage } from "./stage.js";
import type { Terrain } from "./terrain.js";

const shadeOfMemory = 0.62;
const flame = "rgb(255 170 70)";
/** By day, all is drawn as it is up to this part of the way to the end of sight. */
const clearPart = 0.7;
const scratch = contextOf(make("canvas", ""));

/** From 0 to 1. */
function brightnessAt(cell: Cell, glows: readonly Glow[]): number {
  const of = ({ cell: { x, y }, radius }: Glow): number =>
    1 - (Math.hypot(cell.x - x, cell.y - y) / (radius + 1)) ** 2;
  return glows.reduce((most, glow) => Math.max(most, of(glow)), 0);
}

function drawGlow({ pen, camera }: Stage, { cell, radius, color }: Glow, strength: number): void {
  const { x, y } = camera.cornerOf({ x: cell.x + 0.5, y: cell.y + 0.5 });
  const reach = radius * camera.size;
  // The pen spells any colour as "#rrggbb".
  pen.fillStyle = color || flame;
  const rgb = pen.fillStyle;
  const gradient = pen.createRadialGradient(x, y, 0, x, y, reach);
  gradient.addColorStop(0, rgb);
  gradient.addColorStop(1, `${rgb}00`);
  // This blend leaves black as it is, so outlines stay sharp.
  Object.assign(pen, {
    fillStyle: gradient,
    globalAlpha: strength,
    globalCompositeOperation: "overlay",
  });
  pen.fillRect(x - reach, y - reach, 2 * reach, 2 * reach);
  Object.assign(pen, { globalAlpha: 1, globalCompositeOperation: "source-over" });
}

/** Shades what is far off, out of view or unknown, and all the more at night or in the dark. */
export function drawLight(
  stage: Stage,
  { character, clock, map }: Realm,
  eye: Cell,
  lights: readonly Glow[],
  terrain: Terrain,
  tall: ReadonlySet<string>,
): void {
  const { pen, camera } = stage;
  const { light } = map.environment;
  const night = light === "outdoors" ? 1 - clock.date.daylight : 0;
  const gloom = light === "dark" ? 1 : night;
  const glows = gloom > 0 ? lights.filter(({ radius }) => radius > 0) : [];
  const darkest = shadeOfMemory + 0.2 * gloom;
  const shadeOf = (cell: Cell): number => {
    if (!terrain.groundAt(cell)) return 1;
    if (!character.sees(cell)) return darkest;
    const far = Math.hypot(cell.x - eye.x, cell.y - eye.y) / (map.sight + 1);
    const haze = Math.min(0.7, (Math.max(0, far - clearPart) / (1.2 - clearPart)) ** 2);
    const unlit = light === "dark" ? 0.85 : Math.min(1, (1 - night) * haze + night * far * 1.6);
    return (darkest - 0.1) * unlit * (1 - brightnessAt(cell, glows));
  };

  // One pixel for each cell, which scaling then blurs into soft shadows.
  const { columns, rows, size } = camera;
  const shades = new ImageData(columns, rows);
  let offset = 0;
  for (const cell of camera.cells()) {
    // What stands tall reaches into the cell to its north, and is lit as its foot is.
    const foot = towards(cell, "s");
    const shade = Math.min(shadeOf(cell), tall.has(keyOf(foot)) ? shadeOf(foot) : 1);
    shades.data.set([7, 8, 13 + 60 * night * (1 - shade), 255 * shade], 4 * offset++);
  }

  // Below the shadows, so that no glow shows beyond a wall.
  for (const glow of glows) drawGlow(stage, { ...glow, radius: 0.7 * glow.radius }, 0.45 * gloom);
  if (night > 0) drawGlow(stage, { cell: eye, radius: 4.5, color: "" }, 0.6 * night);
  Object.assign(scratch.canvas, { width: columns, height: rows });
  scratch.putImageData(shades, 0, 0);
  const corner = camera.cornerOf(camera.first);
  pen.imageSmoothingEnabled = true;
  pen.drawImage(scratch.canvas, corner.x, corner.y, columns * size, rows * size);
}
