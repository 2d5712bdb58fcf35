import type { Cell } from "../model/index.js";
import type { Point } from "./dom.js";

/** Maps cells to the canvas and back, in CSS pixels. */
export class Camera {
  /** The side of a cell. */
  readonly size: number;
  readonly first: Cell;
  readonly columns: number;
  readonly rows: number;
  readonly #origin: Point;

  /** `centre`, which may lie between cells, is drawn at `anchor`. */
  constructor(
    readonly width: number,
    readonly height: number,
    centre: Cell,
    anchor: Point,
  ) {
    const size = Math.round(Math.max(30, Math.min(width, height) / 17));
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

  /** Row by row, with a margin. */
  *cells(): Generator<Cell> {
    const { x, y, z } = this.first;
    for (let row = 0; row < this.rows; ++row) {
      for (let column = 0; column < this.columns; ++column) yield { x: x + column, y: y + row, z };
    }
  }
}
