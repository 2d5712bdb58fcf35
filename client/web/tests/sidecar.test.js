// realm-sidecar with a real realmd, or with one that the test acts.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { connect, Name } from "realmkeep";
import { daemonFor, until } from "./daemon.js";
import { browserFor, Person } from "./page.js";
import { shoresFor } from "./shores.js";
import { Sidecar } from "./sidecar.js";

const hello = { type: "hello", protocol: 1, started_ms: 1 };
const markup = '<img src=x onerror="document.title=1"><b>Bold</b>';

async function play(t, daemon, name) {
  const realm = await connect({ url: daemon.url, name, password: "secret", create: true });
  t.after(() => realm.close());
  return realm;
}

test("the page shows a live realm, keeps text as text, and outlasts either side's death", async (t) => {
  const daemon = daemonFor(t).calm();
  const sidecar = await Sidecar.beside(t, daemon);
  const operator = await Person.open(await browserFor(t), `http://${sidecar.http}`, {
    viewport: { width: 1200, height: 900 },
  });
  await operator.sees("#state", "Waiting for a realm");
  await daemon.start();
  await operator.sees("h1", "Lantern Hollow");
  await operator.sees("#dungeons tr", /caves\/deep.*running/);

  const [ann, bob] = [await play(t, daemon, "ann"), await play(t, daemon, "bob")];
  await operator.sees("#online tr", /bob.*town/);
  daemon.run("set", bob.character.id, `Name.text=${markup}`);
  // The coins join Bob's own, and so end with the gift.
  for (const gift of ["bread", "coin"]) {
    const item = ann.items.inventory.find((it) => it.get(Name).text.includes(gift));
    await ann.command("give", item, await until(() => ann.objects.get(bob.character.id)));
  }
  await bob.command("gift accept");
  daemon.run("move", bob.character.id, "town:25,4");
  await bob.command("buy 3 arrows");
  daemon.run("move", ann.character.id, "caves/upper:2,2");
  daemon.run("set", daemon.run("spawn", "rat", "town:1,1").trim(), "Health.points=0");
  for (const news of [
    `ann gave 1 loaf of bread to ${markup}`,
    `ann gave 10 coins to ${markup}`,
    `${markup} bought 3 arrows for 3 coins`,
    "ann left for caves/upper",
    "rat died",
  ])
    await operator.sees("#events li", news);
  await operator.sees("#boards td", markup);
  assert(await operator.page.locator("#failing").isHidden());
  writeFileSync(
    join(daemon.world, "scripts/dud.lua"),
    `local Dud = realm.property("Dud") function Dud:on_added() error([[${markup}]]) end`,
  );
  daemon.run("reload");
  for (const rat of daemon.ask("spawn", "rat", "town:1,1", "--count", "2").ids)
    daemon.run("set", rat, "Dud={}");
  await operator.sees("#failures tr", /scripts\/dud.lua:1\s*2.*town.*<b>Bold/);
  assert.equal(await operator.page.locator("main img, td b").count(), 0);
  await until(async () =>
    (await operator.page.getAttribute("#chart polyline", "points")).includes(" "),
  );
  await operator.shoots("status");
  assert.deepEqual(operator.errors, []);

  await daemon.stop("SIGKILL");
  await operator.sees("#state", "Not connected");
  await daemon.start();
  await operator.sees("#state", "Healthy");
  await operator.sees("#events li", "events may be missing here");
  await sidecar.kill();
  await operator.sees("#state", "does not answer");
  // One connection fills a sidecar that has nothing.
  await sidecar.start(join(daemon.world, "new.db"));
  await until(async () => (await sidecar.ask("status")).boards.length === 4);
  await operator.sees("#state", "Healthy");
  // The daemon's own count may include a connection to the first sidecar as that died.
  assert.ok(daemon.ask("status").bridge.connects >= 2);
  await sidecar.kill("SIGTERM");
  assert.equal((await sidecar.ended).log.match(/has connected/g).length, 1);
});

test("the page lists a cluster's nodes, and says where each dungeon runs", async (t) => {
  const sidecar = await Sidecar.beside(t, daemonFor(t));
  const board = (name, data) => ({ type: "snapshot", board: name, time_ms: 1, data });
  const counts = { uptime_ms: 1, objects: 9, transfers: 0, players: 7, problems: [], sweeps: [] };
  const nodes = [
    { name: markup, state: "up", dungeons: 2, players: 7, load: 0.25 },
    { name: "west", state: "fenced", dungeons: 0, players: 0, load: 0 },
  ];
  const town = { name: "town", state: "running", node: "east", objects: 9, load: 0.25 };
  sidecar.act(
    t,
    hello,
    board("realm", { name: "Isles", version: "1", ...counts, nodes }),
    board("dungeons", [town, { ...town, name: "moor", node: null }]),
    board("online", []),
  );
  const operator = await Person.open(await browserFor(t), `http://${sidecar.http}`);
  await operator.sees("#nodes tr", /<img.*up.*2.*7.*25.00%/);
  await operator.sees("#nodes .bad", "fenced");
  await operator.sees("#dungeons tr", /town.*running.*east/);
  await operator.sees("#dungeons tr", /moor.*running.*none/);
  await operator.shoots("status-cluster");
  assert.deepEqual(operator.errors, []);
});

test("the page shows each link's state and why, and a world's own board of that name", async (t) => {
  let sidecar;
  const { hollow, isles } = await shoresFor(t, async (daemon) => {
    sidecar = await Sidecar.beside(t, daemon);
  });
  const operator = await Person.open(await browserFor(t), `http://${sidecar.http}`);
  await operator.sees("#links p", "isles is open");
  await isles.stop("SIGKILL");
  await operator.sees("#links p", /isles is down: ./);
  const [link] = hollow.ask("links");
  await hollow.stop("SIGKILL");

  const board = (name, data) => ({ type: "snapshot", board: name, time_ms: 1, data });
  const links = (data) => `${JSON.stringify(board("links", data))}\n`;
  const socket = sidecar.act(t, hello);
  const troubled = { ...link, state: "waiting", reason: markup, last_trouble: `No ${markup}` };
  socket.write(links([{ ...link, name: "moor", state: "open", reason: null, sent: 7 }, troubled]));
  await operator.sees("#links article", /moor is open.*Sent.*07000/);
  await operator.sees("#links p", `isles is waiting: ${markup}`);
  await operator.sees("#links p", `Last trouble: No ${markup}`);
  assert.equal(await operator.page.locator("main img").count(), 0);
  await operator.shoots("status-links");

  socket.write(links([{ name: "golf", state: "wet", holes: 18 }]));
  await operator.sees("#boards tr", /golf.*wet.*18/);
  await operator.seesNo("#linked");
  assert.deepEqual(operator.errors, []);
});

test("commands need the secret, and one that fails changes nothing", async (t) => {
  const daemon = daemonFor(t).calm();
  const sidecar = await Sidecar.beside(t, daemon);
  assert.match(sidecar.send("announce", {}), /no realm is connected/);
  await daemon.start();
  await until(async () => (await sidecar.ask("status")).connected);
  const ann = await play(t, daemon, "ann");
  const told = [];
  ann.told.on(({ text }) => told.push(text));

  assert.match(sidecar.send("announce", { text: "No" }, "guess"), /secret is wrong/);
  assert.equal(sidecar.send("announce", { text: "Back soon" }), '{"players":1}');
  await until(() => told.length > 0);
  assert.deepEqual(told, ["Announcement: Back soon"]);
  assert.match(sidecar.send("gif", {}), /did you mean "gift"/);
  assert.match(
    sidecar.send("gift", { prototype: "unicorn" }),
    /status.lua:\d+: there is no prototype/,
  );
  const { id } = JSON.parse(sidecar.send("gift", { prototype: "potion" }));
  assert.ok(daemon.run("dump", "town").includes(id));
  sidecar.send("kick", { account: "ann" });
  await until(() => ann.status === "closed");

  daemon.run("stop", "town");
  assert.match(sidecar.send("gift", {}), /town is not running/);
  await until(async () => (await sidecar.ask("snapshots/richest%20in%20town")).error);
});

test("send prints a result with nothing in it that a terminal would obey", async (t) => {
  const daemon = daemonFor(t).calm();
  const echo = 'realm.bridge_command("echo", "town", function(args) return args end)';
  daemon.edit("scripts/status.lua", /$/, echo);
  const sidecar = await Sidecar.beside(t, daemon);
  await daemon.start();
  await until(async () => (await sidecar.ask("status")).connected);

  const args = { texts: ["\u001b[2J", "\u009b2J", "é"] };
  assert.equal(sidecar.send("echo", args), String.raw`{"texts":["\u001b[2J","\u009b2J","é"]}`);
});

test("events are paged and bounded, losses are marked, and a newer realm wins", async (t) => {
  const daemon = daemonFor(t);
  const sidecar = await Sidecar.beside(t, daemon, "--keep-events", "25");
  const tick = (number) => ({ type: "event", kind: number % 2 ? "odd" : "even", number });
  const act = (...lines) => sidecar.act(t, ...lines);
  const numbers = async (query) =>
    (await sidecar.ask(`events?${query}`)).events.map((it) => it.number);

  const rows = { type: "snapshot", board: "rows", data: [{ n: 1 }, { n: 3 }, { n: 2 }] };
  const old = act(hello, "junk", rows, ...Array.from({ length: 30 }, (_, i) => tick(i + 1)));
  await until(async () => (await numbers("after=0&limit=1"))[0] === 6);
  const { next } = await sidecar.ask("events?limit=2");
  assert.deepEqual(await numbers(`limit=2&before=${next}`), [28, 27]);
  assert.deepEqual(await numbers("kind=odd&after=26"), [27, 29]);
  assert.equal((await sidecar.ask("events?after=26")).next, null);
  assert.deepEqual((await sidecar.ask("snapshots/rows?most=n&offset=1&limit=1")).data, [{ n: 2 }]);
  assert.match((await sidecar.ask("events?limit=0")).error, /limit must be/);

  act(hello);
  await once(old, "close");
  assert.ok((await sidecar.ask("status")).connected);
  await sidecar.kill("SIGTERM");
  await sidecar.start(join(daemon.world, "sidecar.db"));
  act(hello, tick(35));
  await until(async () => (await numbers("limit=1"))[0] === 35);
  assert.deepEqual(
    (await sidecar.ask("events?kind=gap")).events.map(({ data }) => data),
    [{ dropped: 4 }],
  );
});

test("a loss is marked with no later event to show it, and a clean restart is no loss", async (t) => {
  const daemon = daemonFor(t).calm();
  const sidecar = await Sidecar.beside(t, daemon);
  const history = async () =>
    (await sidecar.ask("events?after=0")).events.map(({ kind, data }) =>
      kind === "gap" ? data : kind,
    );
  const hears = async (...expected) => {
    await until(async () => (await sidecar.ask("status")).connected);
    await until(async () => (await history()).length >= expected.length);
    assert.deepEqual(await history(), expected);
  };
  const killRat = () =>
    daemon.run("set", daemon.run("spawn", "rat", "town:1,1").trim(), "Health.points=0");

  await daemon.start();
  await hears();
  killRat();
  await daemon.stop("SIGTERM");
  await daemon.start();
  killRat();
  await hears("death", "shutdown", "death");

  await sidecar.kill();
  await sidecar.start(join(daemon.world, "new.db"));
  await hears({ dropped: 1 });

  await sidecar.kill("SIGTERM");
  killRat();
  await daemon.stop("SIGTERM");
  await daemon.start();
  await sidecar.start(join(daemon.world, "new.db"));
  await hears({ dropped: 1 }, { dropped: null });
});

test("a full disk leaves a gap in the events, and no snapshot behind the times", async (t) => {
  const daemon = daemonFor(t);
  const sidecar = await Sidecar.beside(t, daemon);
  const tick = (number) => ({ type: "event", kind: "tick", number });
  const sky = (data) => ({ type: "snapshot", board: "sky", data });
  const latest = async () => (await sidecar.ask("events?limit=1")).events[0]?.number;
  const restart = async () => {
    await sidecar.kill("SIGTERM");
    await sidecar.start(join(daemon.world, "sidecar.db"));
  };
  sidecar.act(t, hello, sky("day"), tick(1));
  await until(async () => (await latest()) === 1);
  await restart();

  sidecar.limitFiles(0);
  sidecar.act(t, hello, sky("night"), tick(2), tick(3));
  await until(async () => (await sidecar.ask("status")).storage_error);
  assert.equal((await sidecar.ask("snapshots/sky")).data, "night");

  sidecar.limitFiles("unlimited");
  sidecar.act(t, hello, tick(4));
  await until(async () => (await sidecar.ask("status")).storage_error === null);
  await restart();
  assert.equal((await sidecar.ask("snapshots/sky")).data, "night");
  assert.deepEqual(
    (await sidecar.ask("events?after=0")).events.map((it) => it.number ?? it.data),
    [1, { dropped: 2 }, 4],
  );
});

test("a page from elsewhere can neither read the site nor pose as the realm", async (t) => {
  const sidecar = await Sidecar.beside(t, daemonFor(t), "--http-name", "Status.example");
  const statusFor = async (host) => {
    const [reply] = await once(
      get(`http://${sidecar.http}/api/events`, { headers: { host } }),
      "response",
    );
    return reply.resume().statusCode;
  };
  for (const host of ["localhost:9", "[::1]:9", "192.0.2.1", "status.example:443"])
    assert.equal(await statusFor(host), 200, host);
  for (const host of ["other.example", "localhost.other.example", "127.0.0.1.other.example"])
    assert.equal(await statusFor(host), 403, host);

  const body = '{"type":"hello","protocol":1}\n{"type":"event","kind":"forged"}\n';
  await assert.rejects(fetch(`http://${sidecar.bridge}/`, { method: "POST", body }));
  assert.deepEqual((await sidecar.ask("events")).events, []);
});

test("damage that is met after the start ends the sidecar, which says what to do", async (t) => {
  const daemon = daemonFor(t);
  const sidecar = await Sidecar.beside(t, daemon);
  const database = join(daemon.world, "sidecar.db");
  const events = (first, count) =>
    Array.from({ length: count }, (_, i) => ({
      type: "event",
      number: first + i,
      data: `<${first + i}>`.padEnd(500),
    }));
  sidecar.act(t, hello, ...events(1, 400));
  await until(async () => (await sidecar.ask("events?limit=1")).events[0]?.number === 400);
  await sidecar.kill("SIGTERM");
  const bytes = readFileSync(database);
  const page = bytes.indexOf("<200>") & ~4095;
  writeFileSync(database, bytes.fill(0xff, page, page + 4096));

  const byPruning = () => sidecar.act(t, hello, ...events(401, 300));
  const byReading = () => sidecar.ask("events?limit=1000").catch(() => {});
  for (const meet of [byReading, byPruning]) {
    await sidecar.start(database, "--keep-events", "400");
    meet();
    const { code, log } = await sidecar.ended;
    assert.equal(code, 1);
    assert.match(log, /sidecar\.db: .*malformed; move it aside/);
  }
});
