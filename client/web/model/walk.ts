import {
  type Cell,
  type Diagonal,
  diagonals,
  type Direction,
  directions,
  distance,
  keyOf,
  lengthOf,
  towards,
} from "./cell.js";
import { Door, Obstacle, Portable } from "./kit.js";
import type { GameObject } from "./object.js";
import type { Realm } from "./realm.js";
import type { Properties } from "./property.js";
import { isStepClear } from "./steps.js";
import type { Time } from "./time.js";

export interface WalkOptions {
  /** Stop as soon as the goal is within reach. */
  readonly beside?: boolean;
  /** The least time for a straight step. With one, it does not wait for the answers that it is sure of. */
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

type Heading = Direction | Diagonal;

/** The more promising first, which makes a slanting way a staircase or a slant, and not a corner. */
function headingsFor(from: Cell, goal: Cell, hasDiagonals: boolean): readonly Heading[] {
  const [east, south] = [Math.abs(goal.x - from.x), Math.abs(goal.y - from.y)];
  if (!hasDiagonals) return east > south ? [...directions].reverse() : directions;
  const wayBy = (heading: Heading): number => {
    const { x, y } = towards(from, heading);
    return lengthOf(heading) + Math.hypot(goal.x - x, goal.y - y);
  };
  return [...directions, ...diagonals].sort((a, b) => wayBy(a) - wayBy(b));
}

function firstStep(
  from: Cell,
  goal: Cell,
  reach: number,
  headings: readonly Heading[],
  isFree: (cell: Cell) => boolean,
  isClear: (from: Cell, to: Cell) => boolean,
): Heading | undefined {
  const seen = new Set([keyOf(from)]);
  const queue: [Cell, Heading | undefined][] = [[from, undefined]];
  for (const [cell, first] of queue) {
    if (seen.size > mostSearchedCells) break;
    for (const heading of headings) {
      const next = towards(cell, heading);
      if (seen.has(keyOf(next)) || !isClear(cell, next)) continue;
      seen.add(keyOf(next));
      const left = distance(next, goal);
      if (left > 0 && !isFree(next)) continue;
      if (left <= reach) return first ?? heading;
      queue.push([next, first ?? heading]);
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
  target: Cell,
  options: WalkOptions,
): Promise<boolean> {
  const { character, map, objects } = realm;
  let { dungeon } = map;
  let goal = target;
  const reach = options.beside ? 1 : 0;
  const bumps = new Map<string, number>();
  const isFree = (cell: Cell, ifUnknown: boolean, yields = isDoor): boolean => {
    const ground = map.remembered({ dungeon, cell });
    if (!ground) return ifUnknown;
    if (ground.blocks || (bumps.get(keyOf(cell)) ?? 0) >= mostBumps) return false;
    return objects.at(cell).every((it) => !it.has(Obstacle) || yields(it));
  };

  const stackAt = (cell: Cell): Properties[] => [
    ...(map.remembered({ dungeon, cell })?.tiles ?? []),
    ...objects.at(cell).map((it) => it.properties),
  ];
  const plan = (from: Cell, ifUnknown: boolean, yields = isDoor): Heading | undefined => {
    const isCorner = (cell: Cell): boolean =>
      isFree(cell, ifUnknown, (it) => it === character.object);
    return firstStep(
      from,
      goal,
      reach,
      headingsFor(from, goal, map.hasDiagonalSteps),
      (cell) => isFree(cell, ifUnknown, yields),
      (a, b) => isStepClear(a, b, stackAt, isCorner),
    );
  };

  let next = character.predictedCell;
  /** It goes on over an edge, but not through a portal. */
  const isOnItsWay = (): boolean => {
    if (map.dungeon === dungeon) return true;
    const [meant, here] = [next && map.locate({ dungeon, cell: next }), character.predictedCell];
    const there = map.locate({ dungeon, cell: goal });
    if (!meant || !here || !there || distance(meant, here) > 1) return false;
    [dungeon, goal, next] = [map.dungeon, there, here];
    bumps.clear();
    return true;
  };

  let latest: Promise<unknown> | undefined;
  // Since all steps were last answered. After one, the others went elsewhere than was meant.
  let refusals = 0;
  while (isOnItsWay() && realm.status === "playing" && !realm.isStalled) {
    const from = character.predictedCell;
    const direction =
      from && distance(from, goal) > reach && !options.signal?.aborted
        ? (plan(from, false) ?? plan(from, true) ?? plan(from, true, mayYield))
        : undefined;
    if (!from || !direction) {
      if (!latest) return !!from && distance(from, goal) <= reach;
      await latest;
      latest = undefined;
      continue;
    }

    next = towards(from, direction);
    const key = keyOf(next);
    const isLast = distance(next, goal) === 0;
    const mayOpen = isFree(next, true);
    const pause = new Promise<void>((resolve) =>
      time.after((options.stepMs ?? 0) * lengthOf(direction), resolve),
    );
    const step = realm.command(direction).then(({ done }) => {
      if (done) return true;
      ++refusals;
      bumps.set(key, (bumps.get(key) ?? 0) + 1);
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
