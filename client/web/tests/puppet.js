// A server that says what a test tells it to, on a clock that the test moves.

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { connect } from "realmkeep";
import { ClientMessageSchema, ServerMessageSchema } from "../dist/protocol.js";

const types = {
  Name: ["text"],
  Opaque: [],
  Obstacle: [],
  Portable: [],
  Container: ["capacity"],
  Stack: ["count"],
  Quality: ["percent"],
  Wear: ["points", "max", "broken"],
  Health: ["points", "max"],
  Equippable: ["bonuses"],
  Equipment: ["slots", "worn"],
  Attributes: ["base", "computed"],
  Party: ["leader", "members", "absent"],
  Purse: ["gold"],
};
const typeNames = Object.keys(types);

export const idOf = (number) => `00000000-0000-0000-0000-${String(number).padStart(12, "0")}`;
export const bytesOf = (number) => Buffer.from(idOf(number).replaceAll("-", ""), "hex");

function encodeValue(value) {
  const as = (name, it) => ({ kind: { case: name, value: it } });
  if (typeof value === "string") return as("text", Buffer.from(value));
  if (typeof value === "boolean") return as("truth", value);
  if (typeof value !== "object") return as("integer", BigInt(value));
  if (Array.isArray(value)) return as("table", { items: value.map(encodeValue) });
  const [keys, values] = [Object.keys(value), Object.values(value)];
  return as("table", { keys: keys.map(encodeValue), values: values.map(encodeValue) });
}

function encodeProperties(properties) {
  return Object.entries(properties).map(([name, fields]) => ({
    type: typeNames.indexOf(name),
    fields: Object.keys(fields).map((field) => types[name].indexOf(field)),
    values: Object.values(fields).map(encodeValue),
  }));
}

/** A place is [x, y], or the holder's index. */
export function update(index, place, properties = {}) {
  const ghost = { index, properties: encodeProperties(properties) };
  if (typeof place === "number") ghost.place = { case: "inside", value: place };
  else if (place) ghost.place = { case: "cell", value: { x: place[0], y: place[1] } };
  return ghost;
}

/** The character's id is 1. */
export function whole(index, place, properties, id = index) {
  return { ...update(index, place, properties), id: bytesOf(id) };
}

/** One chunk: "#" is a wall, "." a floor, "_" an empty cell, and a space is not sent. */
export function terrain(x, y, rows) {
  const symbols = [...rows.map((row) => row.padEnd(8)).join("")];
  const tile = (properties) => [{ properties: encodeProperties(properties) }];
  return {
    grounds: [
      { number: 1, tiles: tile({ Name: { text: "floor" } }) },
      { number: 2, tiles: tile({ Obstacle: {}, Opaque: {} }) },
    ],
    chunks: [
      {
        corner: { x, y },
        cells: symbols.reduce((mask, it, i) => (it === " " ? mask : mask | (1n << BigInt(i))), 0n),
        grounds: symbols.filter((it) => it !== " ").map((it) => "_.#".indexOf(it)),
      },
    ],
  };
}

export class Puppet {
  /** What the client has sent, and what its subscribers have thrown. */
  sent = [];
  errors = [];
  dials = 0;
  realm;

  #now = 0;
  #timers = new Set();
  #socket;
  #scene = 0;
  #number = 0;

  static async start(ghosts = [whole(1, [0, 0])], welcome = {}) {
    const puppet = new Puppet();
    const realm = puppet.connect();
    puppet.welcome(welcome);
    puppet.enter("hall", { ghosts });
    puppet.realm = await realm;
    return puppet;
  }

  connect(options = {}) {
    const after = (ms, work) => {
      const timer = { due: this.#now + ms, work };
      this.#timers.add(timer);
      return () => this.#timers.delete(timer);
    };
    const socket = () => {
      ++this.dials;
      const send = (bytes) => this.sent.push(fromBinary(ClientMessageSchema, bytes));
      return (this.#socket = Object.assign(new EventTarget(), { send, close() {} }));
    };
    const onError = (error) => this.errors.push(error.message);
    const time = { now: () => this.#now, after };
    return connect({
      url: "http://127.0.0.1",
      name: "ann",
      password: "secret",
      create: true,
      socket,
      time,
      onError,
      ...options,
    });
  }

  raise(event, data) {
    this.#socket.dispatchEvent(Object.assign(new Event(event), { data }));
  }

  say(name, value) {
    const message = create(ServerMessageSchema, { kind: { case: name, value } });
    this.raise("message", toBinary(ServerMessageSchema, message).slice().buffer);
  }

  welcome({ account = "ann", role = "player", commands = [], token, login } = {}) {
    this.#scene = 0;
    this.raise("open");
    this.say("welcome", { character: bytesOf(1), account, role, token, login });
    const entries = typeNames.map((name, i) => [i, { name, fields: { ...types[name] } }]);
    this.say("schema", { types: Object.fromEntries(entries), commands });
  }

  enter(dungeon, packet) {
    ++this.#scene;
    this.#number = 0;
    this.packet({ setting: { dungeon, sight: 5 }, ...packet });
  }

  packet(packet) {
    this.say("packet", { scene: this.#scene, number: ++this.#number, ...packet });
  }

  pass(ms) {
    this.#now += ms;
    for (const timer of [...this.#timers]) {
      if (timer.due <= this.#now && this.#timers.delete(timer)) timer.work();
    }
  }

  object(number) {
    return this.realm.objects.get(idOf(number));
  }
}

/** A list that gains what `describe` makes of each emission. */
export function record(signal, describe = () => true) {
  const heard = [];
  signal.on((...args) => heard.push(describe(...args)));
  return heard;
}
