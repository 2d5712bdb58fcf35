/** How long after one report of a thing the other may still come. */
const patienceMs = 1500;

/**
 * Some things are reported twice, in either order: a blow by its cue and by the health that it
 * took, and the character's own swing by its cue and by prediction. This shows them once.
 */
export class Echoes {
  /** What has been shown and not yet echoed: above 0 from cues, and below from the model. */
  readonly #balances = new Map<string, { amount: number; at: number }>();

  /** Says how much of `amount` the other source has not reported already. */
  news(source: "cue" | "model", key: string, amount: number): number {
    const now = performance.now();
    for (const [old, { at }] of this.#balances) {
      if (now - at > patienceMs) this.#balances.delete(old);
    }
    const sign = source === "cue" ? 1 : -1;
    const balance = (this.#balances.get(key)?.amount ?? 0) + sign * amount;
    this.#balances.set(key, { amount: balance, at: now });
    return Math.max(0, Math.min(amount, sign * balance));
  }
}
