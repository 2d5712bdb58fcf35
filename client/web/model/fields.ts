import type { Cell } from "./cell.js";

/** What a field can hold. Whole numbers have 64 bits, so each is a bigint. */
export type Value =
  | undefined
  | boolean
  | bigint
  | number
  | string
  | Cell
  | { readonly object: string }
  | { readonly inside: string }
  | Fields;

/**
 * The fields of a property, or a table in one. A world may give a standard name to a property of
 * its own, so each reader returns an empty value for a field that is absent or of another kind.
 */
export class Fields {
  /** @internal */
  constructor(entries: ReadonlyMap<Value, Value>, items: readonly Value[] = []) {
    this.entries = entries;
    this.items = items;
  }

  readonly entries: ReadonlyMap<Value, Value>;
  /** If it is a list. */
  readonly items: readonly Value[];

  flag(name: string): boolean {
    return this.entries.get(name) === true;
  }

  text(name: string): string {
    const value = this.entries.get(name);
    return typeof value === "string" ? value : "";
  }

  integer(name: string): bigint {
    const value = this.entries.get(name);
    return typeof value === "bigint" ? value : 0n;
  }

  /** A real, or a whole number of up to 32 bits. A longer one is NaN: read it with `integer`. */
  number(name: string): number {
    const value = this.entries.get(name);
    if (typeof value !== "bigint") return typeof value === "number" ? value : 0;
    return value >= -(2n ** 31n) && value < 2n ** 32n ? Number(value) : NaN;
  }

  table(name: string): Fields {
    const value = this.entries.get(name);
    return value instanceof Fields ? value : new Fields(new Map());
  }

  /** Its entries with text for a key, each as `read` finds it. */
  map<T>(read: (fields: Fields, name: string) => T): ReadonlyMap<string, T> {
    const names = [...this.entries.keys()].filter((key) => typeof key === "string");
    return new Map(names.map((name) => [name, read(this, name)]));
  }
}
