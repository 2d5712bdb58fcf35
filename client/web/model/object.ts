import type { Cell } from "./cell.js";
import type { Overlay } from "./overlays.js";
import { Properties, type Property } from "./property.js";

/** Names something that a front end keeps on objects, such as a sprite or an animation. */
export class Attachment<T> {
  /** `dispose` is called once for each value, when it is replaced or its object goes. */
  constructor(readonly dispose?: (value: T) => void) {}
}

/** One object that the client knows of. Only the ObjectCache writes to it. */
export class GameObject {
  /** @internal */
  state: State = { properties: new Properties() };
  /** @internal */
  readonly held = new Set<GameObject>();
  /** @internal */
  readonly shown = new Set<Overlay>();
  /** @internal */
  readonly attached = new Map<object, { value: unknown; dispose: () => void }>();
  /** @internal */
  gone = false;

  /** A UUID; or for an object of the client's own, "local:" and a number. */
  readonly id: string;

  /** @internal */
  constructor(id: string) {
    this.id = id;
  }

  /** False once it has left the cache. If it comes into view again, that is another GameObject. */
  get exists(): boolean {
    return !this.gone;
  }

  get isLocal(): boolean {
    return this.id.startsWith("local:");
  }

  /** Whether an account plays it. */
  get isCharacter(): boolean {
    return this.id.startsWith("fffffffe-");
  }

  /** Where it stands, or what holds it does. For a moment an object can have no place. */
  get cell(): Cell | undefined {
    return this.state.cell ?? this.holder?.cell;
  }

  get holder(): GameObject | undefined {
    return this.state.holder;
  }

  /** What is directly inside, as far as the server lets this player know. */
  get contents(): GameObject[] {
    return [...this.held];
  }

  get overlays(): Overlay[] {
    return [...this.shown];
  }

  get properties(): Properties {
    return this.state.properties;
  }

  /** At any depth. */
  isInside(other: GameObject): boolean {
    return this.holder === other || (this.holder?.isInside(other) ?? false);
  }

  get<T>(attribute: Property<T> | Attachment<T>): T | undefined {
    if (attribute instanceof Attachment)
      return this.attached.get(attribute)?.value as T | undefined;
    return this.properties.get(attribute);
  }

  has(property: Property<unknown>): boolean {
    return this.properties.has(property);
  }
}

/** An object at one moment. It has a cell or a holder, and never both. */
export interface State {
  readonly properties: Properties;
  readonly cell?: Cell | undefined;
  readonly holder?: GameObject | undefined;
}
