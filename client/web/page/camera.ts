import type { Cell } from "../model/index.js";
import type { Point } from "./dom.js";

/** Pixel art is only even at a whole multiple of its size, so one is taken if it is near enough. */
function sizeFor(width: number, height: number, tileWidth: number): number {
  const wanted = Math.round(Math.max(30, Math.min(width, height) / 17));
  const even = tileWidth * Math.round(wanted / tileWidth);
  return even >= 30 && Math.abs(Math.log2(even / wanted)) < 0.5 ? even : wanted;
}

/** Maps cells to the canvas and back, in CSS pixels. */
export class Camera {
  /** The side of a cell. */
  readonly size: number;
  readonly first: Cell;
  readonly columns: number;
  readonly rows: number;
  readonly #origin: Point;

  /** `centre`, which may lie between cells, is drawn at `anchor`. `tileWidth` may be 0. */
  constructor(
    readonly width: number,
    readonly height: number,
    centre: Cell,
    anchor: Point,
    tileWidth: number,
  ) {
    const size = sizeFor(width, height, tileWidth);
    this.size = size;
    // Whole pixels, or seams would show between the cells.
    this.#origin = {
      x: Math.round(anchor.x - (centre.x + 0.5) * size),
      y: Math.round(anchor.y - (centre.y + 0.5) * size),
    };
    this.first = {
      x: Math.floor(-this.#origin.x / size) - 1,
      y: Math.floor(-this.#origin.y / size) - 1,
      z: centre.z,
    };
    this.columns = Math.ceil(width / size) + 3;
    this.rows = Math.ceil(height / size) + 3;
  }

  /** Its upper left corner. */
  cornerOf({ x, y }: Point): Point {
    return { x: this.#origin.x + x * this.size, y: this.#origin.y + y * this.size };
  }

  cellAt({ x, y }: Point): Cell {
    return {
      x: Math.floor((x - this.#origin.x) / this.size),
      y: Math.floor((y - this.#origin.y) / this.size),
      z: this.first.z,
    };
  }

  /** Whether the cell is within so many of those that `cells` gives. */
  shows({ x, y }: Cell, reach: number): boolean {
    const [column, row] = [x - this.first.x, y - this.first.y];
    return (
      column >= -reach && column < this.columns + reach && row >= -reach && row < this.rows + reach
    );
  }

  /** Row by row, with a margin of one or two, and `more`. */
  *cells(more = 0): Generator<Cell> {
    const { x, y, z } = this.first;
    for (let row = -more; row < this.rows + more; ++row) {
      for (let column = -more; column < this.columns + more; ++column)
        yield { x: x + column, y: y + row, z };
    }
  }
}
