import type * as wire from "../generated/proto/protocol_pb.js";
import { type Anchor, type Cell, distance, keyOf, moved } from "./cell.js";
import { decodeCell, decodeProperties } from "./decode.js";
import {
  decodeEnvironment,
  decodeLighting,
  type Environment,
  type Glow,
  type Lighting,
  noEnvironment,
} from "./environment.js";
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

function opposite({ x, y }: Cell): Cell {
  return { x: -x, y: -y, z: 0 };
}

function indexOf({ x, y }: Cell): number {
  return (y & (side - 1)) * side + (x & (side - 1));
}

function groundIn(chunk: Chunk | undefined, cell: Cell): Ground | undefined {
  return chunk?.grounds[indexOf(cell)];
}

/** Terrain. The server sends it unasked, so reading is never more than reading. */
export class MapCache {
  /** The character is in another dungeon, or in its first. */
  readonly entered: Signal<[dungeon: string]>;
  readonly changed: Signal;

  #dungeon = "";
  #sight = 0;
  #hasDiagonalSteps = false;
  #environment = noEnvironment;
  #lighting: Lighting | undefined;
  /** The neighbours, and the last dungeon if that had this one for a neighbour. */
  #joined: Environment["neighbours"] = [];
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

  get hasDiagonalSteps(): boolean {
    return this.#hasDiagonalSteps;
  }

  get environment(): Environment {
    return this.#environment;
  }

  /** Only in a dark dungeon. */
  get glows(): readonly Glow[] {
    return this.#lighting?.glows ?? [];
  }

  /**
   * Only in a dark dungeon, where the server has to say what is seen.
   * @internal
   */
  get litView(): ReadonlySet<string> | undefined {
    return this.#lighting?.seen;
  }

  /** Where a place lies among the cells of this dungeon, if it is in it or in one that joins it. */
  locate({ dungeon, cell }: Anchor): Cell | undefined {
    if (dungeon === this.#dungeon) return cell;
    const origin = this.#joined.find((it) => it.dungeon === dungeon)?.origin;
    return origin && moved(cell, origin);
  }

  /** Undefined if it has not been received in this scene or a joined one, or lies far behind. */
  at(cell: Cell): Ground | undefined {
    return groundIn(this.#near.get(chunkKeyOf(cell)), cell);
  }

  /** As it was when it was last seen, in any dungeon. This one goes on into those that join it. */
  remembered({ dungeon, cell }: Anchor): Ground | undefined {
    const own = this.#recollect(dungeon, cell);
    if ((own && own.tiles.length > 0) || dungeon !== this.#dungeon) return own;
    for (const { dungeon: other, origin } of this.#joined) {
      const theirs = this.#recollect(other, moved(cell, opposite(origin)));
      if (theirs && theirs.tiles.length > 0) return theirs;
    }
    return own;
  }

  #recollect(dungeon: string, cell: Cell): Ground | undefined {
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
  beginScene(setting: wire.Setting, schema: wire.Schema): void {
    const { dungeon } = setting;
    const entrance = this.#environment.neighbours.find((it) => it.dungeon === dungeon);
    const last = entrance && { dungeon: this.#dungeon, origin: opposite(entrance.origin) };
    if (dungeon !== this.#dungeon) this.entered.emit(dungeon);
    this.#dungeon = dungeon;
    this.#sight = setting.sight;
    this.#hasDiagonalSteps = setting.diagonalSteps;
    this.#environment = decodeEnvironment(setting, schema);
    this.#lighting = undefined;
    const others = this.#environment.neighbours.filter((it) => it.dungeon !== last?.dungeon);
    this.#joined = last ? [last, ...others] : others;
    this.#titles.set(dungeon, setting.title);
    this.#grounds.clear();
    this.#grounds.set(0, empty);
    const earlier = [...this.#near.values()];
    this.#near.clear();
    if (last) for (const chunk of earlier) this.#carryOver(chunk, last.origin);
  }

  /** It stands in until the server has sent those cells again, so that a walk need not halt. */
  #carryOver({ corner, grounds }: Chunk, by: Cell): void {
    grounds.forEach((ground, index) => {
      const cell = moved(moved(corner, by), { x: index % side, y: Math.floor(index / side), z: 0 });
      const chunk = this.#near.get(chunkKeyOf(cell)) ?? {
        dungeon: this.#dungeon,
        corner: { x: cell.x & -side, y: cell.y & -side, z: cell.z },
        grounds: [],
      };
      chunk.grounds[indexOf(cell)] = ground;
      this.#near.set(chunkKeyOf(cell), chunk);
    });
  }

  /** @internal */
  apply(packet: wire.Packet, schema: wire.Schema, eye: Cell | undefined): void {
    if (packet.lighting) this.#lighting = decodeLighting(packet.lighting);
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
