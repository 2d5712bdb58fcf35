import { Container, type GameObject, Obstacle, Portable, type Realm } from "../model/index.js";
import { Amount } from "./amount.js";
import type { Deeds } from "./deeds.js";
import { bar, fill, find, make } from "./dom.js";
import type { Drag } from "./drag.js";
import { gallery } from "./gallery.js";
import { iconOf, nameOf, pictureOf } from "./looks.js";
import { levelOf, phrase } from "./phrases.js";
import { type Action, describe, type Popups } from "./popups.js";
import { onContextMenu } from "./presses.js";
import { redrawer } from "./redraw.js";
import type { Visit } from "./visit.js";

const columns = 5;

/** The window of equipment, inventory, open bags and what lies within reach. */
export class Pack {
  readonly #realm: Realm;
  readonly #panel: HTMLElement;
  readonly #openBags = new WeakSet<GameObject>();
  readonly #redraw: () => void;

  constructor(
    visit: Visit,
    private readonly popups: Popups,
    private readonly drag: Drag,
    private readonly deeds: Deeds,
  ) {
    const { realm, root, signal } = visit;
    this.#realm = realm;
    this.#panel = find(root, ".pack", HTMLElement);
    new ResizeObserver(() => this.#measure()).observe(this.#panel);
    // A press that has become a drag is no click.
    const isDragging = (): boolean => realm.items.cursor !== undefined;
    this.#redraw = redrawer(this.#panel, signal, () => this.#draw(), isDragging);
    realm.items.changed.on(this.#redraw);
    gallery.addEventListener("load", this.#redraw, { signal });
    deeds.onOpened = (chest) => this.#reveal(chest);
    this.#draw();
  }

  /** Scrolls to what the chest holds, which may lie below the window's edge. */
  #reveal(chest: GameObject): void {
    const grid = this.#panel.querySelector(`[data-holder="${chest.id}"]`);
    for (const part of [grid, grid?.previousElementSibling])
      part?.scrollIntoView({ block: "nearest" });
  }

  #draw(): void {
    const { items, character } = this.#realm;
    const self = character.object;
    if (!self) return;
    const loose = items.nearby.filter((item) => item.has(Portable));
    const chests = items.nearby.filter((item) => !item.has(Portable) && !item.has(Obstacle));
    const ground = this.#grid(
      "ground",
      loose.map((item) => this.#slot(item)),
    );
    this.drag.target(ground, (item) => this.deeds.drop(item));
    fill(
      this.#panel,
      ...this.#equipment(),
      ...this.#window(phrase("page.items.pack"), "inventory", self, items.inventory),
      ...chests.flatMap((chest) => this.#window(nameOf(chest), "chest", chest, chest.contents)),
      ...(loose.length > 0
        ? [make("h2", "", phrase("page.items.ground")), ground, ...this.#bagsAmong(loose)]
        : []),
    );
    this.#measure();
  }

  #measure(): void {
    this.#panel.classList.toggle("long", this.#panel.scrollHeight > this.#panel.clientHeight);
  }

  #equipment(): HTMLElement[] {
    const { slots, equipment } = this.#realm.items;
    const cells = slots.map((slot) => {
      const worn = equipment.find((it) => it.slots.includes(slot));
      return worn ? this.#slot(worn.item) : make("div", "slot", slot);
    });
    const grid = make(
      "div",
      "grid equipment",
      ...(cells.length > 0 ? cells : [make("div", "slot")]),
    );
    this.drag.target(grid, (item) => this.deeds.equip(item));
    return [
      make("h2", "", phrase("page.items.equipped")),
      grid,
      ...this.#bagsAmong(equipment.map(({ item }) => item)),
    ];
  }

  #window(title: string, kind: string, holder: GameObject, contents: GameObject[]): HTMLElement[] {
    const level = levelOf(holder.contents.length, holder.get(Container)?.capacity ?? 0);
    const grid = this.#grid(
      kind,
      contents.map((item) => this.#slot(item)),
    );
    this.drag.target(grid, (item) => this.deeds.put(item, holder));
    grid.dataset.holder = holder.id;
    return [make("h2", "", title, make("small", "", level)), grid, ...this.#bagsAmong(contents)];
  }

  #bagsAmong(items: GameObject[]): HTMLElement[] {
    return items
      .filter((bag) => this.#openBags.has(bag))
      .flatMap((bag) => this.#window(nameOf(bag), "bag", bag, bag.contents));
  }

  /** There is always a free slot to drop on. */
  #grid(kind: string, slots: HTMLElement[]): HTMLElement {
    const free = Array.from({ length: columns - (slots.length % columns) }, () =>
      make("div", "slot"),
    );
    return make("div", `grid ${kind}`, ...slots, ...free);
  }

  #slot(item: GameObject): HTMLElement {
    const { commands, items } = this.#realm;
    const description = items.describe(item);
    if (!description) return make("div", "slot");
    const { count, wear } = description;
    const slot = make(
      "button",
      item === items.cursor ? "slot held" : "slot",
      iconOf(pictureOf(item.properties)),
      count !== 1 && make("small", "", String(count)),
      wear && bar(wear),
    );
    slot.setAttribute("aria-label", nameOf(item));
    slot.dataset.key = item.id;
    slot.addEventListener("pointermove", (event) =>
      this.popups.hint(event, items.cursor ? [] : describe(this.#realm, description)),
    );
    slot.addEventListener("pointerleave", (event) => this.popups.hint(event, []));
    const offer = (): void => {
      const latest = items.describe(item) ?? description;
      const amount = latest.count > 1 && item.has(Portable) ? new Amount(latest.count) : undefined;
      const heading = [...describe(this.#realm, latest), ...(amount ? [amount.element] : [])];
      const actions = [...this.#bagActions(item), ...this.deeds.withItem(item, amount)];
      this.popups.offer(slot.getBoundingClientRect(), heading, actions);
    };
    onContextMenu(slot, offer);
    // The keyboard has no other way to the menu, so its clicks always open that.
    slot.addEventListener("click", ({ detail }) => {
      const command = detail > 0 && commands.onClick(item);
      if (command) void this.deeds.give(command, item);
      else offer();
    });
    this.drag.source(slot, item);
    this.drag.target(
      slot,
      (other) => {
        const command = commands.onDrag(other, item);
        return command ? this.deeds.give(command, other, item) : this.deeds.put(other, item);
      },
      (other) => item.has(Container) || !!commands.onDrag(other, item),
    );
    return slot;
  }

  #bagActions(bag: GameObject): Action[] {
    const toggle = (): void => {
      if (!this.#openBags.delete(bag)) this.#openBags.add(bag);
      this.#redraw();
    };
    const label = phrase(this.#openBags.has(bag) ? "page.deeds.close" : "page.deeds.open");
    return bag.has(Container) ? [[label, toggle]] : [];
  }
}
