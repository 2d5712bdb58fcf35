/** x runs east and y south. */
export interface Cell {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A place that keeps its meaning when the character changes dungeon. */
export interface Anchor {
  readonly dungeon: string;
  readonly cell: Cell;
}

export type Direction = "n" | "s" | "e" | "w";

export const directions: readonly Direction[] = ["n", "s", "e", "w"];

/** These are steps only where `map.hasDiagonalSteps`. */
export type Diagonal = "ne" | "nw" | "se" | "sw";

export const diagonals: readonly Diagonal[] = ["ne", "nw", "se", "sw"];

const offsets = {
  n: [0, -1],
  s: [0, 1],
  e: [1, 0],
  w: [-1, 0],
  ne: [1, -1],
  nw: [-1, -1],
  se: [1, 1],
  sw: [-1, 1],
} as const;

/** How many times as long as a straight one a step takes. */
export function lengthOf(step: Direction | Diagonal): number {
  return step.length === 2 ? Math.SQRT2 : 1;
}

/** The side of `from` that faces `to`: east or west, unless that is further to the north or south. */
export function sideTowards(from: Cell, to: Cell): Direction {
  const [east, south] = [to.x - from.x, to.y - from.y];
  if (Math.abs(east) >= Math.abs(south)) return east < 0 ? "w" : "e";
  return south < 0 ? "n" : "s";
}

export function moved(cell: Cell, by: Cell): Cell {
  return { x: cell.x + by.x, y: cell.y + by.y, z: cell.z + by.z };
}

export function towards(cell: Cell, direction: Direction | Diagonal): Cell {
  const [east, south] = offsets[direction];
  return { x: cell.x + east, y: cell.y + south, z: cell.z };
}

/** The greater of the distances in x and in y, as sight and reach count; infinite between levels. */
export function distance(a: Cell, b: Cell): number {
  return a.z === b.z ? Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) : Infinity;
}

export function keyOf({ x, y, z }: Cell): string {
  return `${x},${y},${z}`;
}
