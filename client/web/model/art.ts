// The properties that say how pictures are drawn. docs/art.md has their meaning.

import { type Direction, directions } from "./cell.js";
import { Fields } from "./fields.js";
import { type Clip, cssColor, urlOf } from "./picture.js";
import { Property } from "./property.js";

export interface Frame extends Clip {
  readonly ms: number;
}

/** Pictures side by side, with a row for each facing. */
export interface Strip {
  readonly x: number;
  readonly y: number;
  readonly frames: number;
  readonly ms: number;
  readonly facings: string;
}

function numberOr(fields: Fields, name: string, usual: number): number {
  return fields.entries.has(name) ? fields.number(name) : usual;
}

function frameOf(frame: Fields, sprite: Fields): Frame {
  return {
    url: urlOf(frame.text("image") || sprite.text("image")),
    x: frame.number("x"),
    y: frame.number("y"),
    width: numberOr(frame, "width", sprite.number("width")),
    height: numberOr(frame, "height", sprite.number("height")),
    ms: frame.number("ms"),
  };
}

/** All of a Sprite but its clip. Its colours are of CSS, or empty. */
export interface SpriteStyle {
  readonly columns: number;
  readonly rows: number;
  readonly offsetX: number;
  readonly offsetY: number;
  readonly flipDiagonal: boolean;
  readonly flipX: boolean;
  readonly flipY: boolean;
  readonly rotation: number;
  readonly opacity: number;
  readonly tint: string;
  readonly transparent: string;
  readonly layer: number;
  readonly upright: boolean;
  readonly overhead: boolean;
  readonly frames: readonly Frame[];
  readonly variants: number;
  readonly joins: string;
}

export const SpriteStyle = new Property<SpriteStyle>("Sprite", (it) => ({
  columns: it.number("columns"),
  rows: it.number("rows"),
  offsetX: it.number("offset_x"),
  offsetY: it.number("offset_y"),
  flipDiagonal: it.flag("flip_diagonal"),
  flipX: it.flag("flip_x"),
  flipY: it.flag("flip_y"),
  rotation: it.number("rotation"),
  opacity: numberOr(it, "opacity", 1),
  tint: cssColor(it.text("tint")),
  transparent: cssColor(it.text("transparent")),
  layer: it.number("layer"),
  upright: it.flag("upright"),
  overhead: it.flag("overhead"),
  frames: it
    .table("frames")
    .items.filter((frame) => frame instanceof Fields)
    .map((frame) => frameOf(frame, it)),
  variants: it.number("variants"),
  joins: it.text("joins"),
}));

function stripOf(animations: Fields, name: string): Strip | undefined {
  const strip = animations.table(name);
  if (strip.entries.size === 0) return undefined;
  return {
    x: strip.number("x"),
    y: strip.number("y"),
    frames: Math.max(1, strip.number("frames")),
    ms: Math.max(1, strip.number("ms")),
    facings: strip.text("facings") || animations.text("facings"),
  };
}

export const Animations = new Property("Animations", (it) => ({
  facings: it.text("facings"),
  idle: stripOf(it, "idle"),
  walk: stripOf(it, "walk"),
  act: stripOf(it, "act"),
  die: stripOf(it, "die"),
  open: stripOf(it, "open"),
}));

export const Facing = new Property<Direction>(
  "Facing",
  (it) => directions.find((side) => side === it.text("direction")) ?? "s",
);

/** Its `color` is one of CSS, or empty. */
export const Light = new Property("Light", (it) => ({
  radius: it.number("radius"),
  color: cssColor(it.text("color")),
}));
