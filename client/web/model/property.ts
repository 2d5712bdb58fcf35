import type { Fields } from "./fields.js";

/** Names a property of the server's, and says how to read its fields as a `T`. */
export class Property<T> {
  readonly #read: (fields: Fields) => T;
  readonly #readings = new WeakMap<Fields, T>();

  constructor(
    readonly name: string,
    read: (fields: Fields) => T,
  ) {
    this.#read = read;
  }

  /** @internal */
  read(fields: Fields): T {
    if (!this.#readings.has(fields)) this.#readings.set(fields, this.#read(fields));
    return this.#readings.get(fields) as T;
  }
}

/**
 * The properties of an object or a tile at one moment. One that has not been sent again reads as
 * the very same value, so `===` tells whether it may have changed.
 */
export class Properties {
  readonly #byName: ReadonlyMap<string, Fields>;

  /** @internal */
  constructor(byName: Iterable<[string, Fields]> = []) {
    this.#byName = new Map(byName);
  }

  get<T>(property: Property<T>): T | undefined {
    const fields = this.#byName.get(property.name);
    return fields && property.read(fields);
  }

  has(property: Property<unknown>): boolean {
    return this.#byName.has(property.name);
  }

  /** @internal */
  with(changed: Properties): Properties {
    return new Properties([...this.#byName, ...changed.#byName]);
  }
}
