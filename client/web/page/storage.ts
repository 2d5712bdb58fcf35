// What the browser keeps for the page, as JSON. It may forbid storage, or have no room left, and
// then the page does without.

/** "session" is this tab's alone, and "local" outlasts it. */
type Kind = "session" | "local";

function storeOf(kind: Kind): Storage {
  return kind === "local" ? localStorage : sessionStorage;
}

export function load(kind: Kind, key: string): unknown {
  try {
    return JSON.parse(storeOf(kind).getItem(`realmkeep.${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** With `undefined`, it forgets. */
export function store(kind: Kind, key: string, value: unknown): void {
  try {
    if (value === undefined) storeOf(kind).removeItem(`realmkeep.${key}`);
    else storeOf(kind).setItem(`realmkeep.${key}`, JSON.stringify(value));
  } catch (error) {
    console.warn(`Cannot store ${key}`, error);
  }
}

/** Tells apart the realms that a proxy serves under one host name. */
export const realmPath = new URL(".", location.href).pathname;
