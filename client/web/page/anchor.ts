import { find, type Point } from "./dom.js";
import { reducedMotion } from "./visit.js";

export const shiftMs = 180;

/** How near the character may come to the edge of the part of the map that no panel covers. */
const leastMarginPixels = 56;
const marginOfScreen = 0.14;

function within(wanted: number, low: number, high: number, screen: number): number {
  const margin = Math.max(leastMarginPixels, marginOfScreen * screen);
  if (high - low < 2 * margin) return (low + high) / 2;
  return Math.max(low + margin, Math.min(wanted, high - margin));
}

/**
 * Where on the screen the character is drawn: near the middle, or else as near to it as the open
 * panels leave room. It tells the style sheet, as `--eye-x` and `--eye-y`.
 */
export class Anchor {
  readonly #root: HTMLElement;
  readonly #stage: HTMLElement;
  #from: Point;
  #to: Point;
  #start = -Infinity;

  constructor(root: HTMLElement, signal: AbortSignal, onShift: () => void) {
    this.#root = root;
    this.#stage = find(root, ".stage", HTMLElement);
    this.#from = this.#to = this.#choose();
    const observer = new ResizeObserver(() => {
      const now = performance.now();
      this.#from = this.at(now);
      this.#to = this.#choose();
      this.#start = reducedMotion.matches ? -Infinity : now;
      onShift();
    });
    // At its least size the stage can move, as these grow, and not change in size.
    for (const part of [this.#stage, root, find(root, ".left", HTMLElement)])
      observer.observe(part);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  at(now: number): Point {
    const [from, to] = [this.#from, this.#to];
    const part = Math.min(1, (now - this.#start) / shiftMs);
    return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
  }

  #choose(): Point {
    const { left, right, top, bottom } = this.#stage.getBoundingClientRect();
    const { clientWidth: width, clientHeight: height } = this.#root;
    const x = within(width / 2, left, right, width);
    const y = within(height * 0.45, top, bottom, height);
    this.#root.style.setProperty("--eye-x", `${x}px`);
    this.#root.style.setProperty("--eye-y", `${y}px`);
    return { x, y };
  }
}
