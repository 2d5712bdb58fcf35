import type { Realm } from "../model/index.js";

/** From a login to its end, reconnections included. */
export interface Visit {
  readonly realm: Realm;
  readonly root: HTMLElement;
  /** For listeners and timers that would outlive `root`. */
  readonly signal: AbortSignal;
}

/** Hears the keys that are meant for the game, in lower case. The handler says if it took one. */
export function onKey(
  { signal }: Visit,
  handle: (key: string, event: KeyboardEvent) => boolean,
): void {
  const listen = (event: KeyboardEvent): void => {
    if (event.target instanceof HTMLInputElement) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (handle(event.key.toLowerCase(), event)) event.preventDefault();
  };
  addEventListener("keydown", listen, { signal });
}

export function everySecond({ signal }: Visit, work: () => void): void {
  const timer = setInterval(work, 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
}
