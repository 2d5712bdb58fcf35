// What hovering, clicking and dropping on the map do.

import {
  type Cell,
  Container,
  distance,
  towards,
  type GameObject,
  Health,
  Interactions,
  Name,
  Obstacle,
  Portable,
} from "../model/index.js";
import { showActions } from "./actions.js";
import type { Chat } from "./chat.js";
import { drop, put } from "./deeds.js";
import { make, type Point } from "./dom.js";
import type { Drag } from "./drag.js";
import { heightOf } from "./figures.js";
import { nameOf } from "./looks.js";
import type { Pack } from "./pack.js";
import { describe, describeUses, type Popups } from "./popups.js";
import type { MapView } from "./mapview.js";
import type { Steering } from "./steering.js";
import { onKey, type Visit } from "./visit.js";

interface Parts {
  readonly mapView: MapView;
  readonly steering: Steering;
  readonly popups: Popups;
  readonly drag: Drag;
  readonly pack: Pack;
  readonly chat: Chat;
}

function isChest(thing: GameObject): boolean {
  return thing.has(Container) && !thing.has(Obstacle) && !thing.has(Health);
}

export function pointAtMap(
  visit: Visit,
  { mapView, steering, popups, drag, pack, chat }: Parts,
): void {
  const { realm } = visit;
  let pointer: Point | undefined;

  /** The topmost first. */
  function thingsAt(cell: Cell | undefined): GameObject[] {
    const all = cell ? realm.objects.at(cell) : [];
    return all
      .filter((it) => !it.isLocal && it !== realm.character.object)
      .sort((a, b) => heightOf(b) - heightOf(a));
  }

  function label(thing: GameObject): HTMLElement[] {
    const description = realm.items.describe(thing);
    if (description && !thing.has(Obstacle)) return describe(realm, description);
    const health = thing.get(Health);
    return [
      make(
        "div",
        "",
        make("strong", "", nameOf(thing)),
        health && ` ${health.points} / ${health.max}`,
      ),
      ...(thing.has(Health) ? [] : describeUses(realm, thing)),
    ];
  }

  async function approach(thing: GameObject): Promise<boolean> {
    return realm.character.reaches(thing) || (!!thing.cell && steering.walkTo(thing.cell, true));
  }

  /** Stairs work when they are stepped on, and a traveller arrives standing on them. */
  async function stepOff(): Promise<void> {
    const here = realm.character.cell;
    const way = (["s", "e", "w", "n"] as const).find((direction) => {
      const next = here && towards(here, direction);
      return (
        next &&
        realm.map.at(next)?.blocks === false &&
        thingsAt(next).every((it) => it.has(Portable))
      );
    });
    if (way) await realm.command(way);
  }

  async function click(at: Point): Promise<void> {
    const cell = mapView.cellAt(at);
    const [thing] = thingsAt(cell);
    if (thing?.isCharacter) {
      popups.offer(at, label(thing), [
        ["Walk to", () => approach(thing)],
        ["Whisper", () => chat.begin(`/whisper ${nameOf(thing)} `)],
        ["Invite to party", () => realm.command(`party invite ${nameOf(thing)}`)],
      ]);
    } else if (thing?.has(Portable)) {
      if (await approach(thing)) await realm.command("take", thing);
    } else if (thing?.get(Interactions)?.use) {
      if (await approach(thing)) await realm.interactions.tap("use", thing);
    } else if (thing && isChest(thing)) {
      if ((await approach(thing)) && (await realm.command("open", thing)).done) pack.show();
    } else if (cell) {
      if (thing && realm.character.cell && distance(cell, realm.character.cell) === 0)
        await stepOff();
      await steering.walkTo(cell);
    }
  }

  mapView.canvas.addEventListener("click", (event) => void click(event));
  mapView.canvas.addEventListener("pointerleave", (event) => {
    pointer = undefined;
    popups.hint(event, []);
  });
  mapView.canvas.addEventListener("pointermove", (event) => {
    pointer = event;
    const named = thingsAt(mapView.cellAt(event)).filter((thing) => thing.has(Name));
    popups.hint(event, named.slice(0, 4).flatMap(label));
  });
  showActions(
    visit,
    () => pointer && thingsAt(mapView.cellAt(pointer)).find((it) => it.has(Health)),
  );
  drag.target(mapView.canvas, async (item, at) => {
    const holder = thingsAt(mapView.cellAt(at)).find((it) => it.isCharacter || isChest(it));
    if (!holder) await drop(realm, item);
    else if (await approach(holder)) await put(realm, item, holder);
  });
  onKey(visit, (key) => {
    if (key !== "g") return false;
    const item = realm.items.nearby.find((it) => it.has(Portable));
    if (item) void realm.command("take", item);
    else chat.note("There is nothing on the ground to take.");
    return true;
  });
}
