// The workload of `realm-load players` on Colyseus; bots.mjs starts it. It does less than realmd: no
// saving, field of view, passwords or answers to single commands, and stairs stay within their map.
import { Room, Server, matchMaker } from "@colyseus/core";
import { StateView, schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const SIDE = 96, SIGHT = 10, EARSHOT = 8, CHUNKS = SIDE >> 3;
const STEPS = { n: [0, -1], e: [1, 0], s: [0, 1], w: [-1, 0] };
const Thing = schema({ glyph: "string", name: "string", x: "uint8", y: "uint8", hp: "uint8", coins: "uint8" });
const State = schema({ things: { map: Thing, view: true } });
const below = (bound) => Math.floor(Math.random() * bound);
const isNear = (a, b, cells) => Math.abs(a.x - b.x) <= cells && Math.abs(a.y - b.y) <= cells;
let handled = 0, seed = 1n;

// With SplitMix64, so that the maps are those of town.cc.
function drawCell(x, y) {
  if (Math.min(x, y) === 0 || Math.max(x, y) === SIDE - 1) return "#";
  let bits = (seed = BigInt.asUintN(64, seed + 0x9e3779b97f4a7c15n));
  bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  const luck = (bits ^ (bits >> 31n)) % 1000n;
  return luck < 50 ? "#" : luck < 60 ? "$" : luck < 63 ? "r" : luck < 65 ? ">" : ".";
}

class Dungeon extends Room {
  state = new State();
  patchRate = 100;
  autoDispose = false;
  // The rules work on plain bodies, found through 8 x 8 chunks; each has a Thing for the clients.
  chunks = Array.from({ length: CHUNKS * CHUNKS }, () => new Set());
  bodies = new Map();
  lastId = 0;
  map = Array.from({ length: SIDE * SIDE }, (_, cell) => drawCell(cell % SIDE, Math.floor(cell / SIDE))).join("");
  obstacles = Uint8Array.from(this.map, (glyph) => glyph === "#");

  onCreate() {
    [...this.map].forEach((glyph, cell) => {
      if (!"$r>".includes(glyph)) return;
      const body = this.spawn(glyph, cell % SIDE, Math.floor(cell / SIDE));
      const wander = () => this.step(body, STEPS["nesw"[below(4)]]);
      if (glyph === "r") this.clock.setTimeout(() => this.clock.setInterval(wander, 1000), below(1000));
    });
    const command = (verb, run) => this.onMessage(verb, (client, argument) => {
      ++handled;
      if (!run(client.userData, argument)) client.send("text", "You cannot do that.");
    });
    for (const [verb, step] of Object.entries(STEPS)) command(verb, (me) => this.step(me, step));
    command("take", (me, id) => {
      const coin = this.bodies.get(id);
      if (coin?.glyph !== "$" || !isNear(me, coin, 1)) return false;
      this.despawn(coin);
      return ++me.thing.coins;
    });
    command("drop", (me) => me.thing.coins > 0 && me.thing.coins-- && this.spawn("$", me.x, me.y));
    command("say", (me, words) => {
      for (const other of this.around(me, EARSHOT)) other.client?.send("text", `${me.thing.name} says: ${words}`);
      return true;
    });
  }

  onJoin(client, { name }) {
    let x, y;
    do [x, y] = [below(SIDE), below(SIDE)]; while (this.obstacles[y * SIDE + x]);
    client.userData = Object.assign(this.spawn("@", x, y, { name, hp: 10, coins: 2 }), { client, seen: new Set() });
    client.view = new StateView();
    client.send("welcome", { id: client.userData.id, map: this.map });
  }

  onLeave(client) { this.despawn(client.userData); }

  onBeforePatch() {
    for (const { userData: me, view } of this.clients) {
      if (!me) continue;
      for (const body of me.seen) {
        if (body.gone) me.seen.delete(body);
        else if (!isNear(me, body, SIGHT) && me.seen.delete(body)) view.remove(body.thing);
      }
      for (const body of this.around(me, SIGHT)) if (!me.seen.has(body) && me.seen.add(body)) view.add(body.thing);
    }
  }

  around(me, cells) {
    const found = [], chunkOf = (cell) => Math.min(Math.max(cell, 0), SIDE - 1) >> 3;
    for (let y = chunkOf(me.y - cells); y <= chunkOf(me.y + cells); ++y)
      for (let x = chunkOf(me.x - cells); x <= chunkOf(me.x + cells); ++x)
        for (const body of this.chunks[y * CHUNKS + x]) if (isNear(me, body, cells)) found.push(body);
    return found;
  }

  index(body, how) {
    this.chunks[(body.y >> 3) * CHUNKS + (body.x >> 3)][how](body);
    if (body.glyph === "@") this.obstacles[body.y * SIDE + body.x] += how === "add" ? 1 : -1;
  }

  spawn(glyph, x, y, fields) {
    const thing = new Thing({ glyph, x, y, ...fields });
    const body = { id: String(++this.lastId), glyph, x, y, thing, gone: false, client: null, seen: null };
    this.bodies.set(body.id, body);
    this.state.things.set(body.id, thing);
    this.index(body, "add");
    return body;
  }

  despawn(body) {
    body.gone = true;
    this.bodies.delete(body.id);
    this.state.things.delete(body.id);
    this.index(body, "delete");
  }

  step(body, [dx, dy]) {
    let x = body.x + dx, y = body.y + dy;
    if (this.obstacles[y * SIDE + x]) return false;
    if (body.client && this.map[y * SIDE + x] === ">" && !this.obstacles[x * SIDE + y]) [x, y] = [y, x];
    this.index(body, "delete");
    body.thing.x = body.x = x;
    body.thing.y = body.y = y;
    this.index(body, "add");
    return true;
  }
}

const transport = new WebSocketTransport({ pingInterval: 30_000 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("dungeon", Dungeon);
await server.listen(0, "127.0.0.1");
const rooms = [];
while (rooms.length < 8) rooms.push((await matchMaker.createRoom("dungeon", {})).roomId);
process.on("message", () => process.send(handled)).on("disconnect", () => process.exit());
process.send({ port: transport.server.address().port, rooms });
