import type { Point } from "./dom.js";

const longPressMs = 500;
/** A finger that moves farther is dragging or scrolling. */
const mostPixels = 6;

/** Calls `open` at a right click or a long press, which not all phones report as one. */
export function onContextMenu(
  element: HTMLElement,
  open: (at: Point, isByFinger: boolean) => void,
): void {
  let press: AbortController | undefined;
  let isHeld = false;

  function endLongPress(at: Point): void {
    press?.abort();
    isHeld = true;
    swallowClick();
    open(at, true);
  }

  element.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (press?.signal.aborted === false) endLongPress(event);
    else if (!isHeld) open(event, false);
  });
  element.addEventListener("pointerdown", (down) => {
    press?.abort();
    isHeld = false;
    if (down.pointerType !== "touch") return;
    press = new AbortController();
    const { signal } = press;
    const timer = setTimeout(() => endLongPress(down), longPressMs);
    signal.addEventListener("abort", () => clearTimeout(timer));
    const onMove = ({ x, y }: Point): void => {
      if (Math.hypot(x - down.x, y - down.y) >= mostPixels) press?.abort();
    };
    addEventListener("pointermove", onMove, { signal });
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => press?.abort(), { signal });
    }
  });
}

/** That which may come of lifting the finger. */
function swallowClick(): void {
  const wait = new AbortController();
  const options = { signal: wait.signal, capture: true };
  addEventListener("click", (event) => event.stopPropagation(), options);
  for (const next of ["pointerdown", "keydown"])
    addEventListener(next, () => wait.abort(), options);
}
