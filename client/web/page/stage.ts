import type { Camera } from "./camera.js";
import { reducedMotion } from "./visit.js";

/** One frame of the map, while it is being drawn. */
export class Stage {
  /** The player wants nothing to move that need not. */
  readonly isStill = reducedMotion.matches;
  #nextChangeMs = Infinity;

  constructor(
    readonly pen: CanvasRenderingContext2D,
    readonly camera: Camera,
    readonly now: number,
  ) {}

  /** How long all that has been drawn stays right by itself. */
  get nextChangeMs(): number {
    return this.#nextChangeMs;
  }

  changesIn(ms: number): void {
    this.#nextChangeMs = Math.min(this.#nextChangeMs, ms);
  }
}
