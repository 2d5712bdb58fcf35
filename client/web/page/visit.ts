import type { Realm } from "../model/index.js";

/** From a login to its end, reconnections included. */
export interface Visit {
  readonly realm: Realm;
  readonly root: HTMLElement;
  /** For listeners and timers that would outlive `root`. */
  readonly signal: AbortSignal;
}

/** Whether what the player does now reaches the realm. */
export function isLive({ status, isStalled }: Realm): boolean {
  return status === "playing" && !isStalled;
}

/** Calls `stop` each time that play stops, for what must not carry on by itself afterwards. */
export function onHalt({ realm }: Visit, stop: () => void): void {
  const check = (): void => void (isLive(realm) || stop());
  realm.statusChanged.on(check);
  realm.stalledChanged.on(check);
}

/**
 * Hears the keys that are meant for the game, in lower case. The handler says if it took one, and
 * then those that began to listen after it do not hear that one.
 */
export function onKey(
  { signal }: Visit,
  handle: (key: string, event: KeyboardEvent) => boolean,
): void {
  const listen = (event: KeyboardEvent): void => {
    if (event.defaultPrevented || event.target instanceof HTMLInputElement) return;
    if (event.ctrlKey || event.metaKey || event.altKey || worksButton(event)) return;
    if (handle(event.key.toLowerCase(), event)) event.preventDefault();
  };
  addEventListener("keydown", listen, { signal });
}

/** Enter works a button that the keyboard has come to, and the space bar works those of menus. */
export function worksButton({ code, key, target }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLButtonElement)) return false;
  if (code === "Space") return target.matches(".menu *, .dialog *, .card *");
  return key === "Enter" && target.matches(":focus-visible");
}

export function everySecond({ signal }: Visit, work: () => void): void {
  const timer = setInterval(work, 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** Gives a function that calls `draw`, and again in each frame until that returns false. */
export function whileChanging({ signal }: Visit, draw: () => boolean): () => void {
  let isBooked = false;
  return function start(): void {
    if (signal.aborted || !draw() || isBooked) return;
    isBooked = true;
    requestAnimationFrame(() => {
      isBooked = false;
      start();
    });
  };
}

export const touchScreen = matchMedia("(pointer: coarse)");
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
