// A slow way to a daemon, which can lose its signal.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** Holds all bytes back for `delayMs` each way, TLS or not. */
export class Way {
  /** In place of the daemon's own. */
  url;
  #server;
  #sockets = new Set();
  #thawed = Promise.resolve();
  #thaw = () => {};

  constructor(delayMs) {
    this.delayMs = delayMs;
  }

  async open(target) {
    const url = new URL(target);
    const { port } = url;
    this.#server = createServer({ noDelay: true }, (near) => {
      const far = connect({ port, host: "127.0.0.1", noDelay: true });
      this.#carry(near, far);
      this.#carry(far, near);
    });
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    url.port = this.#server.address().port;
    this.url = url.origin;
    return this;
  }

  /** No bytes get through, and neither end is told. */
  freeze() {
    this.#thawed = new Promise((resolve) => (this.#thaw = resolve));
  }

  /** What was held back comes now, as TCP would bring it. */
  thaw() {
    this.#thaw();
  }

  close() {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #carry(from, to) {
    let queue = Promise.resolve();
    const later = (work) => {
      const due = sleep(this.delayMs);
      queue = Promise.all([queue, due])
        .then(() => this.#thawed)
        .then(work);
    };
    this.#sockets.add(from);
    from.on("data", (bytes) => later(() => to.write(bytes)));
    from.on("close", () => later(() => to.end()));
    from.on("error", () => {});
  }
}

/** One that is closed when the test is over. */
export async function wayTo(test, daemon, delayMs = 100) {
  const way = await new Way(delayMs).open(daemon.url);
  test.after(() => way.close());
  return way;
}
