import { sideTowards } from "../model/cell.js";
import {
  Attachment,
  type Cell,
  type Direction,
  distance,
  type GameObject,
  type Realm,
} from "../model/index.js";

/** How long the page takes over a straight step. */
export const stepMs = 140;
export const longestStepMs = Math.SQRT2 * stepMs;

export interface Glide {
  readonly from: Cell;
  readonly to: Cell;
  readonly dungeon: string;
  /** Minus infinity if it has jumped. */
  readonly start: number;
  readonly ms: number;
  readonly facing: Direction;
}

export const Glide = new Attachment<Glide>();

/** Lets objects glide from cell to cell, and over an edge, where the server has them jump. */
export function animateSteps({ objects, map, character }: Realm): void {
  const carriedOver = (glide: Glide | undefined): Glide | undefined => {
    if (!glide || glide.dungeon === map.dungeon) return glide;
    const [from, to] = [glide.from, glide.to].map((cell) => map.locate({ ...glide, cell }));
    return from && to && { ...glide, from, to, dungeon: map.dungeon };
  };
  const follow = (object: GameObject): void => {
    const to = object === character.object ? character.predictedCell : object.cell;
    const last = carriedOver(object.get(Glide));
    if (!to) return;
    if (last && distance(last.to, to) === 0) return objects.attach(object, Glide, last);
    const now = performance.now();
    const isStep = !!last && distance(last.to, to) <= 2 && !object.holder;
    objects.attach(object, Glide, {
      from: isStep ? along(last, now) : to,
      to,
      dungeon: map.dungeon,
      start: isStep ? now : -Infinity,
      ms: isStep && last.to.x !== to.x && last.to.y !== to.y ? longestStepMs : stepMs,
      facing: sideTowards(last?.to ?? to, to),
    });
  };
  for (const object of objects) follow(object);
  objects.added.on(follow);
  objects.changed.on(follow);
  character.stepped.on(() => character.object && follow(character.object));
}

function along({ from, to, start, ms }: Glide, now: number): Cell {
  const part = Math.max(0, Math.min(1, (now - start) / ms));
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part, z: to.z };
}

/** It may be between cells. */
export function whereIs(object: GameObject, now: number): Cell | undefined {
  if (object.holder) return whereIs(object.holder, now);
  const glide = object.get(Glide);
  return glide ? along(glide, now) : object.cell;
}
