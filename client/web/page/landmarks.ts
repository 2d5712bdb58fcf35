import {
  type Cell,
  Door,
  type GameObject,
  Health,
  Obstacle,
  Portable,
  type Realm,
} from "../model/index.js";
import { Properties, type Sketch } from "../model/property.js";
import { isDrawn } from "./looks.js";

export type LandmarkSketch = [id: string, cell: Cell, look: Sketch];

const mostSketched = 500;

/** Doors, stairs, chests and the like, which the server forgets out of view and a player does not. */
export class Landmarks {
  readonly #realm: Realm;
  readonly #byDungeon = new Map<string, Map<string, { cell: Cell; properties: Properties }>>();

  constructor(realm: Realm) {
    this.#realm = realm;
    this.#look();
    realm.updated.on(() => this.#look());
  }

  /** Those of this dungeon. */
  *outOfView(): Generator<{ cell: Cell; properties: Properties }> {
    const { character, map } = this.#realm;
    for (const landmark of this.#byDungeon.get(map.dungeon)?.values() ?? []) {
      if (landmark.cell.z === character.cell?.z && !character.sees(landmark.cell)) yield landmark;
    }
  }

  /** Those that were seen last, as JSON. */
  sketch(dungeon: string): LandmarkSketch[] {
    return [...(this.#byDungeon.get(dungeon) ?? [])]
      .slice(-mostSketched)
      .map(([id, { cell, properties }]) => [id, cell, properties.sketch()]);
  }

  /** Adds those of an earlier visit to this dungeon. */
  recall(sketches: readonly LandmarkSketch[]): void {
    const { dungeon } = this.#realm.map;
    const earlier = sketches.map(
      ([id, cell, look]) => [id, { cell, properties: Properties.fromSketch(look) }] as const,
    );
    this.#byDungeon.set(dungeon, new Map([...earlier, ...(this.#byDungeon.get(dungeon) ?? [])]));
    this.#look();
  }

  #look(): void {
    const { character, map, objects } = this.#realm;
    const known =
      this.#byDungeon.get(map.dungeon) ?? new Map<string, { cell: Cell; properties: Properties }>();
    this.#byDungeon.set(map.dungeon, known);
    for (const [id, { cell }] of known) if (character.sees(cell)) known.delete(id);
    for (const object of objects) {
      const { id, cell, properties } = object;
      if (cell && staysPut(object)) known.set(id, { cell, properties });
    }
  }
}

function staysPut(object: GameObject): boolean {
  if (object.holder || object.isCharacter || !isDrawn(object.properties)) return false;
  return object.has(Door) || ![Obstacle, Portable, Health].some((property) => object.has(property));
}
