// From the messages of proto/ to the model's own types.

import type * as wire from "../generated/proto/protocol_pb.js";
import type * as values from "../generated/proto/value_pb.js";
import type { Cell } from "./cell.js";
import { Fields, type Value } from "./fields.js";
import { Properties } from "./property.js";

const utf8 = new TextDecoder();

function hex(value: number | bigint, digits: number): string {
  return value.toString(16).padStart(digits, "0");
}

function uuid(digits: string): string {
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export function decodeId(bytes: Uint8Array): string {
  return uuid(Array.from(bytes, (byte) => hex(byte, 2)).join(""));
}

export function decodeCell({ x, y, z }: values.Value_Cell): Cell {
  return { x, y, z };
}

function decodeValue(value: values.Value | undefined): Value {
  const kind = value?.kind;
  switch (kind?.case) {
    case "text":
      return utf8.decode(kind.value);
    case "cell":
      return decodeCell(kind.value);
    case "object":
    case "inside": {
      const id = uuid(hex(kind.value.high, 16) + hex(kind.value.low, 16));
      return kind.case === "object" ? { object: id } : { inside: id };
    }
    case "table": {
      const { keys, values, items } = kind.value;
      const entries = new Map(keys.map((key, i) => [decodeValue(key), decodeValue(values[i])]));
      return new Fields(entries, items.map(decodeValue));
    }
    default:
      return kind?.value;
  }
}

export function decodeProperties(sent: wire.Property[], schema: wire.Schema): Properties {
  const byName = new Map<string, Fields>();
  for (const { type, fields, values } of sent) {
    const names = schema.types[type];
    if (!names) continue;
    const entries = new Map(fields.map((n, i) => [names.fields[n], decodeValue(values[i])]));
    byName.set(names.name, new Fields(entries));
  }
  return new Properties(byName);
}
