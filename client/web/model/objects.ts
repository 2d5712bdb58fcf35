import { type Cell, keyOf } from "./cell.js";
import { type Attachment, GameObject, type State } from "./object.js";
import type { Overlays } from "./overlays.js";
import { Properties } from "./property.js";
import { type Herald, Signal } from "./signal.js";

/** All objects in scope, and the client's own. Terrain is in the MapCache instead. */
export class ObjectCache implements Iterable<GameObject> {
  readonly added: Signal<[object: GameObject]>;
  /** Once for each packet that brought news of it. */
  readonly changed: Signal<[object: GameObject, before: State]>;
  /** Its attachments are disposed of after this. */
  readonly removed: Signal<[object: GameObject]>;

  readonly #herald: Herald;
  readonly #overlays: Overlays;
  readonly #byId = new Map<string, GameObject>();
  readonly #byCell = new Map<string, Set<GameObject>>();
  /** How those that have been written were before; nothing for a new one. */
  readonly #before = new Map<GameObject, State | undefined>();
  #locals = 0;

  /** @internal */
  constructor(herald: Herald, overlays: Overlays) {
    this.#herald = herald;
    this.#overlays = overlays;
    this.added = new Signal(herald);
    this.changed = new Signal(herald);
    this.removed = new Signal(herald);
  }

  get size(): number {
    return this.#byId.size;
  }

  [Symbol.iterator](): Iterator<GameObject> {
    return [...this.#byId.values()].values();
  }

  get(id: string): GameObject | undefined {
    return this.#byId.get(id);
  }

  /** Those that stand on the cell, without their contents. */
  at(cell: Cell): GameObject[] {
    return [...(this.#byCell.get(keyOf(cell)) ?? [])];
  }

  /** Keeps a value on an object. On one that is gone, it is disposed of at once. */
  attach<T>(object: GameObject, attachment: Attachment<T>, value: T): void {
    const old = object.attached.get(attachment);
    if (old && old.value === value) return;
    const entry = { value, dispose: () => attachment.dispose?.(value) };
    if (object.exists) object.attached.set(attachment, entry);
    const unwanted = object.exists ? old : entry;
    if (unwanted) this.#herald.queue(unwanted.dispose);
  }

  /** Makes an object that only this client has. It goes when the character changes dungeon. */
  addLocal(cell: Cell): GameObject {
    const object = this.create(`local:${++this.#locals}`);
    this.write(object, { cell, properties: new Properties() });
    this.announce();
    return object;
  }

  removeLocal(object: GameObject): void {
    if (!object.isLocal) throw new Error(`${object.id} is the server's to remove`);
    this.#herald.batch(() => this.remove(object));
  }

  /** @internal */
  create(id: string): GameObject {
    const object = new GameObject(id);
    this.#byId.set(id, object);
    this.#before.set(object, undefined);
    return object;
  }

  /**
   * The one place where an object's state is written.
   * @internal
   */
  write(object: GameObject, state: State): void {
    // The holder has moved out, but news of that is yet to come.
    if (state.holder?.isInside(object)) this.#unplace(state.holder);
    if (!this.#before.has(object)) this.#before.set(object, object.state);
    const { cell, holder } = object.state;
    if (holder !== state.holder) holder?.held.delete(object);
    if (cell !== state.cell) this.#leave(object);
    object.state = state;
    state.holder?.held.add(object);
    if (state.cell) {
      const key = keyOf(state.cell);
      this.#byCell.set(key, (this.#byCell.get(key) ?? new Set<GameObject>()).add(object));
    }
  }

  /** @internal */
  remove(object: GameObject): void {
    if (object.gone) return;
    for (const inner of object.contents) this.#unplace(inner);
    object.holder?.held.delete(object);
    this.#leave(object);
    this.#byId.delete(object.id);
    this.#before.delete(object);
    object.gone = true;
    for (const overlay of object.overlays) this.#overlays.end(overlay, "gone");
    this.removed.emit(object);
    for (const { dispose } of object.attached.values()) this.#herald.queue(dispose);
    this.#herald.queue(() => object.attached.clear());
  }

  /**
   * Tells of all that has been written since the last call.
   * @internal
   */
  announce(): void {
    this.#herald.batch(() => {
      for (const [object, before] of this.#before) {
        if (before) this.changed.emit(object, before);
        else this.added.emit(object);
      }
      this.#before.clear();
    });
  }

  #unplace(object: GameObject): void {
    this.write(object, { properties: object.properties });
  }

  #leave(object: GameObject): void {
    if (!object.state.cell) return;
    const key = keyOf(object.state.cell);
    const neighbours = this.#byCell.get(key);
    neighbours?.delete(object);
    if (neighbours?.size === 0) this.#byCell.delete(key);
  }
}
