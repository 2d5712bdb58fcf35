import type { GameObject, Realm } from "../model/index.js";
import { fill, find, type Point } from "./dom.js";
import { iconOf, pictureOf } from "./looks.js";
import type { Visit } from "./visit.js";

const leastPixels = 6;

interface Target {
  take(item: GameObject, at: Point): unknown;
  accepts(item: GameObject): boolean;
}

/** Drag and drop by pointer events, since the browser's own does not follow a finger. */
export class Drag {
  readonly #realm: Realm;
  readonly #icon: HTMLElement;
  readonly #targets = new WeakMap<Element, Target>();
  #grip: { item: GameObject; from: Point } | undefined;

  constructor({ realm, root, signal }: Visit) {
    this.#realm = realm;
    this.#icon = find(root, ".lifted", HTMLElement);
    realm.items.changed.on(() =>
      fill(this.#icon, realm.items.cursor && iconOf(pictureOf(realm.items.cursor.properties))),
    );
    addEventListener("pointermove", (event) => this.#move(event), { signal });
    addEventListener("pointerup", (event) => this.#letGo(event), { signal });
    addEventListener("pointercancel", () => this.#letGo(undefined), { signal });
  }

  source(element: HTMLElement, item: GameObject): void {
    element.addEventListener("pointerdown", ({ button, x, y }) => {
      if (button === 0) this.#grip = { item, from: { x, y } };
    });
  }

  /** Of targets within each other, the innermost that accepts the item takes it. */
  target(element: Element, take: Target["take"], accepts: Target["accepts"] = () => true): void {
    this.#targets.set(element, { take, accepts });
  }

  #move({ x, y }: Point): void {
    Object.assign(this.#icon.style, { left: `${x}px`, top: `${y}px` });
    if (!this.#grip || Math.hypot(x - this.#grip.from.x, y - this.#grip.from.y) < leastPixels)
      return;
    this.#realm.items.lift(this.#grip.item);
    this.#grip = undefined;
  }

  #letGo(at: Point | undefined): void {
    this.#grip = undefined;
    const item = this.#realm.items.cursor;
    if (!item) return;
    let under = at && document.elementFromPoint(at.x, at.y);
    while (under && !this.#targets.get(under)?.accepts(item)) under = under.parentElement;
    this.#realm.items.lift(undefined);
    if (at && under) this.#targets.get(under)?.take(item, at);
  }
}
