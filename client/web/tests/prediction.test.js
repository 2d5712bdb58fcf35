// A client that runs ahead of a server, with a bad network between them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { clone, create } from "@bufbuild/protobuf";
import {
  Chain_Phase,
  forever,
  isLive,
  Machine,
  Operation_Code as Code,
  Operation_Test as Test,
  Prediction,
  StateSchema,
} from "../dist/interaction.js";
import { find } from "./vectors.js";

const gist = ({ root, counter, ok, stage, targets }) =>
  [root, counter, ok, stage, ...targets].join();

class Match {
  now = 0;
  /** What the client's front end was told; and by chain, what the server did. */
  heard = [];
  shown = new Map();
  truth = new Map();
  endings = new Map();
  server;
  client;

  #events = [];
  #serial = 0;
  #lastUp = 0;
  #snapshots = 0;
  #latestHeard = 0;
  #guesses = [];

  /** `decide` and `guess` stand for the world; `delay` and `isLost` for the network. */
  constructor({ decide, guess, delay = () => 100, isLost = () => false }) {
    Object.assign(this, { delay, isLost });
    this.server = new Machine(create(StateSchema), {
      isAuthority: true,
      find,
      perform: decide,
      onEntry: ({ id }, entry) => this.truth.set(id, [...(this.truth.get(id) ?? []), gist(entry)]),
      onEnded: ({ id, phase }) => this.endings.set(id, phase),
    });
    const note = (story, what) => this.heard.push(`${story.chain.id} ${what}`);
    this.client = new Prediction(
      { find, guess },
      {
        started: (story) => this.shown.set(story, []),
        confirmed() {},
        stepped: (story, entry, isGuess) => {
          assert.equal(this.shown.get(story)[entry.index], undefined, "a step was told twice");
          this.shown.get(story)[entry.index] = gist(entry);
          note(story, Code[find(entry.root).operations[entry.counter].code]);
          if (isGuess) this.#guesses.push({ chain: story.chain.id, entry });
        },
        reverted: (story, index) => {
          this.shown.get(story).splice(index);
          note(story, `back to ${index}`);
        },
        ended: (story, phase) => note(story, Chain_Phase[phase].toLowerCase()),
      },
    );
  }

  /** Inputs are never lost, and keep their order. */
  give(apply) {
    const serial = ++this.#serial;
    this.client.give({ serial, at: this.now, apply: (machine) => apply(machine, String(serial)) });
    this.#lastUp = Math.max(this.#lastUp, this.now + this.delay());
    this.#at(this.#lastUp, () => {
      const { state } = this.server;
      Object.assign(state, { lastInput: serial, lastInputAt: state.now });
      apply(this.server, String(serial));
    });
  }

  press(name, holdMs = 0) {
    const root = find(name);
    this.give((machine, id) =>
      machine.start({ id, type: root.type, root, item: "", aim: "", holdMs }, 1000),
    );
  }

  run(ms) {
    // The two clocks have nothing in common.
    const tick = () => this.server.advance(this.now + 5000.5);
    for (const end = this.now + ms; this.now < end; this.now += 10) {
      tick();
      const due = this.#events.filter(({ at }) => at <= this.now);
      this.#events = this.#events.filter((event) => !due.includes(event));
      for (const { work } of due) {
        work();
        tick();
      }
      this.client.advance(this.now);
      for (const guess of this.#guesses.splice(0)) this.#mayCarry(() => this.server.check(guess));
      if (this.now % 50 === 0) this.#sendState();
    }
  }

  #sendState() {
    const [number, state] = [++this.#snapshots, clone(StateSchema, this.server.state)];
    for (const chain of state.chains) chain.guesses = [];
    this.#mayCarry(() => {
      if (number > this.#latestHeard) this.client.hear(state, this.now);
      this.#latestHeard = Math.max(this.#latestHeard, number);
    });
  }

  #mayCarry(work) {
    if (!this.isLost()) this.#at(this.now + this.delay(), work);
  }

  #at(at, work) {
    this.#events.push({ at, work });
  }
}

const selecting =
  (...targets) =>
  (_, { code }) => ({ ok: true, targets: code === Code.SELECT ? targets : [] });

test("right guesses are told at once, and never again", () => {
  const match = new Match({ decide: selecting(), guess: selecting() });
  match.press("jab");
  assert.deepEqual(match.heard, ["1 WAIT"]);
  match.run(110);
  assert.deepEqual(match.heard, ["1 WAIT", "1 DAMAGE", "1 WAIT"]);
  match.run(3000);
  assert.deepEqual(match.heard.slice(3), ["1 END", "1 finished"]);
  assert.equal(match.client.showing.stories.size, 0);
});

test("a wrong guess is taken back with its forks, and the server's steps follow", () => {
  const match = new Match({ decide: selecting("a"), guess: selecting("a", "b") });
  match.press("split");
  match.run(190);
  match.heard = [];
  match.run(100);
  assert.deepEqual(match.heard.slice(0, 4), ["1 back to 0", "1 SELECT", "1 CONDITION", "1 WAIT"]);
  for (const fork of ["1/2.0", "1/2.1"]) assert.ok(match.heard.includes(`${fork} cancelled`));
  assert.equal(match.server.state.chains[0].outOfStep, true);
});

test("a fork that was guessed under another id is matched to the server's", () => {
  const match = new Match({ decide: selecting("b", "c"), guess: selecting("a", "b") });
  match.press("split");
  const forks = () => [...match.shown.keys()].filter(({ chain }) => chain.id.includes("/"));
  const [a, b] = forks();
  assert.deepEqual([b.chain.id, b.chain.aim], ["1/2.1", "b"]);
  match.run(600);
  assert.deepEqual(
    [b.chain.id, b.isKnownToServer, b.ending],
    ["1/2.0", true, Chain_Phase.FINISHED],
  );
  assert.deepEqual([match.shown.get(a), a.isKnownToServer], [[], false]);
  // The server's own forks come too, though they were not guessed.
  assert.deepEqual(
    forks()
      .slice(2)
      .map(({ chain }) => `${chain.id} ${chain.aim}`)
      .sort(),
    ["1/2.0/1.0 b", "1/2.1 c", "1/2.1/1.0 c"],
  );
});

test("with delay, loss, reordering and wrong guesses, the client always converges", () => {
  const totals = { chains: 0, reverts: 0 };
  for (let seed = 1; seed <= 300; ++seed) {
    let luck = seed * 2654435761;
    const below = (n) =>
      Math.floor(((luck = (Math.imul(luck, 1664525) + 1013904223) >>> 0) / 2 ** 32) * n);
    const pick = (...items) => items[below(items.length)];
    const decide = (_, { code }) => {
      if (code === Code.SELECT)
        return { ok: true, targets: pick([], ["a"], ["a", "b"], ["b", "c", "a"]) };
      if (code === Code.USE) return { ok: true, targets: ["door"], root: find("lever").key };
      return { ok: code > Code.SCRIPT || below(3) > 0 };
    };
    const match = new Match({
      decide,
      guess: (chain, operation) =>
        operation.test === Test.CHANCE ? undefined : decide(chain, operation),
      delay: () => 20 + below(250),
      isLost: () => below(10) < 3,
    });
    for (let turn = 0; turn < 25; ++turn) {
      const [deed, heldMs] = [below(10), below(1000)];
      const name = pick(
        "jab",
        "flurry",
        "volley",
        "combo",
        "bow",
        "split",
        "use",
        "guard",
        "shout",
      );
      if (deed < 6) match.press(name, pick(0, 0, forever));
      else if (deed < 9) match.give((machine) => machine.release("primary", heldMs));
      else match.server.interrupt(pick("hurt", "move"));
      match.run(10 * below(40));
    }
    match.give((machine) => machine.release(""));
    match.run(6000);

    assert.deepEqual(match.server.state.chains.filter(isLive), [], `seed ${seed}`);
    assert.equal(match.client.showing.stories.size, 0, `seed ${seed}`);
    const told = [...match.shown].filter(([, steps]) => steps.length > 0);
    assert.equal(told.length, match.truth.size, `seed ${seed}`);
    for (const [{ chain, ending }, steps] of told) {
      const truth = [match.truth.get(chain.id), match.endings.get(chain.id)];
      assert.deepEqual([steps, ending], truth, `seed ${seed}, chain ${chain.id}`);
    }
    totals.chains += told.length;
    totals.reverts += match.heard.filter((line) => line.includes("back")).length;
  }
  assert.ok(totals.chains > 2000 && totals.reverts > 500, JSON.stringify(totals));
});
