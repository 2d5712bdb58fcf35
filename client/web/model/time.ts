/** The passing of time, which tests replace. */
export interface Time {
  /** In milliseconds. It never goes back. */
  now(): number;
  /** Returns a function that cancels. */
  after(ms: number, work: () => void): () => void;
}

/** One that is set for longer would fire at once. */
const longestTimerMs = 2 ** 31 - 1;

export const realTime: Time = {
  now: () => performance.now(),
  after(ms, work) {
    const timer = setTimeout(work, Math.min(ms, longestTimerMs));
    return () => clearTimeout(timer);
  },
};
