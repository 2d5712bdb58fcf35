import type { Anchor } from "./cell.js";
import { type Person, Roster } from "./kit.js";
import type { GameObject } from "./object.js";
import type { ObjectCache } from "./objects.js";
import { type Herald, Signal } from "./signal.js";

/** The same value for as long as that character is in the party. */
export interface Member extends Person {
  /** Its player has left, and may come back. */
  readonly away: boolean;
  readonly inView: boolean;
  /** Where it is while in view, and else where it was last seen as a member, if ever. */
  readonly position: Anchor | undefined;
}

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

export class Party {
  /** The roster or the invitations have changed, or who is in view. Steps do not count. */
  readonly changed: Signal;

  readonly #objects: ObjectCache;
  #members = new Map<string, Writable<Member>>();
  #leader = "";
  #inviters: readonly Person[] = [];
  #summary = "";

  /** @internal */
  constructor(herald: Herald, objects: ObjectCache) {
    this.changed = new Signal(herald);
    this.#objects = objects;
  }

  /** In order of succession, and then those who are away. There are none outside a party. */
  get members(): Member[] {
    return [...this.#members.values()];
  }

  get leader(): Member | undefined {
    return this.#members.get(this.#leader);
  }

  /** Those whose invitations are open, the latest last. */
  get inviters(): readonly Person[] {
    return this.#inviters;
  }

  /** @internal */
  refresh(character: GameObject | undefined, dungeon: string): void {
    const { leader = "", members = [], absent = [], inviters = [] } = character?.get(Roster) ?? {};
    const known = this.#members;
    this.#members = new Map();
    for (const person of [...members, ...absent]) {
      const last = known.get(person.id);
      const cell = this.#objects.get(person.id)?.cell;
      const now = {
        ...person,
        away: absent.includes(person),
        inView: cell !== undefined,
        position: cell ? { dungeon, cell } : last?.position,
      };
      this.#members.set(person.id, Object.assign(last ?? now, now));
    }
    this.#leader = leader;
    this.#inviters = inviters;

    const roster = this.members.map(({ id, name, away, inView }) => [id, name, away, inView]);
    const summary = JSON.stringify([leader, roster, inviters]);
    if (summary !== this.#summary) this.changed.emit();
    this.#summary = summary;
  }
}
