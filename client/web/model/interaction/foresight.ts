// Guesses what the server will make of an operation, from what the client can see.

import {
  type Chain,
  type Entry,
  type Operation,
  Operation_Code as Code,
  Operation_Subject as Subject,
  Operation_Test as Test,
  type Root,
} from "../../generated/proto/chains_pb.js";
import { distance } from "../cell.js";
import { Attributes, Equipment, Health, Interactions } from "../kit.js";
import type { GameObject } from "../object.js";
import { Property } from "../property.js";
import type { Realm } from "../realm.js";
import { frameOf } from "./admission.js";
import type { Outcome } from "./machine.js";
import type { Guesser } from "./prediction.js";

export type InteractionType = "primary" | "secondary" | "use";

export interface Plan {
  readonly root: Root;
  readonly item: GameObject | undefined;
}

function has(object: GameObject, property: string): boolean {
  return object.has(new Property(property, () => true));
}

export class Foresight implements Guesser {
  /** Old ones stay, for the chains that still run them. */
  readonly #byKey = new Map<string, Root>();
  #byName = new Map<string, Root>();
  /** How the server last ruled on each operation. */
  readonly #precedents = new Map<string, boolean>();

  constructor(private readonly realm: Realm) {}

  learn(roots: readonly Root[]): void {
    this.#byName = new Map(roots.map((root) => [root.name, root]));
    for (const root of roots) this.#byKey.set(root.key, root);
  }

  note({ root, counter, ok }: Entry): void {
    this.#precedents.set(`${root} ${counter}`, ok);
  }

  find(key: string): Root | undefined {
    return this.#byKey.get(key);
  }

  offered(object: GameObject | undefined, type: InteractionType): Root | undefined {
    return this.#byName.get(object?.get(Interactions)?.[type] ?? "");
  }

  /** As dungeon/interaction/offers.cc has it. */
  plan(type: InteractionType, target?: GameObject): Plan | undefined {
    const { character, objects } = this.realm;
    const self = character.object;
    if (!self || self.get(Health)?.dead) return undefined;
    if (type === "use") {
      const [root, manner] = [this.offered(target, type), this.#byName.get("use")];
      if (!root || !this.#reaches(target)) return undefined;
      return manner ? { root: manner, item: undefined } : { root, item: target };
    }
    const worn = [...(self.get(Equipment)?.worn ?? [])].sort(([a], [b]) => (a < b ? -1 : 1));
    const item = worn.map(([, id]) => objects.get(id)).find((it) => this.offered(it, type));
    const root = this.offered(item ?? self, type);
    return root && { root, item };
  }

  guess(chain: Chain, operation: Operation): Outcome | undefined {
    const { root, counter } = frameOf(chain);
    const asBefore = this.#precedents.get(`${root} ${counter}`);
    if (operation.test === Test.CHANCE) return undefined;
    if (operation.code === Code.SELECT) return this.#select(chain, operation);
    if (operation.code === Code.USE) return this.#use(chain);
    if (operation.code !== Code.CONDITION) return { ok: asBefore ?? true };

    const { test, on, name, amount } = operation;
    const self = on === Subject.SELF ? this.realm.character.object : undefined;
    if (test === Test.ATTRIBUTE && self)
      return { ok: (self.get(Attributes)?.computed.get(name) ?? 0) >= amount };
    const subjects = on === Subject.EACH_TARGET ? this.#targets(chain) : self ? [self] : [];
    if (test === Test.HAS && subjects.some((it) => has(it, name))) return { ok: true };
    return { ok: asBefore ?? test === Test.CARRIES };
  }

  #reaches(object: GameObject | undefined): boolean {
    const { character } = this.realm;
    const [here, there] = [character.predictedCell, object?.cell];
    if (character.object && object?.isInside(character.object)) return true;
    return !!here && !!there && distance(here, there) <= 1;
  }

  #targets({ selected, targets, aim }: Chain): GameObject[] {
    const all = (selected ? targets : [aim]).flatMap((id) => this.realm.objects.get(id) ?? []);
    return selected ? all : all.filter((it) => this.#reaches(it));
  }

  #use(chain: Chain): Outcome {
    const [target] = this.#targets(chain);
    const root = this.#reaches(target) && this.offered(target, "use");
    return target && root ? { ok: true, targets: [target.id], root: root.key } : { ok: false };
  }

  #select({ aim }: Chain, { reach, amount, name, other }: Operation): Outcome {
    const { character, objects } = this.realm;
    const here = character.predictedCell;
    const ranked = [...objects].flatMap((it) => {
      const { cell } = it.state;
      if (!here || !cell || distance(here, cell) > reach || !character.sees(cell)) return [];
      // A client is seldom sent the property that marks players, but it knows them by their ids.
      const isSpared = has(it, other) || (other === "Player" && it.isCharacter);
      if (it === character.object || isSpared || !has(it, name) || it.get(Health)?.dead) return [];
      const squared = (cell.x - here.x) ** 2 + (cell.y - here.y) ** 2;
      return { id: it.id, rank: it.id === aim ? -1 : squared };
    });
    ranked.sort((a, b) => a.rank - b.rank || (a.id < b.id ? -1 : 1));
    return { ok: true, targets: ranked.slice(0, amount).map(({ id }) => id) };
  }
}
