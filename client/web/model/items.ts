import type { Character } from "./character.js";
import { type Description, revise } from "./descriptions.js";
import { Container, Equipment, Health, Portable } from "./kit.js";
import type { GameObject } from "./object.js";
import type { ObjectCache } from "./objects.js";
import { type Herald, Signal } from "./signal.js";

/** An item that is worn, with all the slots that it fills. */
export interface Worn {
  readonly item: GameObject;
  readonly slots: readonly string[];
}

/** What the character carries and has at hand. */
export class Items {
  /** The inventory, the equipment, the cursor or what is nearby has changed, at any depth. */
  readonly changed: Signal;
  /** Once for each revision of an item in scope, its first included. */
  readonly described: Signal<[description: Description]>;

  readonly #objects: ObjectCache;
  readonly #character: Character;
  #descriptions = new Map<GameObject, Description>();
  #cursor: GameObject | undefined;
  #layout = "";

  /** @internal */
  constructor(herald: Herald, objects: ObjectCache, character: Character) {
    this.changed = new Signal(herald);
    this.described = new Signal(herald);
    this.#objects = objects;
    this.#character = character;
  }

  /** What is carried directly and not worn. Each object's `contents` lead on into bags. */
  get inventory(): GameObject[] {
    const worn = new Set(this.equipment.map(({ item }) => item));
    return this.#character.object?.contents.filter((item) => !worn.has(item)) ?? [];
  }

  /** The names of the character's slots; if it may wear anything, of those that are filled. */
  get slots(): string[] {
    const equipment = this.#character.object?.get(Equipment);
    return equipment
      ? [...new Set([...equipment.slots, ...[...equipment.worn.keys()].sort()])]
      : [];
  }

  get equipment(): Worn[] {
    const wearer = this.#character.object;
    const worn = wearer?.get(Equipment)?.worn;
    return (wearer?.contents ?? [])
      .map((item) => ({ item, slots: this.slots.filter((slot) => worn?.get(slot) === item.id) }))
      .filter(({ slots }) => slots.length > 0);
  }

  /** The items and the containers that stand within reach. */
  get nearby(): GameObject[] {
    return [...this.#descriptions.keys()].filter(
      (item) => !item.holder && item !== this.#character.object && this.#character.reaches(item),
    );
  }

  /** The item that the player has lifted. It stays where it is until a command moves it. */
  get cursor(): GameObject | undefined {
    return this.#cursor;
  }

  /** Puts an item within reach on the cursor, or clears that. It falls off once out of reach. */
  lift(item: GameObject | undefined): void {
    this.#cursor = item && this.#character.reaches(item) ? item : undefined;
    this.#noteLayout();
  }

  /** For what is portable, is inside something, or is a container that does not live. */
  describe(item: GameObject): Description | undefined {
    return this.#descriptions.get(item);
  }

  /** @internal */
  refresh(): void {
    const latest = new Map<GameObject, Description>();
    const describe = (item: GameObject): Description => {
      const done = latest.get(item);
      if (done) return done;
      const last = this.#descriptions.get(item);
      const next = revise(item, last, item.contents.map(describe), this.#character.reaches(item));
      if (next !== last) this.described.emit(next);
      latest.set(item, next);
      return next;
    };
    for (const object of this.#objects) if (this.#isItem(object)) describe(object);
    this.#descriptions = latest;
    this.lift(this.#cursor);
  }

  #isItem(object: GameObject): boolean {
    if (object === this.#character.object) return false;
    if (object.holder !== undefined || object.has(Portable)) return true;
    return object.has(Container) && !object.has(Health);
  }

  #noteLayout(): void {
    const version = (item: GameObject): string =>
      `${item.id}/${this.describe(item)?.revision ?? 0}`;
    const layout = JSON.stringify([
      this.slots,
      this.equipment.map(({ item, slots }) => [version(item), slots]),
      this.inventory.map(version),
      this.nearby.map(version),
      this.#cursor?.id,
    ]);
    if (layout === this.#layout) return;
    this.#layout = layout;
    this.changed.emit();
  }
}
