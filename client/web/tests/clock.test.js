import assert from "node:assert/strict";
import { test } from "node:test";
import { Puppet } from "./puppet.js";

const hour = 1000n;
const calendar = { dayMs: 24_000, daysPerMoon: 8, daysPerSeason: 16 };

test("the date has a day, a night, a moon and a season", async () => {
  const server = await Puppet.start();
  server.say("clock", { elapsedMs: (84n * 24n + 19n) * hour, ...calendar });
  const date = { day: 85n, year: 2n, minute: 0, moon: "full", season: "summer" };
  assert.deepEqual(server.realm.clock.date, { ...date, hour: 19, night: false, daylight: 1 });
  server.pass(1000);
  assert.deepEqual(server.realm.clock.date, { ...date, hour: 20, night: true, daylight: 0.5 });
});

for (const [error, slowest, fastest] of [
  [3000n, 100n, 160n],
  [-4000n, 50n, 100n],
  [-500_000n, -9900n, 100n],
]) {
  test(`the clock makes up ${error} ms without a jump`, async () => {
    const server = await Puppet.start();
    const { clock } = server.realm;
    const start = 2n ** 60n + 1n;
    server.say("clock", { elapsedMs: start, ...calendar });
    server.say("clock", { elapsedMs: start + error, ...calendar });
    let last = start;
    assert.equal(clock.elapsedMs, start);
    for (let step = 0; step < 100; ++step) {
      server.pass(100);
      const gain = clock.elapsedMs - last;
      assert.ok(gain >= slowest - 1n && gain <= fastest + 1n, `${gain} ms in 100`);
      last += gain;
    }
    assert.equal(clock.elapsedMs, start + error + 10_000n);
  });
}
