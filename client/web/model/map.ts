import type * as wire from "../generated/proto/protocol_pb.js";
import { type Anchor, type Cell, distance, keyOf } from "./cell.js";
import { decodeCell, decodeProperties } from "./decode.js";
import { Obstacle, Opaque } from "./kit.js";
import type { Properties } from "./property.js";
import { type Herald, Signal } from "./signal.js";

/** The terrain of a cell. */
export interface Ground {
  /** The topmost last. An empty cell has none. */
  readonly tiles: readonly Properties[];
  readonly blocks: boolean;
  readonly opaque: boolean;
}

interface Chunk {
  readonly corner: Cell;
  readonly grounds: (Ground | undefined)[];
}

const side = 8;
/** This far beyond sight the server has forgotten what it sent, and will send it again. */
const keptCells = 32;
/** A million cells. */
const rememberedChunks = 16_384;

const empty = groundOf([]);

function groundOf(tiles: readonly Properties[]): Ground {
  const blocks = tiles.some((tile) => tile.has(Obstacle));
  return { tiles, blocks, opaque: tiles.some((tile) => tile.has(Opaque)) };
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
      const chunk = chunks.get(key) ?? { corner, grounds: [] };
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
