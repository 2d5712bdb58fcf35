// Runs the chains of one actor. It is the twin of dungeon/interaction/machine/, whose header has
// the contracts: both must pass the vectors in tests/dungeon/interaction/.

import { create } from "@bufbuild/protobuf";
import {
  type Chain,
  Chain_Phase as Phase,
  ChainSchema,
  type Entry,
  EntrySchema,
  type Frame,
  FrameSchema,
  type Guess,
  type Operation,
  Operation_Code as Code,
  Operation_Subject as Subject,
  Operation_Test as Test,
  type Root,
  type State,
} from "../../generated/proto/chains_pb.js";
import { Admission, forever, frameOf, isFork, isLive, isPassive, nameOf } from "./admission.js";

export interface Outcome {
  readonly ok: boolean;
  readonly targets?: readonly string[];
  readonly root?: string;
}

export interface Host {
  /** A client leaves the server's own forks alone, and keeps a longer trail. */
  readonly isAuthority: boolean;
  find(key: string): Root | undefined;
  /** With nothing, the chain waits for the server to say. */
  perform(chain: Chain, operation: Operation): Outcome | undefined;
  onEntry?(chain: Chain, entry: Entry): void;
  onEnded?(chain: Chain): void;
}

// As in base/limits.h.
const mostSteps = 1024;
const mostCallDepth = 8;
const mostForkDepth = 8;
const mostForks = 32;
const mostTrailEntries = 16;
const mostReleaseLeadMs = 250;
const mostLingering = 12;

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

function isHeld(chain: Chain): boolean {
  return chain.wake < chain.heldUntil;
}

function jump(chain: Chain, { labels }: Operation, label = 0): void {
  frameOf(chain).counter = labels[label] ?? 0;
}

function goOn(chain: Chain): void {
  ++frameOf(chain).counter;
}

function offshoot({ type, aim, pressed, heldUntil, wake }: Chain, id: string, at: Frame): Chain {
  const frames = [create(FrameSchema, { root: at.root, item: at.item })];
  return create(ChainSchema, { id, type, aim, pressed, heldUntil, wake, frames });
}

function differs(guess: Entry, entry: Entry): boolean {
  return guess.root !== entry.root || guess.counter !== entry.counter;
}

export class Machine extends Admission {
  readonly #host: Host;

  constructor(state: State, host: Host) {
    super(state, (key) => host.find(key));
    this.#host = host;
  }

  get nextDue(): number {
    const { chains, cooldowns } = this.state;
    return Math.min(forever, ...chains.map((it) => it.wake), ...cooldowns.map((it) => it.until));
  }

  advance(now: number): boolean {
    const { state } = this;
    for (let steps = 0; ; ) {
      if (this.#noticeOne() || this.admitOne()) continue;
      const due = this.nextDue;
      if (due > now) break;
      state.now = Math.max(state.now, due);

      const over = state.cooldowns.findIndex((it) => it.until === due);
      const chain = state.chains.find((it) => it.wake === due);
      if (over >= 0 || !chain) state.cooldowns.splice(over, 1);
      else if (chain.phase === Phase.QUEUED) this.end(chain, Phase.LAPSED);
      else if (chain.phase !== Phase.RUNNING) state.chains.splice(state.chains.indexOf(chain), 1);
      else if (++steps <= mostSteps) this.#step(chain);
      else return false;
    }
    state.now = Math.max(state.now, now);

    return true;
  }

  isCharging(chain: Chain): boolean {
    return chain.waiting && this.operationOf(chain)?.code === Code.CHARGE;
  }

  release(type: string, heldMs?: number): void {
    const { now, chains } = this.state;
    for (const chain of chains) {
      if (!isLive(chain) || chain.heldUntil <= now) continue;
      if (type === "" ? isPassive(chain.type) : chain.type !== type) continue;
      const claimed = heldMs !== undefined && !chain.outOfStep ? chain.pressed + heldMs : now;
      chain.heldUntil = Math.min(chain.heldUntil, claimed, now + mostReleaseLeadMs);
      if (this.isCharging(chain) || (chain.phase === Phase.QUEUED && chain.round > 0)) {
        chain.wake = clamp(chain.heldUntil, now, chain.wake);
      }
    }
  }

  check({ chain: id, entry: guess }: Guess): void {
    const chain = this.state.chains.find((it) => it.id === id);
    if (!chain || !guess || chain.outOfStep) return;
    const done = chain.trail.find((it) => it.index === guess.index);
    if (done) chain.outOfStep = differs(guess, done);
    if (guess.index < chain.index) return;
    if (!isLive(chain)) chain.outOfStep = true;
    else if (chain.guesses.length < mostTrailEntries) chain.guesses.push(guess);
  }

  #noticeOne(): boolean {
    const chain = this.state.chains.find((it) => !isLive(it) && !it.noticed);
    if (!chain) return false;
    const forgotten = this.state.chains.filter((it) => it.noticed).slice(0, 1 - mostLingering);
    this.state.chains = this.state.chains.filter((it) => !forgotten.includes(it));
    chain.noticed = true;
    this.#host.onEnded?.(chain);
    return true;
  }

  #step(chain: Chain): void {
    const operation = this.operationOf(chain);
    if (!operation) return this.#stall(chain);
    const { code } = operation;
    if (chain.waiting && code === Code.WAIT) {
      chain.waiting = false;
      return goOn(chain);
    }
    if (code === Code.JUMP) return jump(chain, operation);
    if (!chain.waiting && !this.displace(chain, operation.rules))
      return this.end(chain, Phase.FAILED);
    if (code === Code.CHARGE && !chain.waiting) {
      const { wake } = chain;
      const until = clamp(chain.heldUntil, wake, wake + operation.ms);
      return void Object.assign(chain, { waiting: true, since: wake, wake: until });
    }

    const { root, counter } = frameOf(chain);
    const entry = create(EntrySchema, { root, counter, ok: true });
    if (code >= Code.USE || operation.test >= Test.CARRIES)
      return this.#askWorld(chain, operation, entry);
    this.#execute(chain, operation, entry);
    this.#record(chain, entry);
    if (code === Code.FAIL) this.end(chain, Phase.FAILED);
    if (code === Code.END) this.#return(chain);
  }

  #stall(chain: Chain): void {
    chain.wake = forever;
  }

  #execute(chain: Chain, operation: Operation, entry: Entry): void {
    const { rounds } = frameOf(chain);
    switch (operation.code) {
      case Code.WAIT:
        Object.assign(chain, { waiting: true, since: chain.wake, wake: chain.wake + operation.ms });
        return;
      case Code.CHARGE: {
        const until = Math.min(chain.heldUntil, chain.wake);
        chain.waiting = false;
        entry.stage = operation.stages.slice(1).filter((ms) => chain.since + ms <= until).length;
        return jump(chain, operation, entry.stage);
      }
      case Code.CONDITION:
        entry.ok = this.#passes(chain, operation);
        return entry.ok ? goOn(chain) : jump(chain, operation);
      case Code.REPEAT:
        rounds.push(0);
        return goOn(chain);
      case Code.NEXT: {
        const done = (rounds.pop() ?? 0) + 1;
        const { amount, flag } = operation;
        entry.ok = (amount === 0 || done < amount) && (!flag || isHeld(chain));
        if (!entry.ok) return goOn(chain);
        rounds.push(done);
        return jump(chain, operation);
      }
      case Code.FORK:
        entry.ok = this.#fork(chain, operation);
        return jump(chain, operation);
      default:
    }
  }

  #askWorld(chain: Chain, operation: Operation, entry: Entry): void {
    const outcome = this.#host.perform(chain, operation);
    if (!outcome) return this.#stall(chain);
    const { code, labels } = operation;
    entry.ok = outcome.ok;
    entry.targets = [...(outcome.targets ?? [])];
    if (code === Code.SELECT) Object.assign(chain, { targets: entry.targets, selected: true });
    if (code === Code.USE) {
      entry.ok &&= this.#call(chain, operation, outcome);
      if (!entry.ok) goOn(chain);
    } else if (labels.length > 0 && outcome.ok !== (code === Code.CONDITION)) {
      jump(chain, operation);
    } else {
      goOn(chain);
    }
    this.#record(chain, entry);
  }

  #passes(chain: Chain, { test, amount }: Operation): boolean {
    if (test === Test.TARGETS) return chain.targets.length >= amount;
    if (isHeld(chain) || test === Test.HELD) return isHeld(chain);
    const press = this.state.chains.find(
      (it) => it.phase === Phase.QUEUED && nameOf(it) === nameOf(chain),
    );
    if (!press) return false;
    Object.assign(chain, { pressed: press.pressed, heldUntil: press.heldUntil });
    this.end(press, Phase.FINISHED);
    press.noticed = true;
    return true;
  }

  #fork(parent: Chain, { on, flag }: Operation): boolean {
    if (parent.id.split("/").length > mostForkDepth) return false;
    if (flag && !this.#host.isAuthority) return true;
    const { chains } = this.state;
    const at = frameOf(parent);
    const targets = on === Subject.EACH_TARGET ? parent.targets : [undefined];
    for (const [number, target] of targets.entries()) {
      if (chains.filter((it) => isLive(it) && isFork(it)).length >= mostForks) return false;
      const fork = offshoot(parent, `${parent.id}/${parent.index}.${number}`, at);
      fork.origin = at.counter;
      frameOf(fork).counter = at.counter + 1;
      fork.selected = parent.selected;
      fork.aim = target ?? parent.aim;
      fork.targets = target === undefined ? [...parent.targets] : [target];
      chains.push(fork);
    }
    return true;
  }

  #call(chain: Chain, operation: Operation, { root = "", targets }: Outcome): boolean {
    const callee = this.#host.find(root);
    if (!callee || this.cooldownOf(callee) || chain.frames.length >= mostCallDepth) return false;
    if (!this.displace(chain, callee.rules)) return false;
    this.cool(callee);
    jump(chain, operation);
    chain.frames.push(create(FrameSchema, { root, item: targets?.[0] ?? "" }));
    return true;
  }

  #return(chain: Chain): void {
    if (chain.frames.length > 1) return void chain.frames.pop();
    const at = frameOf(chain);
    if (!isFork(chain) && isHeld(chain) && this.#host.find(at.root)?.repeats) {
      const round = chain.round + 1;
      const next = offshoot(chain, `${chain.id.replace(/\+.*/, "")}+${round}`, at);
      this.state.chains.push({ ...next, round, phase: Phase.QUEUED, wake: chain.heldUntil });
    }
    this.end(chain, Phase.FINISHED);
  }

  #record(chain: Chain, entry: Entry): void {
    entry.index = chain.index++;
    this.#host.onEntry?.(chain, entry);
    const guesses = chain.guesses.filter((it) => it.index === entry.index);
    chain.guesses = chain.guesses.filter((it) => it.index !== entry.index);
    chain.outOfStep ||= guesses.some((guess) => differs(guess, entry));
    chain.trail.push(entry);
    if (chain.trail.length > (this.#host.isAuthority ? mostTrailEntries : 2 * mostSteps))
      chain.trail.shift();
  }
}
