/** A finger's click comes a moment after it is lifted. */
const clickLagMs = 80;

/**
 * Gives a function that calls `draw`, which makes the panel's content anew. It waits while a button
 * of the panel is pressed, unless `mayRush`, since a click must end on the element where it began.
 * The focus passes to the new element that has the same `data-key`.
 */
export function redrawer(
  panel: HTMLElement,
  signal: AbortSignal,
  draw: () => void,
  mayRush = (): boolean => false,
): () => void {
  let isPressed = false;
  let isDue = false;
  let timer: number | undefined;

  function redraw(): void {
    isDue = isPressed && !mayRush();
    if (isDue) return;
    const focused = panel.querySelector<HTMLElement>(":focus")?.dataset.key;
    draw();
    if (focused === undefined) return;
    const heir = panel.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused)}"]`);
    heir?.focus({ preventScroll: true });
  }

  function letGo(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      isPressed = false;
      if (isDue) redraw();
    }, clickLagMs);
  }

  panel.addEventListener("pointerdown", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    clearTimeout(timer);
    isPressed = true;
  });
  for (const end of ["pointerup", "pointercancel", "blur"])
    addEventListener(end, () => isPressed && letGo(), { signal });
  return redraw;
}
