// What a player can do with an item, as commands.

import { Equippable, type GameObject, Portable, type Realm } from "../model/index.js";
import { nameOf } from "./looks.js";
import type { Action } from "./popups.js";

function isCarried({ character }: Realm, item: GameObject): boolean {
  return !!character.object && item.isInside(character.object);
}

function isWorn({ items }: Realm, item: GameObject): boolean {
  return items.equipment.some((worn) => worn.item === item);
}

/** Takes the item first, for a command that needs it to be carried. */
async function withItem(realm: Realm, verb: string, item: GameObject): Promise<void> {
  if (isCarried(realm, item) || (await realm.command("take", item)).done)
    await realm.command(verb, item);
}

export async function equip(realm: Realm, item: GameObject): Promise<void> {
  if (!isWorn(realm, item)) await withItem(realm, "equip", item);
}

export async function drop(realm: Realm, item: GameObject): Promise<void> {
  if (item.holder) await withItem(realm, "drop", item);
}

export async function put(realm: Realm, item: GameObject, holder: GameObject): Promise<void> {
  if (holder === realm.character.object && isWorn(realm, item))
    await realm.command("unequip", item);
  else if (item.holder === holder || item === holder) return;
  else if (holder === realm.character.object) await realm.command("take", item);
  else await realm.command(holder.isCharacter ? "give" : "put", item, holder);
}

export function actionsFor(realm: Realm, item: GameObject): Action[] {
  const self = realm.character.object;
  const actions: Action[] = [];
  if (!self || !item.has(Portable)) return actions;
  for (const { type, label } of realm.interactions.tooltips(item)) {
    if (type === "use") actions.push([label, () => realm.interactions.tap("use", item)]);
  }
  if (isWorn(realm, item)) actions.push(["Unequip", () => put(realm, item, self)]);
  else if (item.has(Equippable)) actions.push(["Equip", () => equip(realm, item)]);
  if (item.holder !== self) actions.push(["Take", () => put(realm, item, self)]);
  if (!isCarried(realm, item)) return actions;
  for (const other of realm.objects) {
    if (other === self || !other.isCharacter || !realm.character.reaches(other)) continue;
    actions.push([`Give to ${nameOf(other)}`, () => put(realm, item, other)]);
  }
  return [...actions, ["Drop", () => drop(realm, item)]];
}
