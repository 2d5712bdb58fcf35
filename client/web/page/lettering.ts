// Terrain without a picture: each glyph on a wash of its own colour.

import {
  type Cell,
  type Ground,
  Obstacle,
  Opaque,
  type Properties,
  towards,
} from "../model/index.js";
import { spriteOf } from "./glyphs.js";
import { colorOf, glyphFont, glyphOf } from "./looks.js";
import type { Stage } from "./stage.js";

/** From 0 to 1, and always the same for one cell. */
export function grain({ x, y }: Cell): number {
  const mixed = Math.imul(Math.imul(x, 374761393) ^ Math.imul(y, 668265263), 1274126177);
  return (mixed >>> 16) / 0x10000;
}

function isWall(ground: Ground | undefined): boolean {
  const fits = (tile: Properties): boolean =>
    glyphOf(tile) === "#" && tile.has(Opaque) && !spriteOf(tile);
  return ground?.tiles.some(fits) ?? false;
}

/** For one frame. */
export class Lettering {
  #font = "";

  constructor(
    private readonly stage: Stage,
    private readonly groundAt: (cell: Cell) => Ground | undefined,
  ) {}

  drawEmpty(cell: Cell): void {
    this.#wash(cell, "#8088a0", 0.1);
  }

  drawGlyph(tile: Properties, cell: Cell): void {
    if (glyphOf(tile) === "") return;
    const { pen, camera } = this.stage;
    const { size } = camera;
    const { x, y } = camera.cornerOf(cell);
    const wall = isWall(this.groundAt(cell));
    const isFlat = !tile.has(Obstacle);
    const strength = wall ? 0.9 : isFlat ? 0.66 : tile.has(Opaque) ? 0.4 : 0.62;
    this.#wash(cell, colorOf(tile), strength + 0.06 * grain(cell));

    const font = `${isFlat || wall ? size * 0.55 : `bold ${size * 0.95}`}px ${glyphFont}`;
    if (font !== this.#font) pen.font = this.#font = font;
    if (wall) pen.fillStyle = "black";
    pen.globalAlpha = wall ? 0.25 : 1;
    const drift = isFlat ? (grain({ ...cell, x: cell.x + 99 }) - 0.5) * size * 0.4 : 0;
    pen.fillText(glyphOf(tile), x + size / 2 + drift, y + size * (isFlat || wall ? 0.42 : 0.54));
    pen.globalAlpha = 1;
  }

  /** Gives a wall a top, a face and a shadow. */
  drawRelief(cell: Cell): void {
    if (!isWall(this.groundAt(cell))) return;
    const south = towards(cell, "s");
    if (!isWall(this.groundAt(towards(cell, "n")))) this.#wash(cell, "white", 0.2, 0, 0.07);
    if (isWall(this.groundAt(south))) return;
    this.#wash(cell, "black", 0.42, 0.72, 0.28);
    if (this.groundAt(south)) this.#wash(south, "black", 0.28, 0, 0.2);
  }

  /** `top` and `height` are parts of the cell. */
  #wash(cell: Cell, color: string, alpha: number, top = 0, height = 1): void {
    const { pen, camera } = this.stage;
    const { x, y } = camera.cornerOf(cell);
    Object.assign(pen, { fillStyle: color, globalAlpha: alpha });
    pen.fillRect(x, y + camera.size * top, camera.size, camera.size * height);
    pen.globalAlpha = 1;
  }
}
