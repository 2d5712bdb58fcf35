import { Attachment, type Cell, distance, type GameObject, type Realm } from "../model/index.js";

/** How long the page takes over a step. */
export const stepMs = 140;

const Glide = new Attachment<{ from: Cell; to: Cell; dungeon: string; start: number }>();

/** Lets objects glide from cell to cell, where the server has them jump. */
export function animateSteps({ objects, map, character }: Realm): void {
  const follow = (object: GameObject): void => {
    const to = object === character.object ? character.predictedCell : object.cell;
    const last = object.get(Glide);
    const { dungeon } = map;
    if (!to || (last?.dungeon === dungeon && distance(last.to, to) === 0)) return;
    const now = performance.now();
    const isStep = last?.dungeon === dungeon && distance(last.to, to) <= 2 && !object.holder;
    const from = (isStep && whereIs(object, now)) || to;
    objects.attach(object, Glide, { from, to, dungeon, start: isStep ? now : -Infinity });
  };
  for (const object of objects) follow(object);
  objects.added.on(follow);
  objects.changed.on(follow);
  character.stepped.on(() => character.object && follow(character.object));
}

/** It may be between cells. */
export function whereIs(object: GameObject, now: number): Cell | undefined {
  if (object.holder) return whereIs(object.holder, now);
  const glide = object.get(Glide);
  if (!glide) return object.cell;
  const { from, to, start } = glide;
  const part = Math.max(0, Math.min(1, (now - start) / stepMs));
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part, z: to.z };
}
