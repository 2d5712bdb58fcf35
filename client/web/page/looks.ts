// How properties become colours and pictures.

import {
  type GameObject,
  Graphic,
  Name,
  type Picture,
  type Properties,
  Sprite,
  SpriteStyle,
} from "../model/index.js";
import { contextOf, make } from "./dom.js";
import { sheetAt } from "./gallery.js";
import { clipOf } from "./glyphs.js";
import { phrase } from "./phrases.js";
import { drawClip } from "./sprites.js";

export const glyphFont = '"DejaVu Sans Mono", Menlo, Consolas, monospace';
const iconPixels = 64;

export function nameOf(object: GameObject): string {
  return object.get(Name)?.text || phrase("page.items.nameless");
}

export function glyphOf(properties: Properties): string {
  return properties.get(Graphic)?.glyph ?? "";
}

export function colorOf(properties: Properties): string {
  return properties.get(Graphic)?.color || "#d8d4c8";
}

export function pictureOf(properties: Properties): Picture {
  return { sprite: properties.get(Sprite), glyph: glyphOf(properties), color: colorOf(properties) };
}

export function isDrawn(properties: Properties): boolean {
  return glyphOf(properties) !== "" || properties.has(Sprite);
}

/** By the picture, since each scene sends its tiles anew. */
const tints = new Map<string, string>();
const tintsByTile = new WeakMap<Properties, string>();

function meanOf(properties: Properties): string | undefined {
  const { tint = "", transparent = "", joins = "" } = properties.get(SpriteStyle) ?? {};
  const key = JSON.stringify([properties.get(Sprite), tint, transparent]);
  if (tints.has(key)) return tints.get(key);
  const pen = contextOf(Object.assign(make("canvas", ""), { width: 1, height: 1 }));
  pen.imageSmoothingQuality = "high";
  const style = { tint, transparent, columns: 1, rows: 1 };
  const clip = properties.get(Sprite);
  // The last of sixteen is the one without a rim.
  const inland = { x: joins === "" ? 0 : 15 * (clip?.width ?? 0), y: 0 };
  if (!drawClip(pen, clip, { x: 0, y: 0 }, 1, style, inland)) return undefined;
  const [red = 0, green = 0, blue = 0] = pen.getImageData(0, 0, 1, 1).data;
  tints.set(key, `rgb(${red} ${green} ${blue})`);
  return tints.get(key);
}

/** One colour for it, for the minimap: its picture's mean, if it has one. */
export function tintOf(properties: Properties): string {
  const tint = tintsByTile.get(properties) ?? (properties.has(Sprite) && meanOf(properties));
  if (tint) tintsByTile.set(properties, tint);
  return tint || colorOf(properties);
}

/** For a slot, a button or the cursor. Make it again when the gallery has loaded an image. */
export function iconOf(picture: Picture): HTMLElement {
  const [sprite, { glyph, color }] = [clipOf(picture), picture];
  const icon = make("span", "icon", glyph || "?");
  icon.setAttribute("aria-hidden", "true");
  icon.style.color = color;
  const image = sprite && sheetAt(sprite.url);
  if (!image) return icon;
  // All of a tall picture must fit, where on the map it would reach into the cell above.
  const tallness = (sprite.height || image.height) / (sprite.width || image.width);
  const canvas = Object.assign(make("canvas", ""), { width: iconPixels, height: iconPixels });
  const size = iconPixels / Math.max(1, tallness);
  const below = (iconPixels - size * tallness) / 2;
  const corner = { x: (iconPixels - size) / 2, y: iconPixels - size - below };
  drawClip(contextOf(canvas), sprite, corner, size);
  icon.replaceChildren(canvas);
  return icon;
}
