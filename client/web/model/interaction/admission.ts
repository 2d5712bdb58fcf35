// The half of the machine that says which chains may run side by side.

import { create } from "@bufbuild/protobuf";
import {
  type Chain,
  Chain_Phase as Phase,
  ChainSchema,
  CooldownSchema,
  type Cooldown,
  type Frame,
  FrameSchema,
  type Operation,
  type Root,
  type Rules,
  type State,
} from "../../generated/proto/chains_pb.js";

export interface Request {
  readonly id: string;
  readonly type: string;
  readonly root: Root;
  readonly item: string;
  readonly aim: string;
  readonly holdMs: number;
}

interface Badge {
  readonly type: string;
  readonly name: string;
}

export const forever = 1e15;

// As in base/limits.h.
const mostChains = 96;
const mostQueued = 2;
const lingerMs = 1000;

export const isLive = (chain: Chain): boolean => chain.phase <= Phase.QUEUED;
export const isFork = (chain: Chain): boolean => chain.id.includes("/");
export const isPassive = (type: string): boolean => type === "held" || type.startsWith("equipped");
export const nameIn = (key: string): string => key.replace(/@[^@]*$/, "");
export const nameOf = (chain: Chain): string => nameIn(chain.frames[0]?.root ?? "");
export const frameOf = (chain: Chain): Frame => chain.frames.at(-1) ?? create(FrameSchema);

function isAmong({ type, name }: Badge, names: readonly string[] = []): boolean {
  return [type, name, type.replace(/:.*/s, "")].some((word) => names.includes(word));
}

export class Admission {
  constructor(
    readonly state: State,
    private readonly find: (key: string) => Root | undefined,
  ) {}

  operationOf(chain: Chain): Operation | undefined {
    const { root, counter } = frameOf(chain);
    return this.find(root)?.operations[counter];
  }

  cooldownOf(root: Root): Cooldown | undefined {
    return this.state.cooldowns.find((it) => it.name === root.name);
  }

  /** Says whether it runs or is queued. */
  start({ id, type, root, item, aim, holdMs }: Request, patienceMs = 0): boolean {
    const { now, chains } = this.state;
    const isHindered = this.#isHindered(type, root);
    const leftMs = (this.cooldownOf(root)?.until ?? now) - now;
    const line = chains.filter((it) => it.phase === Phase.QUEUED && it.type === type);
    if (isHindered && (patienceMs === 0 || leftMs > patienceMs || line.length >= mostQueued))
      return false;
    if (chains.filter((it) => !it.noticed).length >= mostChains) return false;
    const chain = create(ChainSchema, {
      id,
      type,
      aim,
      phase: Phase.QUEUED,
      frames: [{ root: root.key, item }],
      pressed: now,
      heldUntil: Math.min(now + holdMs, forever),
      wake: now + patienceMs,
    });
    chains.push(chain);
    if (!isHindered) this.#begin(chain, root);
    return true;
  }

  cancel(id: string): void {
    for (const chain of this.state.chains) {
      if (isLive(chain) && (chain.id === id || chain.id.startsWith(`${id}/`)))
        this.end(chain, Phase.CANCELLED);
    }
  }

  blocks(what: string): boolean {
    return this.state.chains.some((it) => this.#clash(it, { type: what, name: what }) === "blocks");
  }

  interrupt(what: string): void {
    this.#oust({ type: what, name: what });
  }

  protected end(chain: Chain, phase: Phase): void {
    chain.outOfStep ||= chain.guesses.length > 0;
    Object.assign(chain, { phase, waiting: false, wake: this.state.now + lingerMs, guesses: [] });
  }

  protected admitOne(): boolean {
    for (const chain of this.state.chains) {
      const root = chain.phase === Phase.QUEUED && this.find(frameOf(chain).root);
      if (!root || this.#isHindered(chain.type, root)) continue;
      this.#begin(chain, root);
      return true;
    }
    return false;
  }

  protected displace(chain: Chain, rules: Rules | undefined): boolean {
    const named = (names: readonly string[] | undefined): Chain[] =>
      this.state.chains.filter(
        (other) =>
          other.phase === Phase.RUNNING &&
          !isFork(other) &&
          other !== chain &&
          !chain.id.startsWith(`${other.id}/`) &&
          isAmong({ type: other.type, name: nameOf(other) }, names),
      );
    if (named(rules?.blockedBy).length > 0) return false;
    for (const { id } of named(rules?.interrupts)) this.cancel(id);
    return true;
  }

  protected cool({ name, cooldownMs }: Root): void {
    if (cooldownMs === 0) return;
    this.state.cooldowns.push(create(CooldownSchema, { name, until: this.state.now + cooldownMs }));
  }

  #isHindered(type: string, root: Root): boolean {
    const blocks = (chain: Chain): boolean =>
      this.#clash(chain, { type, name: root.name }, root.rules) === "blocks";
    return !!this.cooldownOf(root) || this.state.chains.some(blocks);
  }

  #begin(chain: Chain, root: Root): void {
    this.#oust({ type: chain.type, name: root.name }, root.rules);
    Object.assign(chain, { phase: Phase.RUNNING, wake: this.state.now });
    this.cool(root);
  }

  #oust(newcomer: Badge, rules?: Rules): void {
    for (const chain of this.state.chains) {
      if (this.#clash(chain, newcomer, rules) === "yields") this.cancel(chain.id);
    }
  }

  #clash(running: Chain, newcomer: Badge, rules?: Rules): "blocks" | "yields" | undefined {
    if (running.phase !== Phase.RUNNING) return undefined;
    const { type } = running;
    const frames = isFork(running) ? [] : running.frames;
    const own = [this.operationOf(running), ...frames.map((it) => this.find(it.root))];
    const badges = frames.map((it) => ({ type, name: nameIn(it.root) }));
    const yields =
      own.some((it) => isAmong(newcomer, it?.rules?.interruptedBy)) ||
      badges.some((it) => isAmong(it, rules?.interrupts));
    const blocks =
      (!isFork(running) && type === newcomer.type && type !== "held") ||
      own.some((it) => isAmong(newcomer, it?.rules?.blocks)) ||
      badges.some((it) => isAmong(it, rules?.blockedBy));
    return yields ? "yields" : blocks ? "blocks" : undefined;
  }
}
