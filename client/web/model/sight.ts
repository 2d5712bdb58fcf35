// Symmetric shadowcasting, as in dungeon/kit/shadowcast.h: both sides must light the same cells.

import { type Cell, directions, keyOf, towards } from "./cell.js";

/** Columns across for each row outwards. Rounding the fraction would break the symmetry. */
type Slope = readonly [across: number, out: number];

function isBelow(a: Slope, b: Slope): boolean {
  return a[0] * b[1] < b[0] * a[1];
}

/** The keys of the cells that can be seen from `eye`. */
export function fieldOfView(
  eye: Cell,
  radius: number,
  isOpaque: (cell: Cell) => boolean,
): Set<string> {
  const seen = new Set([keyOf(eye)]);

  function cast(out: Cell, row: number, left: Slope, right: Slope): void {
    if (row > radius) return;
    let inGap = false;
    const first = Math.floor((2 * row * left[0] + left[1]) / (2 * left[1]));
    for (let column = first; isBelow([2 * column - 1, 2 * row], right); ++column) {
      const cell = {
        x: eye.x + row * out.x + column * out.y,
        y: eye.y + row * out.y + column * out.x,
        z: eye.z,
      };
      const opaque = isOpaque(cell);
      const centre: Slope = [column, row];
      if (opaque || !(isBelow(centre, left) || isBelow(right, centre))) seen.add(keyOf(cell));
      if (opaque) {
        if (inGap) cast(out, row + 1, left, [2 * column - 1, 2 * row]);
        left = [2 * column + 1, 2 * row];
      }
      inGap = !opaque;
    }
    if (inGap) cast(out, row + 1, left, right);
  }

  for (const direction of directions) {
    cast(towards({ x: 0, y: 0, z: 0 }, direction), 1, [-1, 1], [1, 1]);
  }
  return seen;
}
