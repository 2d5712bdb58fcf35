/** Something that happens, which any number may subscribe to. */
export class Signal<Args extends unknown[] = []> {
  readonly #herald: Herald;
  readonly #subscribers = new Set<(...args: Args) => unknown>();

  /** @internal */
  constructor(herald: Herald) {
    this.#herald = herald;
  }

  /** Returns a function that unsubscribes. */
  on(subscriber: (...args: Args) => unknown): () => void {
    const own = (...args: Args): unknown => subscriber(...args);
    this.#subscribers.add(own);
    return () => void this.#subscribers.delete(own);
  }

  /** @internal */
  emit(...args: Args): void {
    this.#herald.queue(() => {
      for (const subscriber of [...this.#subscribers]) {
        if (this.#subscribers.has(subscriber)) this.#herald.guard(() => subscriber(...args));
      }
    });
  }
}

/**
 * Calls subscribers: in order, never while the model is half updated, and so that one which fails
 * harms nothing else.
 * @internal
 */
export class Herald {
  readonly #report: (error: unknown) => void;
  readonly #waiting: (() => unknown)[] = [];
  #busy = false;

  constructor(report: (error: unknown) => void) {
    this.#report = report;
  }

  /** Runs `work` now, and what it queues once the outermost batch is over. */
  batch<T>(work: () => T): T {
    if (this.#busy) return work();
    this.#busy = true;
    try {
      return work();
    } finally {
      for (const call of this.#waiting) this.guard(call);
      this.#waiting.length = 0;
      this.#busy = false;
    }
  }

  queue(call: () => unknown): void {
    this.batch(() => this.#waiting.push(call));
  }

  guard(call: () => unknown): void {
    try {
      const result = call();
      if (result instanceof Promise) result.catch(this.#report);
    } catch (error) {
      this.#report(error);
    }
  }
}
