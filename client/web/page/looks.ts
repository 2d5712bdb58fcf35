// How properties become colours and pictures.

import {
  type Clip,
  type GameObject,
  Graphic,
  Name,
  type Picture,
  type Properties,
  Sprite,
} from "../model/index.js";
import { contextOf, make } from "./dom.js";
import { phrase } from "./phrases.js";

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

/** Raises "load" for each image that arrives. */
export const gallery = new EventTarget();
const images = new Map<string, HTMLImageElement>();

function imageAt(url: string): HTMLImageElement | undefined {
  let image = images.get(url);
  if (!image) {
    images.set(url, (image = new Image()));
    image.addEventListener("load", () => gallery.dispatchEvent(new Event("load")));
    // The realm may have been down.
    image.addEventListener("error", () => setTimeout(() => images.delete(url), 30_000));
    image.src = url;
  }
  return image.complete && image.naturalWidth > 0 ? image : undefined;
}

/** Draws it as wide as the square, standing on its lower edge. False if there is no image yet. */
export function drawSprite(
  pen: CanvasRenderingContext2D,
  sprite: Clip | undefined,
  x: number,
  y: number,
  size: number,
): boolean {
  const image = sprite && imageAt(sprite.url);
  if (!image) return false;
  const width = sprite.width || image.naturalWidth;
  const height = sprite.height || image.naturalHeight;
  const tall = (size * height) / width;
  pen.imageSmoothingEnabled = width > size;
  pen.drawImage(image, sprite.x, sprite.y, width, height, x, y + size - tall, size, tall);
  return true;
}

const tints = new WeakMap<Properties, string>();

/** One colour for it, for the minimap: its picture's mean, if it has one. */
export function tintOf(properties: Properties): string {
  if (properties.has(Sprite) && !tints.has(properties)) {
    const pen = contextOf(Object.assign(make("canvas", ""), { width: 1, height: 1 }));
    pen.imageSmoothingQuality = "high";
    if (drawSprite(pen, properties.get(Sprite), 0, 0, 1)) {
      const [red = 0, green = 0, blue = 0] = pen.getImageData(0, 0, 1, 1).data;
      tints.set(properties, `rgb(${red} ${green} ${blue})`);
    }
  }
  return tints.get(properties) ?? colorOf(properties);
}

/** For a slot, a button or the cursor. Make it again when the gallery has loaded an image. */
export function iconOf({ sprite, glyph, color }: Picture): HTMLElement {
  const icon = make("span", "icon", glyph || "?");
  icon.setAttribute("aria-hidden", "true");
  icon.style.color = color;
  const image = sprite && imageAt(sprite.url);
  if (!image) return icon;
  // All of a tall picture must fit, where on the map it would reach into the cell above.
  const tallness = (sprite.height || image.naturalHeight) / (sprite.width || image.naturalWidth);
  const canvas = Object.assign(make("canvas", ""), { width: iconPixels, height: iconPixels });
  const size = iconPixels / Math.max(1, tallness);
  const below = (iconPixels - size * tallness) / 2;
  drawSprite(contextOf(canvas), sprite, (iconPixels - size) / 2, iconPixels - size - below, size);
  icon.replaceChildren(canvas);
  return icon;
}
