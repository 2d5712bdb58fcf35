import type * as wire from "../generated/proto/protocol_pb.js";
import { type Cell, keyOf } from "./cell.js";
import { decodeCell, decodeProperties } from "./decode.js";
import { cssColor } from "./picture.js";
import type { Properties } from "./property.js";

/** By their numbers on the wire. */
const lights = ["outdoors", "indoors", "dark"] as const;

/** An image that belongs to no cell. */
export interface ImageLayer {
  /** A Sprite, whose offsets lead from the north-west corner of the cell 0,0 to its own. */
  readonly properties: Properties;
  readonly z: number;
  readonly repeatX: boolean;
  readonly repeatY: boolean;
}

/** What is true of a dungeon as a whole. */
export interface Environment {
  readonly light: (typeof lights)[number];
  /** A cell's size in the pixels of the dungeon's art; 0 if it has none. */
  readonly tileWidth: number;
  readonly tileHeight: number;
  readonly imageLayers: readonly ImageLayer[];
  /** Those into which one can walk over an edge, each with the place of its cell 0,0. */
  readonly neighbours: readonly { readonly dungeon: string; readonly origin: Cell }[];
}

/** A light that the character can see. */
export interface Glow {
  readonly cell: Cell;
  readonly radius: number;
  /** One of CSS, or empty. */
  readonly color: string;
}

/** @internal */
export interface Lighting {
  /** The keys of the cells that the character sees. */
  readonly seen: ReadonlySet<string>;
  readonly glows: readonly Glow[];
}

/** @internal */
export const noEnvironment: Environment = {
  light: "outdoors",
  tileWidth: 0,
  tileHeight: 0,
  imageLayers: [],
  neighbours: [],
};

/** @internal */
export function decodeEnvironment(sent: wire.Setting, schema: wire.Schema): Environment {
  return {
    light: lights.at(sent.light) ?? "outdoors",
    tileWidth: sent.tileWidth,
    tileHeight: sent.tileHeight,
    imageLayers: sent.imageLayers.map(({ properties, z, repeatX, repeatY }) => ({
      properties: decodeProperties(properties, schema),
      z,
      repeatX,
      repeatY,
    })),
    neighbours: sent.neighbours.map(({ dungeon, x, y }) => ({ dungeon, origin: { x, y, z: 0 } })),
  };
}

/** @internal */
export function decodeLighting(sent: wire.Lighting): Lighting {
  const seen = new Set<string>();
  for (const { corner, cells } of sent.seen) {
    for (let index = 0; corner && index < 64; ++index) {
      if (((cells >> BigInt(index)) & 1n) === 0n) continue;
      seen.add(keyOf({ x: corner.x + (index % 8), y: corner.y + (index >> 3), z: corner.z }));
    }
  }
  const glows = sent.glows.flatMap(({ cell, radius, color }) =>
    cell ? { cell: decodeCell(cell), radius, color: cssColor(color) } : [],
  );
  return { seen, glows };
}
