// How properties become colours and pictures.

import { type GameObject, Graphic, Name, type Properties, Sprite } from "../model/index.js";
import { contextOf, make } from "./dom.js";

export const glyphFont = '"DejaVu Sans Mono", Menlo, Consolas, monospace';

export function nameOf(object: GameObject): string {
  return object.get(Name)?.text || "something";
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
