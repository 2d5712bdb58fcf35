import { type Cell, type Direction, towards } from "./cell.js";
import { Health, Obstacle, Portable } from "./kit.js";
import type { MapCache } from "./map.js";
import type { GameObject } from "./object.js";
import type { ObjectCache } from "./objects.js";

/** Enough to walk at full pace with half a second of delay. */
const mostAhead = 4;

/**
 * The character's steps that the server has not answered. Where they lead is worked out anew from
 * the latest that it has said, so a wrong guess mends itself.
 * @internal
 */
export class Steps {
  readonly #waiting = new Set<{ readonly direction: Direction | undefined }>();

  constructor(
    private readonly objects: ObjectCache,
    private readonly map: MapCache,
  ) {}

  /** With no direction, it is one that will be refused. Returns a function for its answer. */
  add(direction: Direction | undefined): () => void {
    const step = { direction };
    this.#waiting.add(step);
    return () => void this.#waiting.delete(step);
  }

  /** It is sure if nothing can be seen that might stop a step or send it on, as stairs do. */
  foresee(self: GameObject | undefined): { cell: Cell | undefined; isSure: boolean } {
    let cell = self?.cell;
    let isSure = this.#waiting.size < mostAhead;
    if (!cell || self?.holder || self?.get(Health)?.dead) return { cell, isSure: false };
    for (const { direction } of this.#waiting) {
      const next: Cell | undefined = direction && towards(cell, direction);
      const things = next ? this.objects.at(next).filter((it) => it !== self && !it.isLocal) : [];
      const isOpen = !!next && this.map.at(next)?.blocks === false;
      const isFree = isOpen && !things.some((it) => it.has(Obstacle));
      if (next && isFree) cell = next;
      isSure &&= isFree && things.every((it) => it.has(Portable));
    }
    return { cell, isSure };
  }
}
