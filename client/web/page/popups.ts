import type { Description, GameObject, Realm } from "../model/index.js";
import { button, fill, find, make, type Point } from "./dom.js";
import { phrase } from "./phrases.js";
import { place } from "./placement.js";
import { onContextMenu } from "./presses.js";
import { onHalt, onKey, type Visit } from "./visit.js";

export type Action = readonly [label: string, act: () => unknown];

function counted({ name, count }: Description): string {
  return phrase("page.items.counted", { name: name || phrase("page.items.nameless"), count });
}

export function describeUses({ interactions }: Realm, thing: GameObject): HTMLElement[] {
  return interactions
    .tooltips(thing)
    .flatMap(({ label, lines }) => [
      make("div", "", label),
      ...lines.map((line) => make("div", "", make("small", "", `· ${line}`))),
    ]);
}

export function describe(realm: Realm, description: Description): HTMLElement[] {
  const { quality, wear, bonuses, fill, contents } = description;
  const lines = [
    ...[...bonuses].map(([attribute, bonus]) =>
      phrase(bonus < 0 ? "page.items.penalty" : "page.items.bonus", {
        attribute,
        count: Math.abs(bonus),
      }),
    ),
    quality !== undefined && phrase("page.items.quality", { percent: quality }),
    wear &&
      (wear.broken
        ? phrase("page.items.broken")
        : phrase("page.items.condition", { points: wear.points, max: wear.max })),
    fill && phrase("page.items.holds", { count: fill.used, capacity: fill.capacity }),
    ...contents.slice(0, 12).map((inner) => `· ${counted(inner)}`),
  ];
  return [
    make("div", "", make("strong", "", counted(description))),
    ...lines.flatMap((line) => (line ? make("div", "", line) : [])),
    ...describeUses(realm, description.item),
  ];
}

/** The one tooltip, and the one menu. */
export class Popups {
  readonly #tip: HTMLElement;
  readonly #menu: HTMLElement;
  readonly #root: HTMLElement;
  #menuAt: Point = { x: 0, y: 0 };

  constructor(visit: Visit) {
    const { realm, root, signal } = visit;
    this.#root = root;
    this.#tip = find(root, ".tip", HTMLElement);
    this.#menu = find(root, ".menu", HTMLElement);
    // What was under the pointer may be there no more.
    for (const change of [realm.items.changed, realm.character.changed])
      change.on(() => fill(this.#tip));
    root.addEventListener("pointerdown", ({ target }) => {
      if (!(target instanceof Node && this.#menu.contains(target))) this.close();
    });
    onKey(visit, (key) => {
      if (key !== "escape" || !this.isOffering) return false;
      this.close();
      return true;
    });
    this.#menu.addEventListener("keydown", ({ key, target }) => {
      if (key === "Escape" && target instanceof HTMLInputElement) this.close();
    });
    onHalt(visit, () => this.close());
    // As when a phone is turned, or its keyboard comes up.
    addEventListener("resize", () => this.#placeMenu(), { signal });
    // A finger cannot hover.
    for (const panel of root.querySelectorAll<HTMLElement>(".hotbar, .tools, .vitals, .sheet")) {
      onContextMenu(panel, (at) => {
        const title = document.elementFromPoint(at.x, at.y)?.closest<HTMLElement>("[title]")?.title;
        if (title) this.offer(at, [make("div", "", title)], []);
      });
    }
  }

  get isOffering(): boolean {
    return this.#menu.hasChildNodes();
  }

  /** With no content, it hides the tooltip. */
  hint(at: Point, content: HTMLElement[]): void {
    fill(this.#tip, ...(this.isOffering ? [] : content));
    place(this.#tip, at);
  }

  offer(at: Point, heading: HTMLElement[], actions: readonly Action[]): void {
    this.close();
    const choices = actions.map(([label, act]) =>
      button(label, () => {
        this.close();
        act();
      }),
    );
    fill(this.#menu, ...heading, ...choices);
    this.#menuAt = { x: at.x, y: at.y };
    this.#placeMenu();
    choices[0]?.focus({ preventScroll: true });
  }

  close(): void {
    fill(this.#tip);
    fill(this.#menu);
  }

  #placeMenu(): void {
    const spared = [...this.#root.querySelectorAll(".pad, .chat, .left")];
    const boxes = spared.map((it) => it.getBoundingClientRect());
    place(this.#menu, this.#menuAt, boxes);
  }
}
