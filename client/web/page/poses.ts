// Which picture of its Animations an object shows.

import {
  Animations,
  Attachment,
  type Cell,
  type Direction,
  distance,
  Door,
  Facing,
  type GameObject,
  Health,
  type Properties,
  type Realm,
  Sprite,
  type Strip,
} from "../model/index.js";
import { sideTowards } from "../model/cell.js";
import { Glide } from "./motion.js";
import type { Choice } from "./sprites.js";
import type { Stage } from "./stage.js";

/** So that a walk does not falter between two steps. */
const strideSlackMs = 70;
const mirrors: Partial<Record<Direction, Direction>> = { e: "w", w: "e" };

/** A turn that came of no step. */
const Turn = new Attachment<{ facing: Direction; at: number }>();
/** When it last began to act. */
const Deed = new Attachment<number>();

function choose(properties: Properties, strip: Strip, frame: number, facing: Direction): Choice {
  const { width = 0, height = 0 } = properties.get(Sprite) ?? {};
  const isMirrored =
    !strip.facings.includes(facing) && strip.facings.includes(mirrors[facing] ?? facing);
  const row = Math.max(0, strip.facings.indexOf((isMirrored && mirrors[facing]) || facing));
  return { x: strip.x + frame * width, y: strip.y + row * height, isMirrored };
}

/** So many milliseconds into a strip that is played once, and then stays at its end. */
export function chooseOnce(
  properties: Properties,
  strip: Strip,
  ms: number,
  facing: Direction,
): Choice {
  return choose(properties, strip, Math.min(strip.frames - 1, Math.floor(ms / strip.ms)), facing);
}

export function facingOf(object: GameObject): Direction {
  const [glide, turn] = [object.get(Glide), object.get(Turn)];
  if (glide && glide.start > (turn?.at ?? -Infinity)) return glide.facing;
  return turn?.facing ?? object.get(Facing) ?? "s";
}

/** Keeps track of turns, such as that towards a wall which a step has met. */
export function followTurns({ objects }: Realm): void {
  objects.changed.on((object, before) => {
    const [facing, at] = [object.get(Facing), performance.now()];
    // A step has turned it already, and the character may be some steps further by now.
    const hasStepped = !!object.cell && !!before.cell && distance(object.cell, before.cell) === 1;
    if (facing && facing !== before.properties.get(Facing) && !hasStepped)
      objects.attach(object, Turn, { facing, at });
  });
}

/** Plays its `act`, and turns it towards a cell. */
export function act({ objects }: Realm, actor: GameObject, from: Cell, to: Cell | undefined): void {
  const at = performance.now();
  objects.attach(actor, Deed, at);
  if (to && distance(from, to) > 0)
    objects.attach(actor, Turn, { facing: sideTowards(from, to), at });
}

/** For something that is only remembered. */
export function stillPoseOf(properties: Properties): Choice | undefined {
  const open = properties.get(Door)?.open && properties.get(Animations)?.open;
  return open ? chooseOnce(properties, open, Infinity, "s") : undefined;
}

export function poseOf(stage: Stage, object: GameObject): Choice | undefined {
  const animations = object.get(Animations);
  if (!animations) return undefined;
  const { properties } = object;
  const { idle, walk, act: deed, die, facings } = animations;
  const facing = facingOf(object);
  const { now } = stage;
  const loop = (strip: Strip): Choice => {
    if (strip.frames === 1 || stage.isStill) return choose(properties, strip, 0, facing);
    stage.changesIn(strip.ms - (now % strip.ms));
    return choose(properties, strip, Math.floor(now / strip.ms) % strip.frames, facing);
  };

  if (die && object.get(Health)?.dead) return chooseOnce(properties, die, Infinity, facing);
  const acted = now - (object.get(Deed) ?? -Infinity);
  if (deed && acted < deed.frames * deed.ms) {
    stage.changesIn(deed.ms - (acted % deed.ms));
    return chooseOnce(properties, deed, Math.max(0, acted), facing);
  }
  const glide = object.get(Glide);
  const walksFor = glide ? glide.start + glide.ms + strideSlackMs - now : 0;
  if (walk && walksFor > 0) {
    stage.changesIn(walksFor);
    return loop(walk);
  }
  return stillPoseOf(properties) ?? loop(idle ?? { x: 0, y: 0, frames: 1, ms: 1, facings });
}
