// What lets this tab carry on after a reload, or after going Back. It never has the password.

import type { Realm } from "../model/index.js";
import { type Glimpse, glimpse } from "./absence.js";
import { load, realmPath, store } from "./storage.js";

export interface Session {
  readonly name: string;
  readonly token: string;
  readonly login: string;
  /** The realm has ended it, as for another login, so only the player may take it up again. */
  readonly isOver: boolean;
  readonly last: Glimpse | undefined;
}

const key = `session:${realmPath}`;

export function savedSession(): Session | undefined {
  const session = load("session", key) as Session | undefined;
  return typeof session?.token === "string" ? session : undefined;
}

/** With no token, it forgets the session. */
export function saveSession(realm: Realm): void {
  const { account: name, token, login, status } = realm;
  const last = status === "playing" ? glimpse(realm) : savedSession()?.last;
  store("session", key, token && ({ name, token, login, isOver: false, last } satisfies Session));
}

/** `isVoid` if its token works no more. */
export function endSession(isVoid: boolean): void {
  const session = savedSession();
  store("session", key, session && !isVoid ? { ...session, isOver: true } : undefined);
}
