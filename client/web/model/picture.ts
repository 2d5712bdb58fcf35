import type * as wire from "../generated/proto/display_pb.js";

/** A part of an image; or with no width or height, all of it. */
export interface Clip {
  /** Relative to the realm's page. */
  readonly url: string;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** The glyph is for when there is no sprite, or its image cannot be shown. */
export interface Picture {
  readonly sprite: Clip | undefined;
  readonly glyph: string;
  /** One of CSS, or empty. */
  readonly color: string;
}

/**
 * Where a file of the world is served, relative to the realm's page.
 * @internal
 */
export function urlOf(path: string): string {
  return path.startsWith("assets/")
    ? path.split("/").map(encodeURIComponent).join("/")
    : `images/${encodeURIComponent(path)}`;
}

/**
 * Tiled puts an alpha first, where CSS would take it for red.
 * @internal
 */
export function cssColor(color: string): string {
  return color.replace(/^#..(.{6})$/, "#$1");
}

/** @internal */
export function decodePicture(sent: wire.Picture | undefined): Picture | undefined {
  if (!sent || (sent.image === "" && sent.glyph === "")) return undefined;
  const { image, x, y, width, height, glyph, color } = sent;
  const sprite = image === "" ? undefined : { url: urlOf(image), x, y, width, height };
  return { sprite, glyph, color: cssColor(color) };
}
