import {
  type Cell,
  type Ground,
  Obstacle,
  Opaque,
  type Properties,
  type Realm,
  Sprite,
  towards,
} from "../model/index.js";
import type { Camera } from "./camera.js";
import { colorOf, drawSprite, glyphFont, glyphOf } from "./looks.js";

/** From 0 to 1, and always the same for one cell. */
function grain({ x, y }: Cell): number {
  const mixed = Math.imul(Math.imul(x, 374761393) ^ Math.imul(y, 668265263), 1274126177);
  return (mixed >>> 16) / 0x10000;
}

function isWall(ground: Ground | undefined): boolean {
  return ground?.tiles.some((tile) => glyphOf(tile) === "#" && tile.has(Opaque)) ?? false;
}

/** Draws all the ground that the character has seen: each glyph on a wash of its own colour. */
export function drawTerrain(pen: CanvasRenderingContext2D, camera: Camera, { map }: Realm): void {
  const { size } = camera;
  const groundAt = (cell: Cell): Ground | undefined =>
    map.remembered({ dungeon: map.dungeon, cell });
  const fonts = {
    small: `${size * 0.55}px ${glyphFont}`,
    large: `bold ${size * 0.95}px ${glyphFont}`,
  };
  let font = "";

  function wash(color: string, alpha: number, x: number, y: number, height = size): void {
    pen.fillStyle = color;
    pen.globalAlpha = alpha;
    pen.fillRect(x, y, size, height);
  }

  function drawTile(tile: Properties, cell: Cell, wall: boolean): void {
    const { x, y } = camera.cornerOf(cell);
    pen.globalAlpha = 1;
    if (drawSprite(pen, tile.get(Sprite), x, y, size) || glyphOf(tile) === "") return;
    const isFlat = !tile.has(Obstacle);
    const strength = wall ? 0.9 : isFlat ? 0.66 : tile.has(Opaque) ? 0.4 : 0.62;
    wash(colorOf(tile), strength + 0.06 * grain(cell), x, y);

    const wanted = isFlat || wall ? fonts.small : fonts.large;
    if (wanted !== font) pen.font = font = wanted;
    if (wall) pen.fillStyle = "black";
    pen.globalAlpha = wall ? 0.25 : 1;
    const drift = isFlat ? (grain({ ...cell, x: cell.x + 99 }) - 0.5) * size * 0.4 : 0;
    pen.fillText(glyphOf(tile), x + size / 2 + drift, y + size * (isFlat || wall ? 0.42 : 0.54));
  }

  for (const cell of camera.cells()) {
    const ground = groundAt(cell);
    if (!ground) continue;
    const { x, y } = camera.cornerOf(cell);
    const wall = isWall(ground);
    if (ground.tiles.length === 0) wash("#8088a0", 0.1, x, y);
    for (const tile of ground.tiles) drawTile(tile, cell, wall);
    const isBelowWall = isWall(groundAt(towards(cell, "n")));
    if (!wall && isBelowWall) wash("black", 0.28, x, y, size * 0.2);
    if (wall && !isBelowWall) wash("white", 0.2, x, y, size * 0.07);
    if (wall && !isWall(groundAt(towards(cell, "s"))))
      wash("black", 0.42, x, y + size * 0.72, size * 0.28);
  }
  pen.globalAlpha = 1;
}
