// How properties become colours and pictures.

import { type GameObject, Graphic, Name, type Properties, Sprite } from "../model/index.js";
import { contextOf, make } from "./dom.js";

export const glyphFont = '"DejaVu Sans Mono", Menlo, Consolas, monospace';

export function nameOf(object: GameObject): string {
  return object.get(Name)?.text || "something";
}

/** A private dungeon's name tends to hold an id, which means nothing to a player. */
export function titleOf(dungeon: string): string {
  return dungeon.replace(/\W?\w{8}(-\w{4}){3}-\w{12}[^/]*/g, "") || dungeon;
}

export function glyphOf(properties: Properties): string {
  return properties.get(Graphic)?.glyph ?? "";
}

export function colorOf(properties: Properties): string {
  return properties.get(Graphic)?.color || "#d8d4c8";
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
  properties: Properties,
  x: number,
  y: number,
  size: number,
): boolean {
  const sprite = properties.get(Sprite);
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
    if (drawSprite(pen, properties, 0, 0, 1)) {
      const [red = 0, green = 0, blue = 0] = pen.getImageData(0, 0, 1, 1).data;
      tints.set(properties, `rgb(${red} ${green} ${blue})`);
    }
  }
  return tints.get(properties) ?? colorOf(properties);
}

/** For a slot or the cursor. */
export function iconOf({ properties }: GameObject): HTMLElement {
  if (properties.has(Sprite)) {
    const canvas = Object.assign(make("canvas", ""), { width: 56, height: 56 });
    if (drawSprite(contextOf(canvas), properties, 0, 0, canvas.width)) return canvas;
  }
  const glyph = make("span", "", glyphOf(properties) || "?");
  glyph.style.color = colorOf(properties);
  return glyph;
}
