import type * as wire from "../generated/proto/protocol_pb.js";
import { type Anchor, type Cell, distance, keyOf } from "./cell.js";
import { decodeCell, decodeProperties } from "./decode.js";
import { Graphic, Obstacle, Opaque } from "./kit.js";
import { Properties, type Sketch } from "./property.js";
import { type Herald, Signal } from "./signal.js";

/** The terrain of a cell. */
export interface Ground {
  /** The topmost last. An empty cell has none. */
  readonly tiles: readonly Properties[];
  readonly blocks: boolean;
  readonly opaque: boolean;
}

/**
 * What is remembered of one dungeon, as JSON. Each cell of a chunk is one character, which counts
 * from "#" through `grounds`, or is a space.
 * @internal
 */
export interface Chart {
  readonly grounds: Sketch[][];
  readonly chunks: [x: number, y: number, z: number, cells: string][];
}

interface Chunk {
  readonly dungeon: string;
  readonly corner: Cell;
  readonly grounds: (Ground | undefined)[];
}

const side = 8;
/** This far beyond sight the server has forgotten what it sent, and will send it again. */
const keptCells = 32;
/** A million cells. */
const rememberedChunks = 16_384;

const firstSymbol = "#".charCodeAt(0);
const mostChartedGrounds = 4096;
/** A chart that is wrong about more of the cells in sight is of another map by the same name. */
const mostWrongShare = 0.1;

const empty = groundOf([]);

function groundOf(tiles: readonly Properties[]): Ground {
  const blocks = tiles.some((tile) => tile.has(Obstacle));
  return { tiles, blocks, opaque: tiles.some((tile) => tile.has(Opaque)) };
}

function isAlike(a: Ground, b: Ground): boolean {
  const glyphOf = ({ tiles }: Ground): string | undefined => tiles.at(-1)?.get(Graphic)?.glyph;
  return a.blocks === b.blocks && glyphOf(a) === glyphOf(b);
}

function chunkKeyOf({ x, y, z }: Cell): string {
  return keyOf({ x: x & -side, y: y & -side, z });
}

function groundIn(chunk: Chunk | undefined, { x, y }: Cell): Ground | undefined {
  return chunk?.grounds[(y & (side - 1)) * side + (x & (side - 1))];
}

/** Terrain. The server sends it unasked, so reading is never more than reading. */
export class MapCache {
  /** The character is in another dungeon, or in its first. */
  readonly entered: Signal<[dungeon: string]>;
  readonly changed: Signal;

  #dungeon = "";
  #sight = 0;
  readonly #titles = new Map<string, string>();
  readonly #grounds = new Map<number, Ground>();
  readonly #near = new Map<string, Chunk>();
  /** What was sent longest ago is first. */
  readonly #memory = new Map<string, Chunk>();

  /** @internal */
  constructor(herald: Herald) {
    this.entered = new Signal(herald);
    this.changed = new Signal(herald);
  }

  get dungeon(): string {
    return this.#dungeon;
  }

  /** What to call the dungeon before a player. */
  get title(): string {
    return this.titleOf(this.#dungeon);
  }

  /** The same for any that the character has been in. For another, it is its name. */
  titleOf(dungeon: string): string {
    return this.#titles.get(dungeon) || dungeon;
  }

  /** How many cells far the character can see. */
  get sight(): number {
    return this.#sight;
  }

  /** Undefined if it has not been received in this scene, or lies far behind. */
  at(cell: Cell): Ground | undefined {
    return groundIn(this.#near.get(chunkKeyOf(cell)), cell);
  }

  /** As it was when it was last seen, in any dungeon. */
  remembered({ dungeon, cell }: Anchor): Ground | undefined {
    return groundIn(this.#memory.get(`${chunkKeyOf(cell)} ${dungeon}`), cell);
  }

  /**
   * Of the chunks that were sent last.
   * @internal
   */
  chart(dungeon: string, mostChunks: number): Chart {
    const grounds: Sketch[][] = [];
    // Each scene sends its grounds anew, so many are alike.
    const byLook = new Map<string, string>();
    const byGround = new Map<Ground, string>();
    const symbolOf = (ground: Ground | undefined): string => {
      const known = ground ? byGround.get(ground) : " ";
      if (known || !ground || grounds.length >= mostChartedGrounds) return known ?? " ";
      const tiles = ground.tiles.map((tile) => tile.sketch());
      const look = JSON.stringify(tiles);
      const symbol = byLook.get(look) ?? String.fromCharCode(firstSymbol + grounds.push(tiles) - 1);
      byLook.set(look, symbol);
      byGround.set(ground, symbol);
      return symbol;
    };
    const chunks = [...this.#memory.values()]
      .filter((chunk) => chunk.dungeon === dungeon)
      .slice(-mostChunks)
      .map(({ corner: { x, y, z }, grounds: cells }): Chart["chunks"][number] => [
        x,
        y,
        z,
        Array.from(cells, symbolOf).join(""),
      ]);
    return { grounds, chunks };
  }

  /**
   * Remembers what a chart of this dungeon adds. It says no to one that the view belies: the map
   * has been rebuilt, or a private dungeon has been made again from another.
   * @internal
   */
  recall(chart: Chart): boolean {
    const dungeon = this.#dungeon;
    const palette = chart.grounds.map((it) => groundOf(it.map((s) => Properties.fromSketch(s))));
    const chunks = chart.chunks.map(([x, y, z, cells]) => ({
      dungeon,
      corner: { x, y, z },
      grounds: Array.from(cells, (symbol) => palette[symbol.charCodeAt(0) - firstSymbol]),
    }));
    const verdicts = chunks.flatMap(({ corner, grounds }) =>
      (this.#near.get(keyOf(corner))?.grounds ?? []).flatMap((seen, i) =>
        seen && grounds[i] ? isAlike(seen, grounds[i]) : [],
      ),
    );
    if (verdicts.filter((it) => !it).length > mostWrongShare * verdicts.length) return false;

    const newer = [...this.#memory];
    this.#memory.clear();
    for (const chunk of chunks) this.#memory.set(`${keyOf(chunk.corner)} ${dungeon}`, chunk);
    for (const [key, chunk] of newer) {
      this.#memory.get(key)?.grounds.forEach((ground, i) => (chunk.grounds[i] ??= ground));
      this.#memory.delete(key);
      this.#memory.set(key, chunk);
    }
    this.changed.emit();
    return true;
  }

  /** @internal */
  beginScene({ dungeon, sight, title }: wire.Setting): void {
    if (dungeon !== this.#dungeon) this.entered.emit(dungeon);
    this.#dungeon = dungeon;
    this.#sight = sight;
    this.#titles.set(dungeon, title);
    this.#grounds.clear();
    this.#grounds.set(0, empty);
    this.#near.clear();
  }

  /** @internal */
  apply(packet: wire.Packet, schema: wire.Schema, eye: Cell | undefined): void {
    for (const { number, tiles } of packet.grounds) {
      const decoded = tiles.map((tile) => decodeProperties(tile.properties, schema));
      this.#grounds.set(number, groundOf(decoded));
    }
    for (const [key, { corner }] of this.#near) {
      if (eye && distance(corner, eye) > this.#sight + keptCells) this.#near.delete(key);
    }
    for (const chunk of packet.chunks) this.#lay(chunk);
    for (const oldest of this.#memory.keys()) {
      if (this.#memory.size <= rememberedChunks) break;
      this.#memory.delete(oldest);
    }
    if (packet.chunks.length > 0) this.changed.emit();
  }

  #lay(sent: wire.Chunk): void {
    const corner = sent.corner ? decodeCell(sent.corner) : { x: 0, y: 0, z: 0 };
    const renew = (chunks: Map<string, Chunk>, key: string): void => {
      const chunk = chunks.get(key) ?? { dungeon: this.#dungeon, corner, grounds: [] };
      let index = 0;
      for (const number of sent.grounds) {
        while (index < side * side && ((sent.cells >> BigInt(index)) & 1n) === 0n) ++index;
        chunk.grounds[index++] = this.#grounds.get(number);
      }
      chunks.delete(key);
      chunks.set(key, chunk);
    };
    renew(this.#near, keyOf(corner));
    renew(this.#memory, `${keyOf(corner)} ${this.#dungeon}`);
  }
}
