// Three real nodes with the starter world, on a PostgreSQL of their own and behind HAProxy.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Daemon, until } from "./daemon.js";

const tools = fileURLToPath(new URL("../../../tools/cluster", import.meta.url));

/** Calls a function of postgres.sh, and returns what it prints. */
function postgres(...words) {
  const command = ["-c", 'source "$0" && "$@"', join(tools, "postgres.sh"), ...words];
  return execFileSync("bash", command, { encoding: "utf8" }).trim();
}

export class Cluster {
  /** Those that run, by name. */
  nodes = new Map();
  /** The load balancer's. */
  url;
  #database = postgres("postgres_folder");
  #all = [];
  #balancer;

  async start() {
    postgres("postgres_start", this.#database, "fsync = off");
    const address = postgres("postgres_address", this.#database);
    const addresses = {};
    for (const name of ["a", "b", "c"]) {
      const node = new Daemon().calm();
      this.#all.push(node);
      const more = 'telnet = "127.0.0.1:0"\nmetrics = "127.0.0.1:0"\nproxies = ["127.0.0.1"]';
      node.edit("realm.toml", /^http = .*$/m, `$&\n${more}`);
      node.edit("realm.toml", /$/, `\n[cluster]\npostgres = "${address}"\nrebalance = false\n`);
      this.nodes.set(name, await node.start("--node", name));
      const { listen } = node.ask("status");
      for (const kind of ["http", "telnet", "metrics"])
        addresses[`${name}_${kind}`.toUpperCase()] = listen[kind];
    }
    await this.#balance(addresses);
    return this;
  }

  /** HAProxy cannot bind port 0, so it inherits a socket that has. */
  async #balance(addresses) {
    const front = createServer().listen(0, "127.0.0.1");
    await once(front, "listening");
    this.url = `http://127.0.0.1:${front.address().port}`;
    const telnet = `unix@${join(this.#all[0].world, "telnet.sock")}`;
    this.#balancer = spawn("haproxy", ["-db", "-f", join(tools, "haproxy.cfg")], {
      env: {
        PATH: `${process.env.PATH}:/usr/sbin`,
        REALM_HTTP: "fd@3",
        REALM_TELNET: telnet,
        ...addresses,
      },
      stdio: ["ignore", "ignore", "inherit", front._handle.fd],
    });
    front.close();
    await once(this.#balancer, "spawn");
  }

  /** Any node that runs. */
  get any() {
    return this.nodes.values().next().value;
  }

  /** The name of the node that the only player is connected to. */
  gateway() {
    return until(() => {
      const nodes = this.any.ask("nodes").filter((it) => this.nodes.has(it.name) && it.players > 0);
      return nodes.length === 1 && nodes[0].name;
    });
  }

  async stop(name, signal) {
    const node = this.nodes.get(name);
    this.nodes.delete(name);
    await node.stop(signal);
  }

  async remove() {
    this.#balancer?.kill("SIGKILL");
    for (const node of this.#all) await node.remove();
    postgres("postgres_remove", this.#database);
  }
}

/** One that is removed when the test is over. */
export function clusterFor(test) {
  const cluster = new Cluster();
  test.after(() => cluster.remove());
  return cluster;
}
