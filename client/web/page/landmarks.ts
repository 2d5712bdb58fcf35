import {
  type Cell,
  Door,
  type GameObject,
  Health,
  Obstacle,
  Portable,
  type Properties,
  type Realm,
} from "../model/index.js";
import { isDrawn } from "./looks.js";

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
