import type { Point } from "./dom.js";

const gap = 14;
const margin = 4;
/** A square pixel of a panel that is covered counts as much as this many pixels of distance. */
const costOfCover = 1000;

function overlap(a: DOMRect, b: DOMRect): number {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(0, width) * Math.max(0, height);
}

/** Puts a popup on the screen: as near to the point as it can be without covering the `spared`. */
export function place(popup: HTMLElement, at: Point, spared: readonly DOMRect[] = []): void {
  popup.style.left = popup.style.top = "0";
  const { width, height } = popup.getBoundingClientRect();
  const [right, bottom] = [innerWidth - width - margin, innerHeight - height - margin];
  const within = (wanted: number, most: number): number => Math.max(margin, Math.min(wanted, most));
  const wanted = {
    x: within(at.x + gap < right ? at.x + gap : at.x - gap - width, right),
    y: within(at.y + gap, bottom),
  };
  const costOf = ({ x, y }: Point): number => {
    const box = new DOMRect(x, y, width, height);
    const covered = spared.reduce((sum, it) => sum + overlap(box, it), 0);
    return costOfCover * covered + Math.hypot(x - wanted.x, y - wanted.y);
  };

  // The best place is the wanted one, or lies along an edge of the screen or of a panel.
  const xs = spared.flatMap((it) => [it.left - width - 1, it.right + 1]);
  const ys = spared.flatMap((it) => [it.top - height - 1, it.bottom + 1]);
  const best = [wanted.x, ...xs]
    .flatMap((x) => [wanted.y, ...ys].map((y) => ({ x: within(x, right), y: within(y, bottom) })))
    .reduce((a, b) => (costOf(b) < costOf(a) ? b : a));
  Object.assign(popup.style, { left: `${best.x}px`, top: `${best.y}px` });
}
