import { Fields } from "./fields.js";

/**
 * Properties as JSON: enough to draw by, since it has their flags, numbers and texts.
 * @internal
 */
export type Sketch = Record<string, Record<string, boolean | number | string>>;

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
  static fromSketch(sketch: Sketch): Properties {
    return new Properties(
      Object.entries(sketch).map(([name, it]) => [name, new Fields(new Map(Object.entries(it)))]),
    );
  }

  /** @internal */
  sketch(): Sketch {
    const flatten = ({ entries }: Fields): Sketch[string] =>
      Object.fromEntries(
        [...entries].flatMap(([key, value]) =>
          typeof key !== "string" || typeof value === "object" || value === undefined
            ? []
            : [[key, typeof value === "bigint" ? Number(value) : value]],
        ),
      );
    return Object.fromEntries([...this.#byName].map(([name, it]) => [name, flatten(it)]));
  }

  /** @internal */
  with(changed: Properties): Properties {
    return new Properties([...this.#byName, ...changed.#byName]);
  }
}
