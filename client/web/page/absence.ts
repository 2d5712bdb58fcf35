// Tells the player that the realm is out of reach, and afterwards what has happened meanwhile.

import { type Cell, distance, Health, type Message, type Realm } from "../model/index.js";
import type { Chat } from "./chat.js";
import { find, make } from "./dom.js";
import { phrase, timeOf } from "./phrases.js";
import { isLive, type Visit } from "./visit.js";
import type { Windows } from "./windows.js";

/** The character as the player last saw it. */
export interface Glimpse {
  /** By the calendar, since it may outlast the page. */
  readonly at: number;
  readonly dungeon: string;
  readonly cell: Cell | undefined;
  readonly points: number;
  readonly isDead: boolean;
}

/** Steps that were on their way can have led this far. */
const mostStrayCells = 4;
/** What the server retells may come after the first view. */
const retellingMs = 1500;

export function glimpse({ character, map }: Realm): Glimpse {
  const { points = 0, dead = false } = character.object?.get(Health) ?? {};
  return { at: Date.now(), dungeon: map.dungeon, cell: character.cell, points, isDead: dead };
}

function changesSince(last: Glimpse, realm: Realm): string[] {
  const { dungeon, cell, points, isDead } = glimpse(realm);
  const hasStrayed = !!cell && !!last.cell && distance(cell, last.cell) > mostStrayCells;
  return [
    isDead && !last.isDead && phrase("page.absence.died"),
    !isDead && points < last.points && phrase("page.absence.hurt", { count: last.points - points }),
    (dungeon !== last.dungeon || hasStrayed) &&
      phrase("page.absence.elsewhere", { place: realm.map.title }),
  ].filter((line) => line !== false);
}

/** `earlier` is from before this visit, if it carries on from another. */
export function tellOfAbsences(
  { realm, root, signal }: Visit,
  windows: Windows,
  chat: Chat,
  earlier: Glimpse | undefined,
): void {
  /** From when play stopped, until it goes on. */
  let last: Glimpse | undefined;
  const missed: Message[] = [];
  let report: { add(text: string): void; until: number } | undefined;

  function warn(): void {
    const key = realm.isStalled ? "page.connection.stalled" : "page.connection.lost";
    root.classList.toggle("offline", !isLive(realm));
    find(root, ".banner", HTMLElement).textContent = isLive(realm) ? "" : phrase(key);
  }

  /**
   * The card opens with the first thing that is worth a look. It shows its end, where a long fight
   * has its outcome.
   */
  function tell(before: Glimpse, told: readonly Message[]): void {
    const time = timeOf(Math.max(0, Date.now() - before.at));
    const away = make("p", "", phrase("page.absence.away", { time }));
    const lines = make("div", "report", away);
    let isShown = false;
    const show = (): void => {
      if (!isShown) windows.showCard(phrase("page.absence.title"), [lines], { stays: true });
      isShown = true;
      lines.parentElement?.scrollTo(0, lines.offsetHeight);
    };
    const add = (text: string): void => {
      away.before(make("p", "", text));
      show();
    };
    for (const change of changesSince(before, realm)) {
      chat.note(change);
      lines.append(make("p", "change", change));
      show();
    }
    for (const { text } of told) add(text);
    report = { add, until: performance.now() + retellingMs };
  }

  realm.told.on((message) => {
    if (realm.status === "reconnecting") missed.push(message);
    else if (report && performance.now() < report.until && !message.isRefusal && !message.speech)
      report.add(message.text);
  });
  // What follows a key or a click is its answer, and no news of the past.
  for (const input of ["keydown", "pointerdown"])
    addEventListener(input, () => (report = undefined), { signal });
  realm.stalledChanged.on((isStalled) => {
    if (realm.status === "playing") last = isStalled ? glimpse(realm) : undefined;
    warn();
  });
  realm.statusChanged.on((status) => {
    warn();
    if (status === "reconnecting") last ??= glimpse(realm);
    if (status !== "playing" || !last) return;
    chat.note(phrase("page.connection.back"));
    tell(last, missed.splice(0));
    last = undefined;
  });
  if (earlier) tell(earlier, realm.toldAtLogin);
}
