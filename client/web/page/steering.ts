import { diagonals, directions, lengthOf } from "../model/cell.js";
import { type Cell, type Diagonal, type Direction, distance, type Realm } from "../model/index.js";
import type { Chat } from "./chat.js";
import { find } from "./dom.js";
import { stepMs } from "./motion.js";
import { phrase } from "./phrases.js";
import { isLive, onHalt, onKey, type Visit } from "./visit.js";

type Heading = Direction | Diagonal;

// By position, so that they lie together on any keyboard.
const directionsByCode = new Map<string, Heading>([
  ["ArrowUp", "n"],
  ["ArrowDown", "s"],
  ["ArrowLeft", "w"],
  ["ArrowRight", "e"],
  ["KeyW", "n"],
  ["KeyS", "s"],
  ["KeyA", "w"],
  ["KeyD", "e"],
  ["Numpad8", "n"],
  ["Numpad2", "s"],
  ["Numpad4", "w"],
  ["Numpad6", "e"],
  ["Numpad7", "nw"],
  ["Numpad9", "ne"],
  ["Numpad1", "sw"],
  ["Numpad3", "se"],
]);

/** Presses that are made faster than the character walks count, up to this many. */
const mostWaitingSteps = 2;
/** A press that is shorter than this is one step. */
const holdMs = 200;

/** Walks the character: by a key or a button for as long as it is held, or to a goal. */
export class Steering {
  readonly #realm: Realm;
  readonly #presses: Heading[] = [];
  /** With the time of the press. The latest is last. */
  readonly #held = new Map<Heading, number>();
  #isStepping = false;
  #walk = new AbortController();

  constructor(
    visit: Visit,
    private readonly chat: Chat,
  ) {
    const { realm, root, signal } = visit;
    this.#realm = realm;
    onKey(visit, (_, { code, repeat }) => {
      const direction = directionsByCode.get(code);
      if (!direction || (lengthOf(direction) > 1 && !realm.map.hasDiagonalSteps)) return false;
      if (!repeat) this.#press(direction);
      return true;
    });
    addEventListener("keyup", ({ code }) => this.#release(directionsByCode.get(code)), { signal });
    addEventListener("blur", () => this.#held.clear(), { signal });
    onHalt(visit, () => {
      this.#walk.abort();
      this.#held.clear();
      this.#presses.length = 0;
    });
    for (const direction of directions) {
      const button = find(root, `.pad [name=${direction}]`, HTMLElement);
      button.addEventListener("pointerdown", () => this.#press(direction));
      button.addEventListener("contextmenu", (event) => event.preventDefault());
      for (const end of ["pointerup", "pointerleave", "pointercancel"]) {
        button.addEventListener(end, () => this.#release(direction));
      }
    }
  }

  /** Takes the place of any earlier walk. Says whether it got there. */
  async walkTo(goal: Cell, beside = false): Promise<boolean> {
    this.#walk.abort();
    this.#walk = new AbortController();
    const { signal } = this.#walk;
    const realm = this.#realm;
    if (!isLive(realm)) return false;
    const marker = realm.objects.addLocal(goal);
    const arrived = await realm.walkTo(goal, { beside, stepMs, signal });
    // The marker goes with the dungeon. Beside the goal, the bump has said what is in the way.
    const { cell } = realm.character;
    if (!arrived && !signal.aborted && marker.exists && cell && distance(cell, goal) > 1)
      this.chat.refuse(phrase("page.deeds.no_way"));
    realm.objects.removeLocal(marker);
    return arrived && !signal.aborted;
  }

  #press(direction: Heading): void {
    if (!isLive(this.#realm)) return;
    this.#walk.abort();
    this.#held.delete(direction);
    this.#held.set(direction, performance.now());
    if (this.#presses.length < mostWaitingSteps) this.#presses.push(direction);
    if (!this.#isStepping) void this.#step();
  }

  #release(direction: Heading | undefined): void {
    if (direction) this.#held.delete(direction);
  }

  /** With a key for the other axis held too, it goes between the two, or else along a wall. */
  #slant(pressed: Heading): Heading {
    const { character, map } = this.#realm;
    for (const other of map.hasDiagonalSteps ? [...this.#held.keys()].reverse() : []) {
      const slant = diagonals.find((it) => it === pressed + other || it === other + pressed);
      if (slant && this.#held.has(pressed))
        return [slant, pressed, other].find((it) => character.canStep(it)) ?? pressed;
    }
    return pressed;
  }

  async #step(): Promise<void> {
    const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
    this.#isStepping = true;
    while (this.#presses.length > 0 || this.#held.size > 0) {
      const [held, since = 0] = [...this.#held].at(-1) ?? [];
      const isSlanting = this.#held.size > 1 && this.#realm.map.hasDiagonalSteps;
      const isHeld = isSlanting || performance.now() - since >= holdMs;
      const direction = this.#presses.shift() ?? (isHeld && held);
      if (!direction) {
        await pause(10);
        continue;
      }
      const heading = this.#slant(direction);
      const answer = this.#realm.command(heading);
      const isSure = this.#realm.character.isSureOfSteps;
      await Promise.all([isSure || answer, pause(stepMs * lengthOf(heading))]);
    }
    this.#isStepping = false;
  }
}
