// The ground that the character has seen, in the order in which Tiled draws it: layer by layer, and
// in each row by row.

import {
  type Cell,
  type Direction,
  type Environment,
  type Ground,
  type ImageLayer,
  Light,
  type Glow,
  type MapCache,
  type Properties,
  Sprite,
  SpriteStyle,
  towards,
} from "../model/index.js";
import { sheetAt } from "./gallery.js";
import { spriteOf } from "./glyphs.js";
import { grain, Lettering } from "./lettering.js";
import { type Choice, drawClip, drawSprite } from "./sprites.js";
import type { Stage } from "./stage.js";

/** Something that stands among the creatures, and hides those that are behind it. */
export interface Standee {
  /** It may be between cells. */
  readonly cell: Cell;
  draw(): void;
}

/** A tile that reaches further than this from its cell shows only once that is as near the screen. */
const mostReachCells = 10;
/** In the order of their bits, for `joins`. */
const sides: readonly Direction[] = ["n", "e", "s", "w"];

/** What is to be drawn, by layer. */
class Layers {
  readonly #byNumber = new Map<number, (() => void)[]>();

  add(layer: number, draw: () => void): void {
    const drawings = this.#byNumber.get(layer);
    if (drawings) drawings.push(draw);
    else this.#byNumber.set(layer, [draw]);
  }

  draw(): void {
    for (const [, drawings] of [...this.#byNumber].sort(([a], [b]) => a - b)) {
      for (const draw of drawings) draw();
    }
  }
}

function drawImageLayer({ pen, camera }: Stage, layer: ImageLayer, art: Environment): void {
  const [clip, style] = [layer.properties.get(Sprite), layer.properties.get(SpriteStyle)];
  const sheet = clip && sheetAt(clip.url);
  if (!sheet || !style || art.tileWidth === 0) return;
  const columns = style.columns || (clip.width || sheet.width) / art.tileWidth;
  const rows = style.rows || (clip.height || sheet.height) / art.tileHeight;
  const starts = (start: number, step: number, first: number, cells: number): number[] => {
    const skipped = Math.floor((first - start) / step);
    // Copies of less than a quarter of a cell would be too many.
    const length = Math.min(Math.ceil(cells / step), 4 * cells) + 1;
    return Array.from({ length }, (_, i) => start + (skipped + i) * step);
  };
  const { offsetX: x, offsetY: y } = style;
  const origin = camera.cornerOf({ x: 0, y: -1 });
  for (const top of layer.repeatY ? starts(y, rows, camera.first.y, camera.rows) : [y]) {
    for (const left of layer.repeatX ? starts(x, columns, camera.first.x, camera.columns) : [x]) {
      const placed = { ...style, columns, rows, offsetX: left, offsetY: top + rows };
      drawClip(pen, clip, origin, camera.size, placed);
    }
  }
}

/** For one frame. */
export class Terrain {
  readonly standees: Standee[] = [];
  /** Of the terrain that gives light. */
  readonly glows: Glow[] = [];

  readonly #stage: Stage;
  readonly #map: MapCache;
  readonly #lettering: Lettering;
  readonly #below = new Layers();
  readonly #above = new Layers();
  readonly #opaqueCells: Cell[] = [];
  /** A frame asks for each cell many times. */
  readonly #seen = new Map<number, Ground | undefined>();

  constructor(stage: Stage, map: MapCache) {
    this.#stage = stage;
    this.#map = map;
    this.#lettering = new Lettering(stage, (cell) => this.groundAt(cell));
    const { environment } = map;
    for (const layer of environment.imageLayers) {
      const style = layer.properties.get(SpriteStyle);
      if (!style || layer.z !== stage.camera.first.z) continue;
      const layers = style.overhead ? this.#above : this.#below;
      layers.add(style.layer, () => drawImageLayer(stage, layer, environment));
    }
    for (const cell of stage.camera.cells(mostReachCells)) this.#gather(cell);
  }

  drawGround(): void {
    this.#below.draw();
    for (const cell of this.#opaqueCells) this.#lettering.drawRelief(cell);
  }

  drawOverhead(): void {
    this.#above.draw();
  }

  /** One unseen cell in open ground, as behind a tree, is shown as its like rather than as a hole. */
  groundAt(cell: Cell): Ground | undefined {
    const known = this.#seenAt(cell);
    if (known || !this.#stage.camera.shows(cell, 0)) return known;
    const around = sides.flatMap((side) => this.#seenAt(towards(cell, side)) ?? []);
    const open = around.filter(({ blocks }) => !blocks);
    if (around.length < 3 || open.length < 2) return undefined;
    return { tiles: open[0]?.tiles.slice(0, 1) ?? [], blocks: false, opaque: false };
  }

  #seenAt(cell: Cell): Ground | undefined {
    const { first } = this.#stage.camera;
    const key = (cell.y - first.y) * 0x1000 + (cell.x - first.x);
    if (!this.#seen.has(key))
      this.#seen.set(key, this.#map.remembered({ dungeon: this.#map.dungeon, cell }));
    return this.#seen.get(key);
  }

  #gather(cell: Cell): void {
    const ground = this.groundAt(cell);
    if (!ground) return;
    const { camera } = this.#stage;
    const isOnScreen = camera.shows(cell, 0);
    if (isOnScreen && ground.opaque) this.#opaqueCells.push(cell);
    if (isOnScreen && ground.tiles.length === 0 && this.#map.environment.tileWidth === 0)
      this.#below.add(0, () => this.#lettering.drawEmpty(cell));

    // What a dungeon file has put on top of a map's tile stays on top of it.
    let layer = 0;
    for (const tile of ground.tiles) {
      const [style, light] = [tile.get(SpriteStyle), tile.get(Light)];
      if (light) this.glows.push({ cell, ...light });
      if (!style?.overhead) layer = Math.max(layer, style?.layer ?? 0);
      if (!isOnScreen && !(style && camera.shows(cell, reachOf(tile)))) continue;
      const draw = (): void => this.#drawTile(tile, cell);
      if (style?.overhead) this.#above.add(style.layer, draw);
      else if (style?.upright && spriteOf(tile)) this.standees.push({ cell, draw });
      else this.#below.add(layer, draw);
    }
  }

  #drawTile(tile: Properties, cell: Cell): void {
    const corner = this.#stage.camera.cornerOf(cell);
    if (!drawSprite(this.#stage, tile, corner, this.#choose(tile, cell)))
      this.#lettering.drawGlyph(tile, cell);
  }

  #choose(tile: Properties, cell: Cell): Choice | undefined {
    const [clip, style] = [tile.get(Sprite), tile.get(SpriteStyle)];
    if (!clip || !style || (style.variants < 2 && style.joins === "")) return undefined;
    const isAlike = (other: Properties): boolean => other.get(SpriteStyle)?.joins === style.joins;
    const joins = (side: Direction): boolean =>
      style.joins !== "" && (this.groundAt(towards(cell, side))?.tiles.some(isAlike) ?? true);
    const column = sides.reduce((sum, side, bit) => sum + (joins(side) ? 2 ** bit : 0), 0);
    return { x: column * clip.width, y: Math.floor(grain(cell) * style.variants) * clip.height };
  }
}

/** How many cells beyond its own it may cover, at most. */
function reachOf(tile: Properties): number {
  const { columns = 0, rows = 0, offsetX = 0, offsetY = 0 } = tile.get(SpriteStyle) ?? {};
  const { width = 0, height = 0 } = tile.get(Sprite) ?? {};
  const size = Math.max(columns, rows || (width > 0 ? height / width : mostReachCells));
  return size - 1 + Math.max(Math.abs(offsetX), Math.abs(offsetY));
}
