// The vectors that tests/dungeon/interaction/vectors_test.cc runs on the other machine.

import assert from "node:assert/strict";
import { test } from "node:test";
import { create } from "@bufbuild/protobuf";
import { Chain_Phase, Machine, Operation_Code, StateSchema } from "../dist/interaction.js";
import { find, linesOf } from "./vectors.js";

function play(lines) {
  const [state, trace, answers] = [create(StateSchema), [], []];
  const machine = new Machine(state, {
    isAuthority: true,
    find,
    perform(_, { code }) {
      const index = answers.findIndex((answer) => answer.code === Operation_Code[code]);
      return index < 0 ? { ok: true } : answers.splice(index, 1)[0];
    },
    onEntry({ id }, { index, root, counter, ok, stage, targets }) {
      const code = Operation_Code[find(root).operations[counter].code];
      const more = [!ok && "no", code === "CHARGE" && `stage ${stage}`, targets.join()];
      const words = [`#${index}`, `${find(root).name}:${counter}`, code, ...more.filter(Boolean)];
      trace.push(`> ${state.now} ${id} ${words.join(" ")}`);
    },
    onEnded({ id, phase, outOfStep }) {
      const ending = Chain_Phase[phase].toLowerCase() + (outOfStep ? ", out of step" : "");
      trace.push(`> ${state.now} ${id} ${ending}`);
    },
  });
  let now = 0;
  const verbs = {
    at: (ms) => (now = Number(ms)),
    cancel: (id) => machine.cancel(id),
    interrupt: (what) => machine.interrupt(what),
    blocks: (what) => trace.push(machine.blocks(what) ? "> blocked" : "> free"),
    release: (type, ms) => machine.release(type, ms && Number(ms)),
    start(id, type, name, holdMs, patienceMs) {
      const request = { id, type, root: find(name), item: "", aim: "", holdMs: Number(holdMs) };
      if (!machine.start(request, Number(patienceMs))) trace.push("> refused");
    },
    answer: (code, verdict, targets, root) =>
      answers.push({
        code,
        ok: verdict === "yes",
        targets: targets?.split(","),
        root: find(root)?.key,
      }),
    guess: (chain, index, root, counter) =>
      machine.check({ chain, entry: { index: +index, root: find(root).key, counter: +counter } }),
  };
  for (const line of lines.filter((it) => !it.startsWith(">"))) {
    const [verb, ...words] = line.split(" ");
    trace.push(line);
    verbs[verb](...words);
    machine.advance(now);
  }
  return trace;
}

const cases = linesOf("txt").join("\n").split("\n\n= ").slice(1);
assert.ok(cases.length > 10);
for (const text of cases) {
  const [name, ...lines] = text.split("\n");
  test(name, () => assert.deepEqual(play(lines), lines));
}
