// A real realm-sidecar, on loopback.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { programs } from "./daemon.js";

export class Sidecar {
  bridge = "127.0.0.1:0";
  http = "127.0.0.1:0";
  /** A promise of its exit code, and all that it logged. */
  ended;
  #process;

  /** Gives the daemon's world a bridge to it. */
  static async beside(t, daemon, ...options) {
    const sidecar = new Sidecar();
    t.after(() => sidecar.kill());
    await sidecar.start(join(daemon.world, "sidecar.db"), ...options);
    daemon.edit("realm.toml", /$/, `[bridge]\nconnect = "${sidecar.bridge}"\nsecret = "sesame"\n`);
    chmodSync(join(daemon.world, "realm.toml"), 0o600);
    return sidecar;
  }

  /** After the first time, it listens where it did before. */
  async start(database, ...options) {
    const words = ["--bridge", this.bridge, "--http", this.http, "--database", database];
    this.#process = spawn(join(programs, "realm-sidecar"), [...words, ...options], {
      stdio: ["ignore", "pipe", "pipe"],
    });
    let log = "";
    this.#process.stderr.on("data", (text) => (log += text)).pipe(process.stderr);
    this.ended = once(this.#process, "close").then(([code]) => ({ code, log }));
    const [ready] = await once(this.#process.stdout, "data");
    [this.bridge, this.http] = String(ready).match(/127[\d.:]+/g);
  }

  async kill(signal = "SIGKILL") {
    if (this.#process.kill(signal)) await once(this.#process, "exit");
  }

  signal(name) {
    this.#process.kill(name);
  }

  /** With 0, its writes fail as they would on a full disk. */
  limitFiles(bytes) {
    execFileSync("prlimit", [`--pid=${this.#process.pid}`, `--fsize=${bytes}:`]);
  }

  async ask(path) {
    return (await fetch(`http://${this.http}/api/${path}`)).json();
  }

  /** Writes to its bridge port, as a realm would. */
  act(t, ...lines) {
    const socket = connect(this.bridge.split(":")[1], "127.0.0.1")
      .on("error", () => {})
      .resume();
    t.after(() => socket.destroy());
    socket.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
    return socket;
  }

  /** What it prints. */
  send(name, args, secret = "sesame") {
    const words = ["--bridge", this.bridge, "send", name, JSON.stringify(args)];
    const { stdout, stderr } = spawnSync(join(programs, "realm-sidecar"), words, {
      env: { REALM_BRIDGE_SECRET: secret },
      encoding: "utf8",
    });
    return (stdout + stderr).trim();
  }
}
