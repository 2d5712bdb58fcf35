// A client of protocol version 1. It knows only the .proto files of release 0.1, and shares no code
// with today's model, so it notices a change that both ends have made together.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import test from "node:test";
import { fileURLToPath } from "node:url";
import WebSocket from "ws";
import { daemonFor, until } from "./daemon.js";

const release = fileURLToPath(new URL("../../../tests/released/0.1", import.meta.url));

function protoc(action, input) {
  return execFileSync("protoc", [action, "proto/protocol.proto"], { cwd: release, input });
}

/** Speaks in Protobuf's text format, and keeps each message that it hears as one line. */
class VersionOneClient {
  heard = [];
  #socket;

  async open(url) {
    this.#socket = new WebSocket(`${url.replace("http", "ws")}/play`);
    this.#socket.on("message", (bytes) => this.#hear(bytes));
    await once(this.#socket, "open");
    return this;
  }

  say(text) {
    this.#socket.send(protoc("--encode=realmkeep.protocol.ClientMessage", text));
  }

  expect(pattern) {
    return until(() => this.heard.map((line) => pattern.exec(line)).find(Boolean));
  }

  #hear(bytes) {
    const text = protoc("--decode=realmkeep.protocol.ServerMessage", bytes).toString();
    const line = text.replace(/\s+/g, " ");
    this.heard.push(line);
    const [, scene, number] = /^packet { scene: (\d+) number: (\d+)/.exec(line) ?? [];
    if (scene) this.say(`ack { scene: ${scene} latest: ${number} before: 0xffffffff }`);
  }
}

test("a client of protocol version 1 signs up, sees, walks, talks and quits", async (t) => {
  const daemon = daemonFor(t).calm();
  // No world of that release has this, with which a first step adds a property to the character.
  daemon.edit("realm.toml", /^swap_places = true/m, "");
  await daemon.start();
  const ann = await new VersionOneClient().open(daemon.url);
  ann.say('login { version: 1 name: "ann" password: "secret" create: true }');
  await ann.expect(/^welcome { version: 1 .* account: "ann" role: "player" character: /);
  await ann.expect(/^clock {.* day_ms: \d+/);
  await ann.expect(/^schema {.* name: "Graphic"/);
  await ann.expect(/^packet {.* setting { dungeon: "town" sight: \d+ /);
  await ann.expect(/^packet {.* chunks { corner {/);

  const [, me, x] = await ann.expect(
    /ghosts { (index: \d+ |)id: "\\377\\377\\377\\376.*?" cell { x: (\d+)/,
  );
  ann.say('command { number: 1 line: "east" }');
  await ann.expect(new RegExp(`answered: 1 .*ghosts { ${me}cell { x: ${Number(x) + 1} `));
  assert.equal(daemon.ask("inspect", daemon.characterOf("ann")).at[0], Number(x) + 1);

  ann.say('command { number: 2 line: "say hello" }');
  await ann.expect(/^text { text: "You say: hello" speech { speaker: ".*" words: "hello" }/);
  ann.say('command { number: 3 line: "frobnicate" }');
  await ann.expect(/^text { text: ".*frobnicate.*" refused: 3 }/);
  ann.say('command { number: 4 line: "quit" }');
  await ann.expect(/^goodbye { reason: /);
});
