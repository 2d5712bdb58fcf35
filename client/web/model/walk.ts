import { type Cell, type Direction, directions, distance, keyOf, towards } from "./cell.js";
import { Door, Obstacle, Portable } from "./kit.js";
import type { GameObject } from "./object.js";
import type { Realm } from "./realm.js";
import type { Time } from "./time.js";

export interface WalkOptions {
  /** Stop as soon as the goal is within reach. */
  readonly beside?: boolean;
  /** The least time for a step. With one, it does not wait for the answers that it is sure of. */
  readonly stepMs?: number;
  readonly signal?: AbortSignal;
}

const mostSearchedCells = 20_000;
/** The first bump opens a door, so only the second shows that a cell is shut. */
const mostBumps = 2;

function isDoor(obstacle: GameObject): boolean {
  return obstacle.has(Door);
}

/** A world's settings may let one through players and loose things. Only a try tells. */
function mayYield(obstacle: GameObject): boolean {
  return isDoor(obstacle) || obstacle.isCharacter || obstacle.has(Portable);
}

function firstStep(
  from: Cell,
  goal: Cell,
  reach: number,
  isFree: (cell: Cell) => boolean,
): Direction | undefined {
  const seen = new Set([keyOf(from)]);
  const queue: [Cell, Direction | undefined][] = [[from, undefined]];
  // Trying the longer axis first makes a slanting way a staircase, and not a corner.
  const [east, south] = [Math.abs(goal.x - from.x), Math.abs(goal.y - from.y)];
  const order = east > south ? [...directions].reverse() : directions;
  for (const [cell, first] of queue) {
    if (seen.size > mostSearchedCells) break;
    for (const direction of order) {
      const next = towards(cell, direction);
      if (seen.has(keyOf(next))) continue;
      seen.add(keyOf(next));
      const left = distance(next, goal);
      if (left > 0 && !isFree(next)) continue;
      if (left <= reach) return first ?? direction;
      queue.push([next, first ?? direction]);
    }
  }
  return undefined;
}

/**
 * Finds its way anew at each step: over known ground if it can, else into the unknown, and else
 * through what may yield.
 * @internal
 */
export async function walk(
  realm: Realm,
  time: Time,
  goal: Cell,
  options: WalkOptions,
): Promise<boolean> {
  const { dungeon } = realm.map;
  const reach = options.beside ? 1 : 0;
  const bumps = new Map<string, number>();
  const isFree = (cell: Cell, ifUnknown: boolean, yields = isDoor): boolean => {
    const ground = realm.map.remembered({ dungeon, cell });
    if (!ground) return ifUnknown;
    if (ground.blocks || (bumps.get(keyOf(cell)) ?? 0) >= mostBumps) return false;
    return realm.objects.at(cell).every((it) => !it.has(Obstacle) || yields(it));
  };

  const { character } = realm;
  let latest: Promise<unknown> | undefined;
  // Since all steps were last answered. After one, the others went elsewhere than was meant.
  let refusals = 0;
  while (realm.map.dungeon === dungeon && realm.status === "playing" && !realm.isStalled) {
    const from = character.predictedCell;
    const direction =
      from && distance(from, goal) > reach && !options.signal?.aborted
        ? (firstStep(from, goal, reach, (cell) => isFree(cell, false)) ??
          firstStep(from, goal, reach, (cell) => isFree(cell, true)) ??
          firstStep(from, goal, reach, (cell) => isFree(cell, true, mayYield)))
        : undefined;
    if (!from || !direction) {
      if (!latest) return !!from && distance(from, goal) <= reach;
      await latest;
      latest = undefined;
      continue;
    }

    const next = towards(from, direction);
    const isLast = distance(next, goal) === 0;
    const mayOpen = isFree(next, true);
    const pause = new Promise<void>((resolve) => time.after(options.stepMs ?? 0, resolve));
    const step = realm.command(direction).then(({ done }) => {
      if (done) return true;
      ++refusals;
      bumps.set(keyOf(next), (bumps.get(keyOf(next)) ?? 0) + 1);
      return false;
    });
    const runsAhead = character.isSureOfSteps && !isLast && (options.stepMs ?? 0) > 0;
    latest = runsAhead ? step : undefined;
    const [done] = await Promise.all([runsAhead || step, pause]);
    // It may have been sent on from there, as by stairs.
    if (done && isLast && refusals === 0) return true;
    if (!runsAhead) refusals = 0;
    if (!done && isLast && !mayOpen) return false;
  }
  return false;
}
