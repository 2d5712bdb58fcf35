// The marks that the character's own blows leave on the map, as soon as they are predicted.

import { type Activity, type Cell, distance, type Realm } from "../model/index.js";
import type { Camera } from "./camera.js";

interface Stroke {
  readonly activity: Activity;
  readonly index: number;
  readonly start: number;
  readonly from: Cell;
  /** Nothing for a swing at the air. */
  readonly to: Cell | undefined;
}

export const strokeMs = 240;

export class Strokes {
  #strokes: Stroke[] = [];

  constructor({ interactions, character, objects }: Realm) {
    interactions.stepped.on((activity, { index, kind, targets }) => {
      const from = character.predictedCell;
      if (kind !== "damage" || !from) return;
      const cells = targets.map((id) => objects.get(id)?.cell);
      const start = performance.now();
      this.#strokes = this.#strokes.filter((it) => start - it.start < strokeMs);
      for (const to of cells.length > 0 ? cells : [undefined])
        this.#strokes.push({ activity, index, start, from, to });
    });
    interactions.reverted.on((activity, index) => {
      this.#strokes = this.#strokes.filter((it) => it.activity !== activity || it.index < index);
    });
  }

  draw(pen: CanvasRenderingContext2D, camera: Camera, now: number): void {
    const { size } = camera;
    const centreOf = (cell: Cell): [number, number] => {
      const { x, y } = camera.cornerOf(cell);
      return [x + size / 2, y + size / 2];
    };
    for (const { start, from, to } of this.#strokes) {
      const part = Math.max(0, (now - start) / strokeMs);
      if (part >= 1) continue;
      Object.assign(pen, { strokeStyle: "#fff3c4", lineWidth: 3, globalAlpha: 1 - part });
      pen.beginPath();
      if (to && distance(from, to) > 1) {
        pen.moveTo(...centreOf(from));
        pen.lineTo(...centreOf(to));
      } else {
        const angle = to ? Math.atan2(to.y - from.y, to.x - from.x) : 0;
        pen.arc(...centreOf(from), size * 0.85, angle - 0.9, angle + 0.9 * part);
      }
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }
}
