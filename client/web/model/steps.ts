import { type Cell, type Diagonal, type Direction, sideTowards, towards } from "./cell.js";
import { Barrier, Health, Obstacle, Portable } from "./kit.js";
import type { MapCache } from "./map.js";
import type { GameObject } from "./object.js";
import type { ObjectCache } from "./objects.js";
import type { Properties } from "./property.js";

/** Enough to walk at full pace with half a second of delay. */
const mostAhead = 4;

/**
 * Whether a step between two adjacent cells crosses no Barrier and cuts no corner, whatever is on
 * the cells themselves; as in dungeon/kit/steps.cc.
 * @internal
 */
export function isStepClear(
  from: Cell,
  to: Cell,
  stackAt: (cell: Cell) => readonly Properties[],
  isOpen: (cell: Cell) => boolean,
): boolean {
  const isBarred = (a: Cell, b: Cell): boolean =>
    stackAt(a).some((it) => it.get(Barrier)?.noExit.includes(sideTowards(a, b))) ||
    stackAt(b).some((it) => it.get(Barrier)?.noEntry.includes(sideTowards(b, a)));
  if (from.x === to.x || from.y === to.y) return !isBarred(from, to);
  const corners = [
    { ...from, x: to.x },
    { ...from, y: to.y },
  ];
  return corners.every((it) => isOpen(it) && !isBarred(from, it) && !isBarred(it, to));
}

/**
 * The character's steps that the server has not answered. Where they lead is worked out anew from
 * the latest that it has said, so a wrong guess mends itself.
 * @internal
 */
export class Steps {
  readonly #waiting = new Set<{ readonly direction: Direction | Diagonal | undefined }>();

  constructor(
    private readonly objects: ObjectCache,
    private readonly map: MapCache,
  ) {}

  /** With no direction, it is one that will be refused. Returns a function for its answer. */
  add(direction: Direction | Diagonal | undefined): () => void {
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
      const isFree = !!direction && this.canStep(self, cell, direction);
      if (next && isFree) cell = next;
      isSure &&= isFree && this.#thingsAt(self, cell).every((it) => it.has(Portable));
    }
    return { cell, isSure };
  }

  canStep(self: GameObject | undefined, from: Cell, direction: Direction | Diagonal): boolean {
    const stackAt = (cell: Cell): Properties[] => [
      ...(this.map.at(cell)?.tiles ?? []),
      ...this.#thingsAt(self, cell).map((it) => it.properties),
    ];
    const isOpen = (cell: Cell): boolean =>
      !!this.map.at(cell) && !stackAt(cell).some((it) => it.has(Obstacle));
    const to = towards(from, direction);
    return isOpen(to) && isStepClear(from, to, stackAt, isOpen);
  }

  #thingsAt(self: GameObject | undefined, cell: Cell): GameObject[] {
    return this.objects.at(cell).filter((it) => it !== self && !it.isLocal);
  }
}
