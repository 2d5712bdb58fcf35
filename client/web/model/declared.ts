import type * as wire from "../generated/proto/display_pb.js";
import { distance } from "./cell.js";
import type { Character } from "./character.js";
import type { GameObject } from "./object.js";
import { Property } from "./property.js";

// Both by their numbers on the wire.
const kinds = ["thing", "carried", "seen", "player", "number", "word", "text"] as const;
const gestures = [undefined, "click", "drag"] as const;
/** Each may do what those before it may. */
const roles = ["player", "builder", "admin"];

export interface Argument {
  readonly kind: (typeof kinds)[number];
  /** Whether it is given as an object, and not in the line. */
  readonly isObject: boolean;
  /** The name of a property that the object must have, or empty. */
  readonly having: string;
  /** For "seen" and "player", in cells. With 0, it is as far as one sees. */
  readonly range: number;
  readonly optional: boolean;
}

/** A command of the world's own. */
export interface DeclaredCommand {
  readonly verb: string;
  /** Empty for one that is kept off the menus of things. */
  readonly label: string;
  readonly help: string;
  readonly role: string;
  /** The name of a property that the character must have, or empty. */
  readonly needs: string;
  readonly arguments: readonly Argument[];
  readonly gesture: "click" | "drag" | undefined;
}

function decodeCommand(sent: wire.DeclaredCommand): DeclaredCommand {
  const { verb, label, help, role, needs } = sent;
  const all = sent.arguments.map(({ kind: number, having, range, optional }) => {
    const kind = kinds.at(number) ?? "word";
    const isObject = kind !== "number" && kind !== "word" && kind !== "text";
    return { kind, isObject, having, range, optional };
  });
  return { verb, label, help, role, needs, arguments: all, gesture: gestures[sent.gesture] };
}

function has(object: GameObject | undefined, property: string): boolean {
  return property === "" || !!object?.has(new Property(property, () => true));
}

/** The world's own commands, and which of them suit an object. The server has the last word. */
export class DeclaredCommands {
  readonly #character: Character;
  readonly #role: () => string;
  #all: readonly DeclaredCommand[] = [];

  /** @internal */
  constructor(character: Character, role: () => string) {
    this.#character = character;
    this.#role = role;
  }

  /** Those that the player's role and the character's properties allow. */
  get available(): DeclaredCommand[] {
    const rank = roles.indexOf(this.#role());
    return this.#all.filter(
      ({ role, needs }) => roles.indexOf(role) <= rank && has(this.#character.object, needs),
    );
  }

  find(verb: string): DeclaredCommand | undefined {
    return this.available.find((command) => command.verb === verb);
  }

  /** Those for the object's menu: they have a label, and it fits their first argument. */
  on(object: GameObject): DeclaredCommand[] {
    return this.available.filter((it) => it.label !== "" && this.#takes(it, [object]));
  }

  onClick(object: GameObject): DeclaredCommand | undefined {
    return this.available.find((it) => it.gesture === "click" && this.#takes(it, [object]));
  }

  onDrag(item: GameObject, onto: GameObject): DeclaredCommand | undefined {
    if (item === onto) return undefined;
    return this.available.find((it) => it.gesture === "drag" && this.#takes(it, [item, onto]));
  }

  /** A "thing" fits at any distance, since one can walk up to it: see `character.reaches`. */
  fits({ kind, having, range }: Argument, object: GameObject): boolean {
    const self = this.#character.object;
    if (!self || object === self || object.isLocal || !has(object, having)) return false;
    switch (kind) {
      case "thing":
        return true;
      case "carried":
        return object.isInside(self);
      case "player":
      case "seen": {
        if (kind === "player" && !object.isCharacter) return false;
        const [here, there] = [self.cell, object.state.cell];
        return !!here && !!there && (range === 0 || distance(here, there) <= range);
      }
      default:
        return false;
    }
  }

  /** @internal */
  learn(sent: readonly wire.DeclaredCommand[]): void {
    this.#all = sent.map(decodeCommand);
  }

  #takes(command: DeclaredCommand, objects: readonly GameObject[]): boolean {
    return objects.every((object, i) => {
      const argument = command.arguments[i];
      return !!argument && this.fits(argument, object);
    });
  }
}
