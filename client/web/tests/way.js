// A slow way to a daemon, which can lose its signal.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { until } from "./daemon.js";

/**
 * Holds all bytes back for `delayMs` each way, TLS or not. While it is frozen none get through,
 * and neither end is told; they all come afterwards, as TCP would bring them.
 */
export async function wayTo(test, daemon, delayMs = 100) {
  const way = { isFrozen: false };
  const url = new URL(daemon.url);
  const { port } = url;
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(port, "127.0.0.1");
    sockets.push(near, far);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      let queue = Promise.resolve();
      const later = (work) => {
        const due = Date.now() + delayMs;
        queue = queue.then(() => until(() => !way.isFrozen && Date.now() >= due)).then(work);
      };
      from.on("data", (bytes) => later(() => to.write(bytes)));
      from.on("close", () => later(() => to.end()));
      from.on("error", () => {});
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => {
    way.isFrozen = false;
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  url.port = server.address().port;
  return Object.assign(way, { url: url.origin });
}
