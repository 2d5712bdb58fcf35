// The player's choice of glyphs in place of pictures.

import { type Clip, Graphic, type Picture, type Properties, Sprite } from "../model/index.js";
import { button } from "./dom.js";
import { gallery } from "./gallery.js";
import { phrase } from "./phrases.js";
import { load, store } from "./storage.js";
import { onKey, type Visit } from "./visit.js";

let prefersGlyphs = load("local", "glyphs") === true;

/** What has no glyph keeps its picture. */
export function clipOf({ sprite, glyph }: Pick<Picture, "sprite" | "glyph">): Clip | undefined {
  return prefersGlyphs && glyph !== "" ? undefined : sprite;
}

export function spriteOf(properties: Properties): Clip | undefined {
  return prefersGlyphs && properties.get(Graphic)?.glyph ? undefined : properties.get(Sprite);
}

/** Gives the button that switches between the two, as a key does too. */
export function offerGlyphs(visit: Visit): HTMLElement {
  const show = (): void => toggler.setAttribute("aria-pressed", String(prefersGlyphs));
  const toggle = (): void => {
    prefersGlyphs = !prefersGlyphs;
    store("local", "glyphs", prefersGlyphs);
    show();
    gallery.dispatchEvent(new Event("load"));
  };
  const toggler = button(phrase("page.character.glyphs"), toggle);
  toggler.dataset.key = "glyphs";
  onKey(visit, (key) => {
    if (key === "v") toggle();
    return key === "v";
  });
  show();
  return toggler;
}
