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

const offsets = { n: [0, -1], s: [0, 1], e: [1, 0], w: [-1, 0] } as const;

export function towards(cell: Cell, direction: Direction): Cell {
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
