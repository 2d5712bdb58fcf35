import { create } from "@bufbuild/protobuf";
import {
  Chain_Phase as Phase,
  type Entry,
  type Guess,
  GuessSchema,
  Operation_Code as Code,
  Operation_Subject as Subject,
  type Root,
  type State,
} from "../../generated/proto/chains_pb.js";
import type { Answer } from "../commands.js";
import type { GameObject } from "../object.js";
import type { Realm } from "../realm.js";
import { type Herald, Signal } from "../signal.js";
import type { Time } from "../time.js";
import { forever, frameOf, isFork, isLive, nameOf } from "./admission.js";
import { Foresight, type InteractionType } from "./foresight.js";
import type { Machine } from "./machine.js";
import { Prediction } from "./prediction.js";
import type { Story } from "./showing.js";

/** One chain of the character's. It stays the same object for as long as it is told of. */
export interface Activity {
  /** That of a fork which was guessed may change. */
  readonly id: string;
  readonly name: string;
  readonly label: string;
  readonly type: string;
  readonly isFork: boolean;
  readonly isQueued: boolean;
  /** The server has found a guess wrong, and goes by its own reckoning from there on. */
  readonly isOutOfStep: boolean;
  /** Of the wait or the charge that it is in. A charge is full at its last stage. */
  progress(): Progress | undefined;
}

export interface Progress {
  readonly isCharge: boolean;
  readonly ms: number;
  readonly fullMs: number;
  readonly stagesMs: readonly number[];
}

export interface Step {
  readonly index: number;
  /** Its `do`; or "next" after each round of a repeat, and "end". */
  readonly kind: string;
  /** Its prototype, effect, kind of damage, hook or text. */
  readonly name: string;
  readonly ok: boolean;
  /** Ids: those that it selected, or acts on. */
  readonly targets: readonly string[];
}

export type Conclusion = "finished" | "failed" | "cancelled" | "lapsed";

export interface Tooltip {
  readonly type: InteractionType;
  readonly label: string;
  readonly lines: readonly string[];
}

/** @internal */
export interface Courier {
  command(
    line: string,
    objects: GameObject[],
    input: { serial: number; heldMs: number },
    onAnswer: () => void,
  ): Promise<Answer>;
  sendGuesses(): void;
}

const verbs = { primary: "attack", secondary: "special", use: "use" } as const;
const types = ["primary", "secondary", "use"] as const;
/** As kMaxQueuedPressMs. */
const patienceMs = 1000;
const guessGapMs = 50;
/** What fits beside a command. */
const mostGuesses = 12;
const mostGuessBytes = 100;

/** What the character is doing. It runs ahead of the server, so all of it shows at once. */
export class InteractionManager {
  readonly started: Signal<[activity: Activity]>;
  readonly stepped: Signal<[activity: Activity, step: Step]>;
  /** The steps from this index on did not happen. The true ones follow. */
  readonly reverted: Signal<[activity: Activity, index: number]>;
  /** It may be heard again, if the server says that it ended otherwise. */
  readonly ended: Signal<[activity: Activity, how: Conclusion]>;

  readonly #herald: Herald;
  readonly #time: Time;
  readonly #courier: Courier;
  readonly #foresight: Foresight;
  readonly #prediction: Prediction;
  readonly #activities = new WeakMap<Story, Activity>();
  readonly #pressedAt = new Map<InteractionType, number>();
  #serial = 0;
  #isPaused = false;
  #guesses: Guess[] = [];
  #cancelWake: (() => void) | undefined;
  #cancelGuesses: (() => void) | undefined;

  /** @internal */
  constructor(herald: Herald, time: Time, realm: Realm, courier: Courier) {
    this.started = new Signal(herald);
    this.stepped = new Signal(herald);
    this.reverted = new Signal(herald);
    this.ended = new Signal(herald);
    this.#herald = herald;
    this.#time = time;
    this.#courier = courier;
    this.#foresight = new Foresight(realm);
    this.#prediction = new Prediction(this.#foresight, {
      started: (story) => this.started.emit(this.#activityOf(story)),
      stepped: (story, entry, isGuess) => this.#onStep(story, entry, isGuess),
      confirmed: (entry) => this.#foresight.note(entry),
      reverted: (story, index) => this.reverted.emit(this.#activityOf(story), index),
      ended: (story, how) =>
        this.ended.emit(this.#activityOf(story), Phase[how].toLowerCase() as Conclusion),
    });
  }

  /** Those that run or are queued. */
  get activities(): Activity[] {
    return [...this.#prediction.showing.stories]
      .filter(({ chain, ending }) => isLive(chain) && ending === undefined)
      .map((story) => this.#activityOf(story));
  }

  /** What a press would start, and how long until its cooldown is over. */
  preview(
    type: InteractionType,
    target?: GameObject,
  ): { label: string; cooldownMs: number } | undefined {
    const root = this.#foresight.plan(type, target)?.root;
    if (!root) return undefined;
    const until = this.#prediction.machine.cooldownOf(root)?.until ?? -Infinity;
    const cooldownMs = Math.max(0, until - this.#prediction.timeAt(this.#time.now()));
    return { label: root.label, cooldownMs };
  }

  tooltips(object: GameObject): Tooltip[] {
    return types.flatMap((type) => {
      const root = this.#foresight.offered(object, type);
      return root ? { type, label: root.label, lines: root.summary } : [];
    });
  }

  /** A press and its release in one. */
  tap(type: InteractionType, target?: GameObject): Promise<Answer> {
    return this.#start(verbs[type], type, target, 0);
  }

  press(type: InteractionType, target?: GameObject): Promise<Answer> {
    this.#pressedAt.set(type, this.#time.now());
    return this.#start(`hold ${verbs[type]}`, type, target, forever);
  }

  /** It does nothing unless that type is pressed. */
  async release(type: InteractionType): Promise<Answer> {
    const pressedAt = this.#pressedAt.get(type);
    if (pressedAt === undefined) return { done: true };
    this.#pressedAt.delete(type);
    const heldMs = Math.floor(this.#time.now() - pressedAt);
    return this.#give(`release ${verbs[type]}`, [], heldMs, (it) => it.release(type, heldMs));
  }

  /** @internal */
  get blocksMoves(): boolean {
    return this.#prediction.machine.blocks("move");
  }

  /**
   * Returns a function to call with the step's answer.
   * @internal
   */
  noteMove(): () => void {
    return this.#predict(0, (machine) => machine.interrupt("move"));
  }

  /** @internal */
  learn(roots: readonly Root[]): void {
    this.#foresight.learn(roots);
  }

  /** @internal */
  hear(state: State): void {
    this.#run((now) => this.#prediction.hear(state, now));
  }

  /** @internal */
  reset(): void {
    this.#pressedAt.clear();
    this.#run((now) => this.#prediction.reset(now));
    this.takeGuesses();
  }

  /**
   * While it is paused, chains do not run on by themselves.
   * @internal
   */
  pause(isPaused: boolean): void {
    this.#isPaused = isPaused;
    this.#run((now) => this.#prediction.advance(now));
  }

  /** @internal */
  takeGuesses(): Guess[] {
    this.#cancelGuesses?.();
    this.#cancelGuesses = undefined;
    return this.#guesses.splice(0).slice(-mostGuesses);
  }

  #start(
    line: string,
    type: InteractionType,
    target: GameObject | undefined,
    holdMs: number,
  ): Promise<Answer> {
    const plan = this.#foresight.plan(type, target);
    const request = { type, holdMs, item: plan?.item?.id ?? "", aim: target?.id ?? "" };
    return this.#give(line, target ? [target] : [], 0, (machine, serial) => {
      if (plan) machine.start({ ...request, id: String(serial), root: plan.root }, patienceMs);
    });
  }

  #give(
    line: string,
    objects: GameObject[],
    heldMs: number,
    apply: (machine: Machine, serial: number) => void,
  ): Promise<Answer> {
    const serial = (this.#serial = Math.max(this.#serial, this.#prediction.lastInput) + 1);
    // The command must be on its way before a subscriber can give the next.
    return this.#herald.batch(() => {
      const settle = this.#predict(serial, (machine) => apply(machine, serial));
      return this.#courier.command(line, objects, { serial, heldMs }, settle);
    });
  }

  #predict(serial: number, apply: (machine: Machine) => void): () => void {
    const input = { serial, at: this.#time.now(), apply };
    this.#run(() => this.#prediction.give(input));
    return () => this.#run((now) => this.#prediction.settle(input, now));
  }

  #run(work: (now: number) => void): void {
    this.#herald.batch(() => {
      const now = this.#time.now();
      work(now);
      this.#cancelWake?.();
      if (this.#isPaused || this.#prediction.machine.nextDue >= forever) return;
      this.#cancelWake = this.#time.after(Math.max(1, this.#prediction.nextDue - now), () =>
        this.#run((then) => this.#prediction.advance(then)),
      );
    });
  }

  #onStep(story: Story, entry: Entry, isGuess: boolean): void {
    const { chain } = story;
    const { index, root, counter, ok } = entry;
    const operation = this.#foresight.find(root)?.operations[counter];
    if (operation) {
      const { code, name, on } = operation;
      const aimed = chain.selected ? chain.targets : [chain.aim].filter((id) => id !== "");
      const targets = on === Subject.EACH_TARGET ? aimed : entry.targets;
      const kind = Code[code].toLowerCase();
      this.stepped.emit(this.#activityOf(story), { index, kind, name, ok, targets });
    }
    if (!isGuess || chain.outOfStep) return;
    if (new TextEncoder().encode(chain.id + root).length > mostGuessBytes) return;
    this.#guesses.push(create(GuessSchema, { chain: chain.id, entry: { index, root, counter } }));
    this.#cancelGuesses ??= this.#time.after(guessGapMs, () => this.#courier.sendGuesses());
  }

  #activityOf(story: Story): Activity {
    const name = nameOf(story.chain);
    const labelOf = (): string => this.#foresight.find(frameOf(story.chain).root)?.label ?? name;
    const activity = this.#activities.get(story) ?? {
      name,
      type: story.chain.type,
      isFork: isFork(story.chain),
      get id() {
        return story.chain.id;
      },
      get label() {
        return labelOf();
      },
      get isQueued() {
        return story.chain.phase === Phase.QUEUED;
      },
      get isOutOfStep() {
        return story.chain.outOfStep;
      },
      progress: () => this.#progressOf(story),
    };
    this.#activities.set(story, activity);
    return activity;
  }

  #progressOf({ chain }: Story): Progress | undefined {
    const operation = this.#prediction.machine.operationOf(chain);
    if (!chain.waiting || !operation) return undefined;
    const { code, stages } = operation;
    const fullMs = stages.at(-1) ?? operation.ms;
    const ms = Math.min(this.#prediction.timeAt(this.#time.now()) - chain.since, fullMs);
    return { isCharge: code === Code.CHARGE, ms: Math.max(0, ms), fullMs, stagesMs: stages };
  }
}
