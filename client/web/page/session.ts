// What lets this tab carry on after a reload, after going Back, or on coming home from a linked
// realm. It never has the password.

import { isGuest, type Realm } from "../model/index.js";
import type { Glimpse } from "./absence.js";
import { load, realmPath, store } from "./storage.js";

export interface Session {
  readonly name: string;
  readonly token: string;
  readonly login: string;
  /** The realm has ended it, as for another login, so only the player may take it up again. */
  readonly isOver: boolean;
  readonly last: Glimpse | undefined;
}

const ownKey = `session:${realmPath}`;
/** Apart, so that a visit as a guest leaves an account of this realm logged in. */
const guestKey = `guest:${realmPath}`;

const keyOf = (name: string): string => (isGuest(name) ? guestKey : ownKey);

function loadSession(key: string): Session | undefined {
  const session = load("session", key) as Session | undefined;
  return typeof session?.token === "string" ? session : undefined;
}

/** The one that was played last is first. */
export function savedSessions(): Session[] {
  return [guestKey, ownKey].flatMap((key) => loadSession(key) ?? []);
}

export function savedSession(name: string): Session | undefined {
  return savedSessions().find((session) => session.name === name);
}

/** With no token, it forgets the session. */
export function saveSession(
  { account: name, token, login }: Pick<Realm, "account" | "token" | "login">,
  last: Glimpse | undefined,
): void {
  const session = token && ({ name, token, login, isOver: false, last } satisfies Session);
  store("session", keyOf(name), session);
  // A guest can always get another pass at home.
  if (!isGuest(name)) store("session", guestKey, undefined);
}

/** `isVoid` if its token works no more. */
export function endSession(name: string, isVoid: boolean): void {
  const session = savedSession(name);
  if (session) store("session", keyOf(name), isVoid ? undefined : { ...session, isOver: true });
}
