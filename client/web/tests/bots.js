// Other players, for a test that needs no second browser.

import { connect } from "realmkeep";
import WebSocket from "ws";

/** It signs up, unless told otherwise, and leaves when the test is over. */
export async function botFor(test, daemon, name, options = {}) {
  const bot = await connect({
    url: daemon.url,
    name,
    password: "secret",
    create: true,
    // Over TLS, the certificate is one that the test has signed itself.
    socket: (url) => new WebSocket(url, { rejectUnauthorized: false }),
    ...options,
  });
  test.after(() => bot.close());
  return bot;
}
