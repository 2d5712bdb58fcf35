import type { Time } from "./time.js";

/**
 * Notices that the realm has stopped answering, on one socket. An answer is late after a third of
 * the longest silence, and a ping goes out twice as often, so a cut shows within half of it.
 * @internal
 */
export class Pulse {
  /** Each has a function that cancels its timer. */
  readonly #awaited = new Set<() => void>();
  /** The functions that settle the unanswered pings, the oldest first. */
  readonly #pings = new Map<number, () => void>();
  #lastPing = 0;
  #late = 0;
  #cancelBeat: (() => void) | undefined;

  constructor(
    private readonly time: Time,
    private readonly maxSilenceMs: number,
    private readonly sendPing: (number: number) => void,
    private readonly onStall: (isStalled: boolean) => void,
  ) {}

  /** Returns a function to call with the answer. */
  expect(): () => void {
    let isLate = false;
    const cancel = this.time.after(this.maxSilenceMs / 3, () => {
      isLate = true;
      if (++this.#late === 1) this.onStall(true);
    });
    this.#awaited.add(cancel);
    return () => {
      cancel();
      if (this.#awaited.delete(cancel) && isLate && --this.#late === 0) this.onStall(false);
    };
  }

  /** Pings now, and from now on. */
  beat(): void {
    this.#cancelBeat?.();
    this.#cancelBeat = this.time.after(this.maxSilenceMs / 6, () => this.beat());
    this.#pings.set(++this.#lastPing, this.expect());
    this.sendPing(this.#lastPing);
  }

  hearPong(last: number): void {
    for (const [number, settle] of this.#pings) {
      if (number > last) break;
      this.#pings.delete(number);
      settle();
    }
  }

  stop(): void {
    this.#cancelBeat?.();
    for (const cancel of this.#awaited) cancel();
    this.#awaited.clear();
  }
}
