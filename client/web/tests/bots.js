// Other players, for a test that needs no second browser.

import { connect } from "realmkeep";

/** It signs up, unless told otherwise, and leaves when the test is over. */
export async function botFor(test, daemon, name, options = {}) {
  const bot = await connect({
    url: daemon.url,
    name,
    password: "secret",
    create: true,
    ...options,
  });
  test.after(() => bot.close());
  return bot;
}
