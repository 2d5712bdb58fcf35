// What hovering, clicking and dropping on the map do, and the keys that stand in for them.

import {
  type Cell,
  distance,
  towards,
  type GameObject,
  Health,
  Name,
  Obstacle,
  Portable,
} from "../model/index.js";
import type { Chat } from "./chat.js";
import { type Deeds, isChest } from "./deeds.js";
import { make, type Point } from "./dom.js";
import type { Drag } from "./drag.js";
import { heightOf } from "./figures.js";
import { nameOf } from "./looks.js";
import type { MapView } from "./mapview.js";
import { levelOf, phrase } from "./phrases.js";
import { type Action, describe, describeUses, type Popups } from "./popups.js";
import { onContextMenu } from "./presses.js";
import type { Steering } from "./steering.js";
import { onKey, type Visit } from "./visit.js";

/** Of the things on one cell. */
const mostNamed = 4;

interface Parts {
  readonly mapView: MapView;
  readonly steering: Steering;
  readonly popups: Popups;
  readonly drag: Drag;
  readonly deeds: Deeds;
  readonly chat: Chat;
}

export function pointAtMap(
  visit: Visit,
  { mapView, steering, popups, drag, deeds, chat }: Parts,
): void {
  const { realm } = visit;
  const { character, commands } = realm;
  let lastOffered: GameObject | undefined;

  function label(thing: GameObject): HTMLElement[] {
    const description = realm.items.describe(thing);
    if (description && !thing.has(Obstacle)) return describe(realm, description);
    const health = thing.get(Health);
    return [
      make(
        "div",
        "",
        make("strong", "", nameOf(thing)),
        health && ` ${levelOf(health.points, health.max)}`,
      ),
      ...(thing.has(Health) ? [] : describeUses(realm, thing)),
    ];
  }

  function hint(thing: GameObject): HTMLElement[] {
    const deed = commands.onClick(thing)?.label;
    return deed ? [...label(thing), make("div", "", deed)] : label(thing);
  }

  function offer(thing: GameObject, at: Point): void {
    lastOffered = thing;
    const others = mapView.thingsAt(thing.cell).filter((it) => it !== thing && it.has(Name));
    const beneath = others.slice(0, mostNamed - 1).map((it) => make("div", "", nameOf(it)));
    popups.offer(at, [...label(thing), ...beneath], deeds.withThing(thing));
  }

  function offerGround(cell: Cell, at: Point): void {
    const ground = realm.map.remembered({ dungeon: realm.map.dungeon, cell });
    const names = ground?.tiles.flatMap((tile) => tile.get(Name)?.text || []);
    const unnamed = ground?.blocks ? "page.map.barrier" : "page.map.ground";
    const name = names?.at(-1) ?? phrase(ground ? unnamed : "page.map.unexplored");
    const walk: Action = [phrase("page.deeds.walk"), () => steering.walkTo(cell)];
    popups.offer(at, [make("div", "", make("strong", "", name))], ground?.blocks ? [] : [walk]);
  }

  /** Stairs work when they are stepped on, and a traveller arrives standing on them. */
  async function stepOff(): Promise<void> {
    const here = character.cell;
    const way = (["s", "e", "w", "n"] as const).find((direction) => {
      const next = here && towards(here, direction);
      return (
        next &&
        realm.map.at(next)?.blocks === false &&
        mapView.thingsAt(next).every((it) => it.has(Portable))
      );
    });
    if (way) await realm.command(way);
  }

  async function click(at: Point): Promise<void> {
    const cell = mapView.cellAt(at);
    const [thing] = mapView.thingsAt(cell);
    const [, act] = (thing && deeds.onClick(thing)) ?? [];
    if (act) {
      await act();
    } else if (thing?.isCharacter) {
      offer(thing, at);
    } else if (cell) {
      if (thing && character.cell && distance(cell, character.cell) === 0) await stepOff();
      await steering.walkTo(cell);
    }
  }

  async function dropAt(item: GameObject, cell: Cell | undefined): Promise<void> {
    const things = mapView.thingsAt(cell);
    for (const thing of things) {
      const command = commands.onDrag(item, thing);
      if (command) return deeds.give(command, item, thing);
    }
    const holder = things.find((it) => it.isCharacter || isChest(it));
    if (!holder) await deeds.drop(item);
    else if (await deeds.approach(holder)) await deeds.put(item, holder);
  }

  function takeNearby(): void {
    const item = realm.items.nearby.find((it) => it.has(Portable));
    if (item) void realm.command("take", item);
    else chat.refuse(phrase("page.deeds.nothing_to_take"));
  }

  /** Each time, the next of what is within reach, or has commands that work from afar. */
  function offerNext(): void {
    const here = character.cell;
    const farness = ({ cell }: GameObject): number => (here && cell ? distance(here, cell) : 0);
    const things = [...realm.objects]
      .filter((it) => it.has(Name) && !it.holder && it !== character.object)
      .filter((it) => character.reaches(it) || it.isCharacter || commands.on(it).length > 0)
      .sort((a, b) => farness(a) - farness(b) || heightOf(b) - heightOf(a));
    const last = popups.isOffering && lastOffered ? things.indexOf(lastOffered) : -1;
    const next = things[(last + 1) % things.length];
    const at = next?.cell && mapView.pointOf(next.cell);
    if (next && at) offer(next, at);
    else chat.refuse(phrase("page.deeds.nothing_near"));
  }

  mapView.canvas.addEventListener("click", (event) => void click(event));
  onContextMenu(mapView.canvas, (at, isByFinger) => {
    const cell = mapView.cellAt(at);
    const [thing] = mapView.thingsAt(cell);
    if (thing) offer(thing, at);
    else if (cell && isByFinger) offerGround(cell, at);
    else void click(at);
  });
  mapView.canvas.addEventListener("pointerleave", (event) => popups.hint(event, []));
  mapView.canvas.addEventListener("pointermove", (event) => {
    const named = mapView.thingsAt(mapView.cellAt(event)).filter((thing) => thing.has(Name));
    popups.hint(event, named.slice(0, mostNamed).flatMap(hint));
  });
  drag.target(mapView.canvas, (item, at) => dropAt(item, mapView.cellAt(at)));
  onKey(visit, (key) => {
    if (key === "g") takeNearby();
    if (key === "f") offerNext();
    return key === "g" || key === "f";
  });
}
