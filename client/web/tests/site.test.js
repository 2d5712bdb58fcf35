// What realmd serves over HTTP, and what it does not.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { daemonFor } from "./daemon.js";

// Unlike fetch, it sends the path as it is written.
async function get(daemon, path, method = "GET") {
  const [reply] = await once(request(daemon.url, { path, method }).end(), "response");
  return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
}

test("the page is served, and may load nothing of other hosts", async (t) => {
  const daemon = await daemonFor(t).start();
  const { status, headers, body } = await get(daemon, "/?from=friend");
  assert.deepEqual([status, headers["content-type"]], [200, "text/html; charset=utf-8"]);
  assert.match(headers["content-security-policy"], /^default-src 'self';/);
  assert.match(body, /game\.js/);
  const script = readFileSync(new URL("../dist/page/game.js", import.meta.url), "utf8");
  assert.equal((await get(daemon, "/game.js")).body, script);
  assert.equal((await get(daemon, "/game.js", "HEAD")).status, 200);
  assert.equal((await get(daemon, "/", "DELETE")).status, 501);
});

test("of the world, only the images of its maps are served, also after a restart", async (t) => {
  const daemon = daemonFor(t);
  writeFileSync(join(daemon.world, "tiles/secret.svg"), "<svg/>");
  writeFileSync(join(daemon.world, "tiles/cave.svg"), "<svg></svg>");
  daemon.edit("dungeons/caves/grotto.tmx", "cave.png", "cave.svg");
  await daemon.start();
  await daemon.stop("SIGTERM");
  await daemon.start();

  const [url, file] = ["/images/tiles%2Fcave.svg", join(daemon.world, "tiles/cave.svg")];
  const { headers, body } = await get(daemon, url);
  assert.deepEqual([headers["content-type"], body], ["image/svg+xml", readFileSync(file, "utf8")]);
  for (const path of [
    "tiles/secret.svg",
    "realm.toml",
    "state/realm.db",
    "tiles/../tiles/cave.svg",
    file,
    "%",
    "",
  ]) {
    for (const spelling of [`/${path}`, `/images/${path}`, `/images/${encodeURIComponent(path)}`]) {
      if (spelling !== "/") assert.equal((await get(daemon, spelling)).status, 404, spelling);
    }
  }

  daemon.edit("dungeons/caves/grotto.tmx", "cave.svg", "secret.svg");
  daemon.run("rebuild", "caves/grotto");
  assert.equal((await get(daemon, url)).status, 404);
  const other = "/images/tiles/secret.svg";
  assert.equal((await get(daemon, other)).body, "<svg/>");
  const large = "x".repeat(3 << 20);
  writeFileSync(join(daemon.world, "tiles/secret.svg"), large);
  assert.ok((await get(daemon, other)).body === large);
  rmSync(join(daemon.world, "tiles/secret.svg"));
  assert.match((await get(daemon, other)).body, /cannot be read/);
});
