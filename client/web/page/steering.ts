import { type Cell, type Direction, distance, type Realm } from "../model/index.js";
import type { Chat } from "./chat.js";
import { find } from "./dom.js";
import { stepMs } from "./motion.js";
import { phrase } from "./phrases.js";
import { isLive, onHalt, onKey, type Visit } from "./visit.js";

// By position, so that they lie together on any keyboard.
const directionsByCode = new Map<string, Direction>([
  ["ArrowUp", "n"],
  ["ArrowDown", "s"],
  ["ArrowLeft", "w"],
  ["ArrowRight", "e"],
  ["KeyW", "n"],
  ["KeyS", "s"],
  ["KeyA", "w"],
  ["KeyD", "e"],
]);

/** Presses that are made faster than the character walks count, up to this many. */
const mostWaitingSteps = 2;
/** A press that is shorter than this is one step. */
const holdMs = 200;

/** Walks the character: by a key or a button for as long as it is held, or to a goal. */
export class Steering {
  readonly #realm: Realm;
  readonly #presses: Direction[] = [];
  /** With the time of the press. The latest is last. */
  readonly #held = new Map<Direction, number>();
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
      if (direction && !repeat) this.#press(direction);
      return direction !== undefined;
    });
    addEventListener("keyup", ({ code }) => this.#release(directionsByCode.get(code)), { signal });
    addEventListener("blur", () => this.#held.clear(), { signal });
    onHalt(visit, () => {
      this.#walk.abort();
      this.#held.clear();
      this.#presses.length = 0;
    });
    for (const direction of new Set(directionsByCode.values())) {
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

  #press(direction: Direction): void {
    if (!isLive(this.#realm)) return;
    this.#walk.abort();
    this.#held.delete(direction);
    this.#held.set(direction, performance.now());
    if (this.#presses.length < mostWaitingSteps) this.#presses.push(direction);
    if (!this.#isStepping) void this.#step();
  }

  #release(direction: Direction | undefined): void {
    if (direction) this.#held.delete(direction);
  }

  async #step(): Promise<void> {
    const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
    this.#isStepping = true;
    while (this.#presses.length > 0 || this.#held.size > 0) {
      const [held, since = 0] = [...this.#held].at(-1) ?? [];
      const direction = this.#presses.shift() ?? (performance.now() - since >= holdMs && held);
      const answer = direction && this.#realm.command(direction);
      const isSure = this.#realm.character.isSureOfSteps;
      await (answer ? Promise.all([isSure || answer, pause(stepMs)]) : pause(10));
    }
    this.#isStepping = false;
  }
}
