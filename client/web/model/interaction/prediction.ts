// Runs the character's chains ahead of the server. What it shows is always the server's latest
// state with the unanswered inputs played over it, so no wrong guess can outlast the next packet.

import { clone, create } from "@bufbuild/protobuf";
import {
  type Chain,
  type Operation,
  Operation_Code as Code,
  type Root,
  type State,
  StateSchema,
} from "../../generated/proto/chains_pb.js";
import { frameOf } from "./admission.js";
import { Machine, type Outcome } from "./machine.js";
import { type Audience, Showing } from "./showing.js";

export interface Guesser {
  find(key: string): Root | undefined;
  guess(chain: Chain, operation: Operation): Outcome | undefined;
}

/** Something that the player did, and that the server has not answered. */
export interface Input {
  /** Zero if the server's state does not count it. */
  readonly serial: number;
  /** By the client's clock, as all times here are. */
  readonly at: number;
  readonly apply: (machine: Machine) => unknown;
}

export class Prediction {
  readonly showing: Showing;
  machine: Machine;

  readonly #world: Guesser;
  #base = create(StateSchema);
  #inputs: Input[] = [];
  /** The client's time, less the chains'. */
  #offset: number | undefined;
  /** Those that have ended since the server last spoke, and that the machine may have forgotten. */
  #ended: Chain[] = [];

  constructor(world: Guesser, audience: Audience) {
    this.#world = world;
    this.showing = new Showing(audience);
    this.machine = this.#rewind();
  }

  get lastInput(): number {
    return this.#base.lastInput;
  }

  /** When to call `advance`. */
  get nextDue(): number {
    return this.machine.nextDue + (this.#offset ?? 0);
  }

  /** What the chains' clock reads. */
  timeAt(now: number): number {
    return now - (this.#offset ?? 0);
  }

  give(input: Input): void {
    this.#inputs.push(input);
    this.machine.advance(this.timeAt(input.at));
    input.apply(this.machine);
    this.advance(input.at);
  }

  /** The server has answered it. If its state has not counted it by now, it never will. */
  settle(input: Input, now: number): void {
    if (!this.#inputs.includes(input)) return;
    this.#inputs = this.#inputs.filter((it) => it !== input);
    this.#replay(now);
  }

  hear(state: State, now: number): void {
    const counted = this.#inputs.filter(({ serial }) => serial > 0 && serial <= state.lastInput);
    const latest = counted.at(-1);
    if (latest) this.#inputs.splice(0, this.#inputs.indexOf(latest) + 1);
    // An input happened at one moment on both clocks, which puts the client ahead by its delay.
    if (latest?.serial === state.lastInput) this.#offset = latest.at - state.lastInputAt;
    else if (state.epoch !== this.#base.epoch) this.#offset = undefined;
    // And one that is not counted yet will happen after this state.
    const first = this.#inputs.find(({ serial }) => serial > 0)?.at ?? now;
    this.#offset = Math.min(this.#offset ?? Infinity, first - state.now);
    this.#base = state;
    this.showing.confirm(state.chains);
    this.#replay(now);
  }

  /** For a new connection. */
  reset(now: number): void {
    this.#inputs = [];
    this.hear(create(StateSchema), now);
  }

  advance(now: number): void {
    this.machine.advance(this.timeAt(now));
    const { chains } = this.machine.state;
    const forgotten = this.#ended.filter((chain) => !chains.includes(chain));
    this.showing.show([...forgotten, ...chains], this.#base.chains);
  }

  #replay(now: number): void {
    this.machine = this.#rewind();
    for (const { at, apply } of this.#inputs) {
      this.machine.advance(this.timeAt(at));
      apply(this.machine);
    }
    this.advance(now);
  }

  #rewind(): Machine {
    this.#ended = [];
    return new Machine(clone(StateSchema, this.#base), {
      isAuthority: false,
      find: (key) => this.#world.find(key),
      perform: (chain, operation) => this.#guess(chain, operation),
      onEnded: (chain) => this.#ended.push(chain),
    });
  }

  /** A guess stands until the server says otherwise, however the world has moved on since. */
  #guess(chain: Chain, operation: Operation): Outcome | undefined {
    const before = this.showing.entryOf(chain);
    const { root, counter } = frameOf(chain);
    const stands = before?.root === root && before.counter === counter;
    return stands && operation.code !== Code.USE ? before : this.#world.guess(chain, operation);
  }
}
