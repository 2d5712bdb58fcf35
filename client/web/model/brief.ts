// Version 2's short form of a packet. docs/brief-packets.md defines it.

import { create, fromBinary, mergeFromBinary } from "@bufbuild/protobuf";
import * as wire from "../generated/proto/protocol_pb.js";
import { type Value_Cell, Value_CellSchema } from "../generated/proto/value_pb.js";
import { BitReader } from "./bits.js";
import type { Cell } from "./cell.js";

const Entry = { end: 0, moved: 1, shown: 2, removed: 3 };
const order = {
  scene: 1,
  counter: 6,
  coordinate: 7,
  level: 0,
  index: 3,
  offset: 2,
  serial: 10,
  size: 4,
  gap: 0,
  ground: 1,
};
const lookBits = 8;
const idBytesInLook = 10;
const serialBytes = 6;

function cellAt({ x, y, z }: Cell, east: number, south: number): Value_Cell {
  return create(Value_CellSchema, { x: x + east, y: y + south, z });
}

function readTerrain(bits: BitReader, eye: Cell): wire.Chunk[] {
  const count = bits.number(order.size);
  if (count === 0) return [];
  const byColumns = bits.flag();
  const reach = bits.number(order.size);
  const side = 2 * reach + 1;

  // Each has a list with holes: the ground of each cell that is given, by the cell's bit.
  const chunks = new Map<string, { corner: Cell; grounds: number[] }>();
  for (let i = 0, place = 0, ground = 0; i < count; ++i, ++place) {
    place += bits.number(order.gap);
    if (bits.flag()) ground = bits.number(order.ground);
    const [line, along] = [Math.floor(place / side) - reach, (place % side) - reach];
    const { x, y, z } = byColumns ? cellAt(eye, line, along) : cellAt(eye, along, line);
    const key = `${x >> 3},${y >> 3}`;
    const chunk = chunks.get(key) ?? { corner: { x: x & ~7, y: y & ~7, z }, grounds: [] };
    chunks.set(key, chunk);
    chunk.grounds[(y & 7) * 8 + (x & 7)] = ground;
  }
  return Array.from(chunks.values(), ({ corner, grounds }) =>
    create(wire.ChunkSchema, {
      corner,
      cells: grounds.reduce((cells, _, bit) => cells | (1n << BigInt(bit)), 0n),
      grounds: Object.values(grounds),
    }),
  );
}

/**
 * Turns the brief packets that come by WebSocket into whole ones. It must be given all, in order, and
 * throws on one that makes no sense.
 * @internal
 */
export class BriefReader {
  readonly #looks: Uint8Array[] = [];

  expand(bytes: Uint8Array): wire.Packet {
    const bits = new BitReader(bytes);
    const packet = create(wire.PacketSchema, {
      scene: bits.number(order.scene),
      number: bits.number(order.counter),
      answered: bits.number(order.counter),
      more: bits.flag(),
      wantsAck: bits.flag(),
    });
    if (bits.flag()) {
      const [x, y] = [bits.signed(order.coordinate), bits.signed(order.coordinate)];
      const eye = { x, y, z: bits.signed(order.level) };
      this.#readEntries(bits, eye, packet);
      packet.chunks = readTerrain(bits, eye);
    }
    return mergeFromBinary(wire.PacketSchema, packet, bits.rest);
  }

  #readEntries(bits: BitReader, eye: Cell, packet: wire.Packet): void {
    for (let kind = bits.bits(2); kind !== Entry.end; kind = bits.bits(2)) {
      const index = bits.number(order.index);
      if (kind === Entry.removed) {
        packet.removed.push(index);
        continue;
      }
      const value = cellAt(eye, bits.signed(order.offset), bits.signed(order.offset));
      const ghost = kind === Entry.shown ? this.#readWhole(bits) : create(wire.GhostSchema);
      packet.ghosts.push({ ...ghost, index, place: { case: "cell", value } });
    }
  }

  #readWhole(bits: BitReader): wire.Ghost {
    const serial = bits.number(order.serial);
    const number = bits.bits(lookBits);
    if (bits.flag()) this.#looks[number] = this.#readDefinition(bits);
    const look = this.#looks[number];
    if (!look) throw new RangeError("a look was never defined");
    const ending = Array.from(
      { length: serialBytes },
      (_, i) => Math.floor(serial / 256 ** (serialBytes - 1 - i)) % 256,
    );
    const id = Uint8Array.from([...look.subarray(0, idBytesInLook), ...ending]);
    return { ...fromBinary(wire.GhostSchema, look.subarray(idBytesInLook)), id };
  }

  #readDefinition(bits: BitReader): Uint8Array {
    const base = this.#looks[bits.bits(lookBits)] ?? new Uint8Array();
    const [head, tail] = [bits.number(order.size), bits.number(order.size)];
    const middle = Array.from({ length: bits.number(order.size) }, () => bits.bits(8));
    return Uint8Array.from([
      ...base.subarray(0, head),
      ...middle,
      ...base.subarray(base.length - tail),
    ]);
  }
}

/** Gives speech its `words`, if only their length was sent. @internal */
export function spellOutWords({ text, speech }: wire.Text): void {
  if (!speech?.wordBytes) return;
  speech.words = new TextDecoder("utf-8", { ignoreBOM: true }).decode(
    new TextEncoder().encode(text).subarray(-speech.wordBytes),
  );
}
