import { type Cell, type Diagonal, type Direction, distance, keyOf } from "./cell.js";
import { Attributes, Opaque } from "./kit.js";
import type { MapCache } from "./map.js";
import type { GameObject, State } from "./object.js";
import type { ObjectCache } from "./objects.js";
import { fieldOfView } from "./sight.js";
import { type Herald, Signal } from "./signal.js";
import { Steps } from "./steps.js";

export interface Attribute {
  readonly base: number;
  /** With the bonuses of equipment and effects. */
  readonly computed: number;
}

/** The player's own object, and what it can see and reach. */
export class Character {
  /** Its object has changed. */
  readonly changed: Signal;
  /** It has been given a step, or that has been answered, so `predictedCell` may have changed. */
  readonly stepped: Signal;
  /** @internal */
  readonly steps: Steps;

  readonly #objects: ObjectCache;
  readonly #map: MapCache;
  #id = "";
  #state: State | undefined;
  #view: ReadonlySet<string> | undefined;

  /** @internal */
  constructor(herald: Herald, objects: ObjectCache, map: MapCache) {
    this.changed = new Signal(herald);
    this.stepped = new Signal(herald);
    this.steps = new Steps(objects, map);
    this.#objects = objects;
    this.#map = map;
  }

  get id(): string {
    return this.#id;
  }

  get object(): GameObject | undefined {
    return this.#objects.get(this.#id);
  }

  get cell(): Cell | undefined {
    return this.object?.cell;
  }

  /** Where it will be once the server has answered its steps, as far as the client can tell. */
  get predictedCell(): Cell | undefined {
    return this.steps.foresee(this.object).cell;
  }

  /** Whether nothing that it can see might stop those steps or send it on, and they are few. */
  get isSureOfSteps(): boolean {
    return this.steps.foresee(this.object).isSure;
  }

  /** Whether nothing that it can see would stop one more step. */
  canStep(direction: Direction | Diagonal): boolean {
    const from = this.predictedCell;
    return !!from && this.steps.canStep(this.object, from, direction);
  }

  /** By name, sorted. */
  get attributes(): ReadonlyMap<string, Attribute> {
    const { base, computed } = this.object?.get(Attributes) ?? {};
    const names = [...(base?.keys() ?? []), ...(computed?.keys() ?? [])].sort();
    return new Map(
      names.map((name) => [
        name,
        { base: base?.get(name) ?? 0, computed: computed?.get(name) ?? 0 },
      ]),
    );
  }

  /** Whether the cell is in its field of view, and has been received. */
  sees(cell: Cell): boolean {
    const eye = this.cell;
    if (!eye || !this.#map.at(cell)) return false;
    // The server sends each opaque cell that a ray touches, so one that it has not sent is clear.
    const isOpaque = (other: Cell): boolean =>
      this.#map.at(other)?.opaque || this.#objects.at(other).some((it) => it.has(Opaque));
    this.#view ??= this.#map.litView ?? fieldOfView(eye, this.#map.sight, isOpaque);
    return this.#view.has(keyOf(cell));
  }

  /** Whether the object is on its cell or one of the eight around, or inside something there. */
  reaches(object: GameObject): boolean {
    const [here, there] = [this.cell, object.cell];
    return object.exists && !!here && !!there && distance(here, there) <= 1;
  }

  /** @internal */
  become(id: string): void {
    this.#id = id;
  }

  /** @internal */
  refresh(): void {
    this.#view = undefined;
    const state = this.object?.state;
    if (state !== this.#state) this.changed.emit();
    this.#state = state;
  }
}
