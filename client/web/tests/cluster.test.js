// The game page, behind a load balancer, while dungeons move and nodes go.

import assert from "node:assert/strict";
import { test } from "node:test";
import { clusterFor } from "./cluster.js";
import { until } from "./daemon.js";
import { browserFor, Person } from "./page.js";

test("a player plays on through a migration, and through the loss of two nodes", async (t) => {
  const cluster = await clusterFor(t).start();
  const ann = await Person.open(browserFor(t), cluster.url);
  let [sockets, welcomes] = [0, 0];
  ann.page.on("websocket", (socket) => {
    ++sockets;
    socket.once("framereceived", () => ++welcomes);
  });
  await ann.enter("Sign up", "ann");
  await ann.standsAt("town 22,10");
  const id = cluster.any.characterOf("ann");
  const stepsWestTo = async (place) => {
    await ann.taps("a");
    await ann.standsAt(`town ${place}`);
    assert.equal(cluster.any.ask("locate", id).at.join(), `${place},0`);
  };

  let gateway = await cluster.gateway();
  for (const name of cluster.nodes.keys()) {
    if (name !== gateway) cluster.any.run("migrate", "town", name);
  }
  await stepsWestTo("21,10");
  assert.equal(sockets, 1);

  // Each time, the node has the player's connection and the town too.
  for (const [signal, place] of [
    ["SIGKILL", "20,10"],
    ["SIGTERM", "19,10"],
  ]) {
    gateway = await cluster.gateway();
    cluster.any.run("migrate", "town", gateway);
    cluster.any.run("save");
    const before = welcomes;
    await cluster.stop(gateway, signal);
    await until(() => welcomes > before);
    await ann.seesNo(".banner");
    await stepsWestTo(place);
    assert.equal(cluster.any.characterOf("ann"), id);
  }
  assert.deepEqual(ann.errors, []);
});
