// A daemon as it is just after a restart, when it tells those who wait for it to come back.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { create, toBinary } from "@bufbuild/protobuf";
import { WebSocketServer } from "ws";
import { ServerMessageSchema } from "../dist/protocol.js";

/** Stands before a daemon without TLS, and turns each login away for as long as it `isBusy`. */
export async function busyFrontOf(test, daemon, reason) {
  const front = { isBusy: true, refusals: 0 };
  const { hostname: host, port } = new URL(daemon.url);
  const kind = { case: "goodbye", value: { reason, comeBack: true } };
  const goodbye = toBinary(ServerMessageSchema, create(ServerMessageSchema, { kind }));
  const sockets = new WebSocketServer({ noServer: true });

  const server = createServer(({ url: path }, reply) => {
    const passOn = (answer) => answer.pipe(reply.writeHead(answer.statusCode, answer.headers));
    request({ host, port, path }, passOn)
      .on("error", () => reply.destroy())
      .end();
  });
  server.on("upgrade", (asked, near, head) => {
    near.on("error", () => {});
    test.after(() => near.destroy());
    if (front.isBusy) {
      return sockets.handleUpgrade(asked, near, head, (socket) =>
        socket.once("message", () => socket.send(goodbye, () => ++front.refusals)),
      );
    }
    const far = connect(port, host).on("error", () => {});
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${asked.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return Object.assign(front, { url: `http://127.0.0.1:${server.address().port}` });
}
