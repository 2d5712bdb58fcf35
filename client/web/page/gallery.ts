// The world's images, each loaded once, and recoloured as sprites ask.

import { contextOf, make } from "./dom.js";

export interface Sheet {
  readonly source: CanvasImageSource;
  readonly width: number;
  readonly height: number;
}

/** Raises "load" whenever pictures may look different: an image has arrived, say. */
export const gallery = new EventTarget();

/** A script may run through any number of tints. */
const mostRecoloured = 128;

const images = new Map<string, Sheet | undefined>();
const recoloured = new Map<string, Sheet>();

function load(url: string): void {
  const image = new Image();
  images.set(url, undefined);
  image.addEventListener("load", () => {
    const { naturalWidth: width, naturalHeight: height } = image;
    if (width > 0) images.set(url, { source: image, width, height });
    gallery.dispatchEvent(new Event("load"));
  });
  // The realm may have been down.
  image.addEventListener("error", () => setTimeout(() => images.delete(url), 30_000));
  image.src = url;
}

function rgbOf(color: string): number[] {
  const pen = contextOf(make("canvas", ""));
  pen.fillStyle = color;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

function recolour({ source, width, height }: Sheet, tint: string, transparent: string): Sheet {
  const pen = contextOf(Object.assign(make("canvas", ""), { width, height }));
  pen.drawImage(source, 0, 0);
  const pixels = pen.getImageData(0, 0, width, height);
  const { data } = pixels;
  const factors = rgbOf(tint || "white").map((it) => it / 255);
  const [red, green, blue] = transparent ? rgbOf(transparent) : [];
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) data[at + 3] = 0;
    for (let i = 0; tint && i < 3; ++i) data[at + i] = (data[at + i] ?? 0) * (factors[i] ?? 1);
  }
  pen.putImageData(pixels, 0, 0);
  return { source: pen.canvas, width, height };
}

/** Undefined until it has arrived. Both colours are of CSS, or empty. */
export function sheetAt(url: string, tint = "", transparent = ""): Sheet | undefined {
  if (!images.has(url)) load(url);
  const plain = images.get(url);
  if (!plain || (tint === "" && transparent === "")) return plain;
  const key = `${tint} ${transparent} ${url}`;
  if (!recoloured.has(key) && recoloured.size === mostRecoloured) recoloured.clear();
  const sheet = recoloured.get(key) ?? recolour(plain, tint, transparent);
  recoloured.set(key, sheet);
  return sheet;
}
