import {
  type Argument,
  Container,
  type DeclaredCommand,
  Equippable,
  type GameObject,
  Health,
  Interactions,
  Obstacle,
  Portable,
  type Realm,
  Stack,
} from "../model/index.js";
import type { Amount } from "./amount.js";
import type { Chat } from "./chat.js";
import { nameOf } from "./looks.js";
import { phrase } from "./phrases.js";
import type { Action } from "./popups.js";
import type { Steering } from "./steering.js";
import type { Windows } from "./windows.js";

/** How often the character sets out again after something that has moved on. */
const mostChases = 3;
/** How many entries one command gets on a menu, for the second thing that it takes. */
const mostSeconds = 6;

/** With no part, it is about the whole stack. */
function counted(verb: string, part: number | undefined): string {
  return part === undefined ? verb : `${verb} ${part}`;
}

export function isChest(thing: GameObject): boolean {
  return thing.has(Container) && !thing.has(Obstacle) && !thing.has(Health);
}

/** What a player can do with an item, a thing on the map or another player, as commands. */
export class Deeds {
  /** Hears of a chest that the player has opened, once the items are shown. */
  onOpened: ((chest: GameObject) => void) | undefined;

  readonly #realm: Realm;

  constructor(
    realm: Realm,
    private readonly steering: Steering,
    private readonly chat: Chat,
    private readonly windows: Windows,
  ) {
    this.#realm = realm;
  }

  /** For the menu of an item in the pack's window. A stack's has an amount. */
  withItem(item: GameObject, amount?: Amount): Action[] {
    const realm = this.#realm;
    const self = realm.character.object;
    const actions = this.#declaredFor(item);
    if (!self || !item.has(Portable)) return actions;
    for (const { type, label } of realm.interactions.tooltips(item)) {
      if (type === "use") actions.push([label, () => realm.interactions.tap("use", item)]);
    }
    if (this.#isWorn(item))
      actions.push([phrase("page.deeds.unequip"), () => this.put(item, self)]);
    else if (item.has(Equippable))
      actions.push([phrase("page.deeds.equip"), () => this.equip(item)]);
    const into = (holder: GameObject) => () => this.put(item, holder, amount?.part);
    if (item.holder !== self) actions.push([phrase("page.deeds.take"), into(self)]);
    if (!item.isInside(self)) return actions;
    if (amount) actions.push([phrase("page.deeds.split"), () => this.#split(item, amount.part)]);
    for (const holder of this.#holdersFor(item)) {
      const key = holder.isCharacter ? "page.deeds.give" : "page.deeds.put";
      actions.push([phrase(key, { name: nameOf(holder) }), into(holder)]);
    }
    return [...actions, [phrase("page.deeds.drop"), () => this.drop(item, amount?.part)]];
  }

  /** For the menu of something on the map. */
  withThing(thing: GameObject): Action[] {
    const name = nameOf(thing);
    const usual = this.#usualFor(thing);
    const social: Action[] = [
      [phrase("page.deeds.whisper"), () => this.chat.begin(`/whisper ${name} `)],
      [phrase("page.deeds.invite"), () => this.chat.command(`party invite ${name}`)],
      [phrase("page.deeds.ignore"), () => this.chat.command(`ignore ${name}`)],
      [phrase("page.deeds.unignore"), () => this.chat.command(`unignore ${name}`)],
      [phrase("page.deeds.report"), () => this.chat.begin(`/report ${name} `)],
    ];
    const look: Action = [phrase("page.deeds.look"), () => this.chat.command("look", thing)];
    return [
      ...this.#declaredFor(thing),
      usual ?? [phrase("page.deeds.walk"), () => this.approach(thing)],
      ...(thing.isCharacter ? social : [look]),
    ];
  }

  /** What a click on it on the map does, if that is more than to walk there. */
  onClick(thing: GameObject): Action | undefined {
    const command = this.#realm.commands.onClick(thing);
    if (!command) return this.#usualFor(thing);
    return [command.label || command.verb, () => this.give(command, thing)];
  }

  /** Walks up to what must be in reach, and leaves the player to type any words that it needs. */
  async give(command: DeclaredCommand, ...objects: GameObject[]): Promise<void> {
    for (const [i, object] of objects.entries()) {
      if (command.arguments[i]?.kind === "thing" && !(await this.approach(object))) return;
    }
    if (command.arguments.every((it) => it.isObject || it.optional))
      await this.chat.command(command.verb, ...objects);
    else this.chat.begin(`/${command.verb} `, objects);
  }

  /** Says whether it is then within reach. */
  async approach(thing: GameObject): Promise<boolean> {
    const { character } = this.#realm;
    for (let i = 0; i < mostChases && !character.reaches(thing); ++i) {
      if (!thing.exists || !thing.cell || !(await this.steering.walkTo(thing.cell, true)))
        return false;
    }
    return character.reaches(thing);
  }

  async equip(item: GameObject): Promise<void> {
    if (!this.#isWorn(item)) await this.#carrying("equip", item);
  }

  async drop(item: GameObject, part?: number): Promise<void> {
    if (item.holder) await this.#carrying(counted("drop", part), item);
  }

  async put(item: GameObject, holder: GameObject, part?: number): Promise<void> {
    const realm = this.#realm;
    if (holder === realm.character.object && this.#isWorn(item))
      await this.chat.command("unequip", item);
    else if (item.holder === holder || item === holder) return;
    else if (holder === realm.character.object)
      await this.chat.command(counted("take", part), item);
    else await this.chat.command(counted(holder.isCharacter ? "give" : "put", part), item, holder);
  }

  /** With no part, in half. */
  async #split(stack: GameObject, part: number | undefined): Promise<void> {
    const half = Math.floor((stack.get(Stack)?.count ?? 0) / 2);
    await this.chat.command(counted("split", part ?? half), stack);
  }

  /** The players and chests within reach, and the bags in the pack. */
  #holdersFor(item: GameObject): GameObject[] {
    const { character, items, objects } = this.#realm;
    const players = [...objects].filter(
      (it) => it.isCharacter && it !== character.object && character.reaches(it),
    );
    const containers = [...items.nearby.filter((it) => !it.has(Portable)), ...items.inventory]
      .filter((it) => isChest(it) && it !== item && it !== item.holder)
      .slice(0, mostSeconds);
    return [...players, ...containers];
  }

  #usualFor(thing: GameObject): Action | undefined {
    const realm = this.#realm;
    const near = (work: () => Promise<unknown>) => async () =>
      (await this.approach(thing)) && work();
    const open = async (): Promise<void> => {
      if (!(await this.chat.command("open", thing)).done) return;
      this.windows.show("pack");
      this.onOpened?.(thing);
    };
    if (thing.isCharacter) return undefined;
    if (thing.has(Portable))
      return [phrase("page.deeds.take"), near(() => this.chat.command("take", thing))];
    if (thing.get(Interactions)?.use)
      return [phrase("page.actions.use"), near(() => realm.interactions.tap("use", thing))];
    return isChest(thing) ? [phrase("page.deeds.open"), near(open)] : undefined;
  }

  /** A command that takes a second object has an entry for each that is at hand. */
  #declaredFor(object: GameObject): Action[] {
    return this.#realm.commands.on(object).flatMap((command): Action[] => {
      const { label, arguments: wanted } = command;
      const second = wanted[1];
      const others = second ? this.#atHand(second).filter((it) => it !== object) : [];
      const paired = others
        .slice(0, mostSeconds)
        .map(
          (other): Action => [
            phrase("page.deeds.with", { label, name: nameOf(other) }),
            () => this.give(command, object, other),
          ],
        );
      const needsOther = second?.isObject && !second.optional;
      return needsOther ? paired : [[label, () => this.give(command, object)], ...paired];
    });
  }

  #atHand(argument: Argument): GameObject[] {
    const { character, commands, objects } = this.#realm;
    return [...objects].filter(
      (it) => commands.fits(argument, it) && (argument.kind !== "thing" || character.reaches(it)),
    );
  }

  #isWorn(item: GameObject): boolean {
    return this.#realm.items.equipment.some((worn) => worn.item === item);
  }

  /** Takes the item first, for a command that needs it to be carried. */
  async #carrying(verb: string, item: GameObject): Promise<void> {
    const realm = this.#realm;
    const isCarried = !!realm.character.object && item.isInside(realm.character.object);
    if (isCarried || (await this.chat.command("take", item)).done)
      await this.chat.command(verb, item);
  }
}
