import type { Description, GameObject, Realm } from "../model/index.js";
import { button, fill, find, make, type Point } from "./dom.js";
import { phrase } from "./phrases.js";
import { onKey, type Visit } from "./visit.js";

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

  constructor(visit: Visit) {
    const { realm, root } = visit;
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
  }

  get isOffering(): boolean {
    return this.#menu.hasChildNodes();
  }

  /** With no content, it hides the tooltip. */
  hint(at: Point, content: HTMLElement[]): void {
    place(this.#tip, at, this.isOffering ? [] : content);
  }

  offer(at: Point, heading: HTMLElement[], actions: readonly Action[]): void {
    this.close();
    const choices = actions.map(([label, act]) =>
      button(label, () => {
        this.close();
        act();
      }),
    );
    place(this.#menu, at, [...heading, ...choices]);
    choices[0]?.focus();
  }

  close(): void {
    fill(this.#tip);
    fill(this.#menu);
  }
}

function place(popup: HTMLElement, at: Point, content: HTMLElement[]): void {
  const gap = 14;
  fill(popup, ...content);
  popup.style.left = popup.style.top = "0";
  const { width, height } = popup.getBoundingClientRect();
  const left = at.x + gap + width < innerWidth ? at.x + gap : at.x - gap - width;
  popup.style.left = `${Math.max(0, left)}px`;
  popup.style.top = `${Math.max(0, Math.min(at.y + gap, innerHeight - height - gap))}px`;
}
