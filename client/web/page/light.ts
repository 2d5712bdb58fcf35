import type { Cell, Realm } from "../model/index.js";
import type { Camera } from "./camera.js";
import { contextOf, make } from "./dom.js";

const shadeOfMemory = 0.62;
const scratch = contextOf(make("canvas", ""));

/** Shades what is far off, out of view or unknown, and all the more at night. */
export function drawLight(
  pen: CanvasRenderingContext2D,
  camera: Camera,
  { character, clock, map }: Realm,
  eye: Cell,
): void {
  const night = 1 - clock.date.daylight;
  const shadeOf = (cell: Cell): number => {
    if (!map.remembered({ dungeon: map.dungeon, cell })) return 1;
    const darkest = shadeOfMemory + 0.2 * night;
    if (!character.sees(cell)) return darkest;
    const far = Math.hypot(cell.x - eye.x, cell.y - eye.y) / (map.sight + 1);
    return (darkest - 0.1) * Math.min(1, (1 - night) * far ** 3 * 0.7 + night * far * 1.6);
  };

  // One pixel for each cell, which scaling then blurs into soft shadows.
  const { columns, rows, size } = camera;
  const shades = new ImageData(columns, rows);
  let offset = 0;
  for (const cell of camera.cells()) {
    const shade = shadeOf(cell);
    shades.data.set([7, 8, 13 + 60 * night * (1 - shade), 255 * shade], 4 * offset++);
  }
  Object.assign(scratch.canvas, { width: columns, height: rows });
  scratch.putImageData(shades, 0, 0);
  const corner = camera.cornerOf(camera.first);
  pen.imageSmoothingEnabled = true;
  pen.drawImage(scratch.canvas, corner.x, corner.y, columns * size, rows * size);

  if (night === 0) return;
  const { x, y } = camera.cornerOf({ x: eye.x + 0.5, y: eye.y + 0.5 });
  const radius = 4.5 * size;
  const glow = pen.createRadialGradient(x, y, 0, x, y, radius);
  glow.addColorStop(0, `rgb(255 170 70 / ${0.28 * night})`);
  glow.addColorStop(1, "rgb(255 170 70 / 0)");
  pen.fillStyle = glow;
  pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}
