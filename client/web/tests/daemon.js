// A real realmd with the starter world or a test's own, on loopback.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Way } from "./way.js";

export const programs =
  process.env.REALMKEEP_BIN ?? fileURLToPath(new URL("../../../build/bin", import.meta.url));

/** How long any wait may take. Less of it shows a failure sooner. */
export const patienceMs = Number(process.env.PATIENCE_MS ?? 60_000);

/** With this, every daemon is reached by TLS, and with so much delay each way. */
const tlsDelayMs = Number(process.env.TLS_DELAY_MS ?? 0);

/** Waits for `probe` to return something true, and returns that. */
export async function until(probe) {
  for (const end = Date.now() + patienceMs; Date.now() < end; await sleep(20)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Never true: ${probe}`);
}

export class Daemon {
  world = mkdtempSync(join(tmpdir(), "realmkeep-web-"));
  url;
  #process;
  #scheme = "http";
  #way;

  /** `original` is the URL of a world to copy. */
  constructor(original) {
    if (original) cpSync(original, this.world, { recursive: true });
    else execFileSync(join(programs, "realmctl"), ["init", this.world]);
    this.edit("realm.toml", /^telnet = .*$/m, "");
    this.edit("realm.toml", /^http = .*$/m, 'http = "127.0.0.1:0"');
    if (tlsDelayMs > 0) this.secure();
  }

  edit(file, pattern, replacement) {
    const path = join(this.world, file);
    writeFileSync(path, readFileSync(path, "utf8").replace(pattern, replacement));
  }

  /** Leaves out whoever could stand in the way, or bite. */
  calm() {
    for (const dungeon of ["town", "caves/upper"]) {
      this.edit(`dungeons/${dungeon}.toml`, /^("[vrbgao]" = \["\w+"), .*\]$/gm, "$1]");
    }
    return this;
  }

  /** Serves the page by TLS, with a certificate that it has signed itself. */
  secure() {
    if (this.#scheme === "https") return this;
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test";
    const words = `${request} -keyout key.pem -out chain.pem`.split(" ");
    execFileSync("openssl", words, { cwd: this.world, stdio: "ignore" });
    this.edit(
      "realm.toml",
      /^http = .*$/m,
      '$&\ncertificate = "chain.pem"\nprivate_key = "key.pem"',
    );
    this.#scheme = "https";
    return this;
  }

  /** After the first time, it listens where it did before. */
  async start(...flags) {
    const child = spawn(join(programs, "realmd"), [this.world, ...flags]);
    this.#process = child;
    let log = "";
    child.stderr.on("data", (text) => (log += text));
    await new Promise((resolve, reject) => {
      child.stdout.once("data", resolve);
      child.once("close", () => reject(new Error(`realmd has ended:\n${log}`)));
    });
    const address = this.ask("status").listen.http;
    const url = `${this.#scheme}://${address}`;
    if (tlsDelayMs > 0) this.#way ??= await new Way(tlsDelayMs).open(url);
    this.url = this.#way?.url ?? url;
    this.edit("realm.toml", "127.0.0.1:0", address);
    return this;
  }

  async stop(signal) {
    if (this.#process?.kill(signal)) await once(this.#process, "exit");
  }

  async remove() {
    await this.stop("SIGKILL");
    this.#way?.close();
    rmSync(this.world, { recursive: true });
  }

  run(...words) {
    return execFileSync(join(programs, "realmctl"), ["-w", this.world, ...words], {
      encoding: "utf8",
    });
  }

  ask(...words) {
    return JSON.parse(this.run(...words, "--json"));
  }

  characterOf(name) {
    return this.ask("accounts").find((account) => account.name === name).character;
  }
}

/** One that is removed when the test is over. */
export function daemonFor(test, original) {
  const daemon = new Daemon(original);
  test.after(() => daemon.remove());
  return daemon;
}
