/** The passing of time, which tests replace. */
export interface Time {
  /** In milliseconds. It never goes back. */
  now(): number;
  /** Returns a function that cancels. */
  after(ms: number, work: () => void): () => void;
}

export const realTime: Time = {
  now: () => performance.now(),
  after(ms, work) {
    const timer = setTimeout(work, ms);
    return () => clearTimeout(timer);
  },
};
