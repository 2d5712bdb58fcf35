// Puts a part of an image on the canvas, as a Sprite's fields say.

import { type Clip, type Frame, type Properties, SpriteStyle } from "../model/index.js";
import type { Point } from "./dom.js";
import { sheetAt } from "./gallery.js";
import { spriteOf } from "./glyphs.js";
import type { Stage } from "./stage.js";

type Pen = CanvasRenderingContext2D;

/** Chooses another picture of the sheet than the Sprite's own. */
export interface Choice {
  /** How far from that it lies, in pixels. */
  readonly x: number;
  readonly y: number;
  readonly isMirrored?: boolean;
}

/** `corner` is the upper left one of its cell. False if there is no image yet. */
export function drawClip(
  pen: Pen,
  clip: Clip | undefined,
  corner: Point,
  size: number,
  style: Partial<SpriteStyle> = {},
  choice: Choice = { x: 0, y: 0 },
): boolean {
  const sheet = clip && sheetAt(clip.url, style.tint, style.transparent);
  if (!sheet) return false;
  const { columns = 0, rows = 0, offsetX = 0, offsetY = 0, rotation = 0, opacity = 1 } = style;
  const [width, height] = [clip.width || sheet.width, clip.height || sheet.height];
  const tallness = style.flipDiagonal ? width / height : height / width;
  const wide = size * (columns || (rows ? rows / tallness : 1));
  const tall = rows ? size * rows : wide * tallness;
  const left = corner.x + Math.round(size * offsetX);
  const bottom = corner.y + size + Math.round(size * offsetY);
  const flipX = !!style.flipX !== !!choice.isMirrored;
  // A map may have given a creature a picture of its own, which has none of its strips.
  const isOnSheet = clip.x + choice.x < sheet.width && clip.y + choice.y < sheet.height;
  const [x, y] = isOnSheet ? [clip.x + choice.x, clip.y + choice.y] : [clip.x, clip.y];

  const alpha = pen.globalAlpha;
  if (opacity < 1) pen.globalAlpha = alpha * opacity;
  pen.imageSmoothingEnabled = (style.flipDiagonal ? height : width) > wide * 1.01;
  if (!flipX && !style.flipY && !style.flipDiagonal && rotation === 0) {
    pen.drawImage(sheet.source, x, y, width, height, left, bottom - tall, wide, tall);
  } else {
    pen.save();
    pen.translate(left, bottom);
    pen.rotate((rotation * Math.PI) / 180);
    pen.translate(wide / 2, -tall / 2);
    pen.scale(flipX ? -wide : wide, style.flipY ? -tall : tall);
    if (style.flipDiagonal) pen.transform(0, 1, 1, 0, 0, 0);
    pen.drawImage(sheet.source, x, y, width, height, -0.5, -0.5, 1, 1);
    pen.restore();
  }
  if (opacity < 1) pen.globalAlpha = alpha;
  return true;
}

/** All copies of a tile keep time with each other. */
export function frameOf(stage: Stage, frames: readonly Frame[]): Frame | undefined {
  const loopMs = frames.reduce((sum, { ms }) => sum + ms, 0);
  if (loopMs === 0 || stage.isStill) return frames[0];
  let left = stage.now % loopMs;
  const frame = frames.find(({ ms }) => (left -= ms) < 0);
  stage.changesIn(-left);
  return frame;
}

/** False if it has none to show, so that its glyph is wanted. */
export function drawSprite(
  stage: Stage,
  properties: Properties,
  corner: Point,
  choice?: Choice,
): boolean {
  const [sprite, style] = [spriteOf(properties), properties.get(SpriteStyle)];
  if (!sprite || !style) return false;
  const clip = frameOf(stage, style.frames) ?? sprite;
  return drawClip(stage.pen, clip, corner, stage.camera.size, style, choice);
}
