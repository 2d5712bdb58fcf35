// What the page may claim of the realm, given what it last heard and how long ago.

import { type Status } from "./api.js";

/** The page asks every second, so what is older has missed several turns. */
const longestSilenceMs = 5000;

export interface Knowledge {
  readonly status: Status;
  /** The realm's own. */
  readonly problems: readonly string[];
  /** When the sidecar was asked, by Date.now, which goes on while a laptop sleeps. */
  readonly askedAt: number;
}

export interface Verdict {
  readonly headline: string;
  readonly isGood: boolean;
  /** Whether what the page shows still holds, may not, or is past. */
  readonly tense: "present" | "unknown" | "past";
  readonly problems: readonly string[];
  readonly age: string;
}

export function span(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes === 0) return `${seconds} s`;
  if (hours === 0) return `${minutes} min`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days`;
}

/** `trouble` is why the latest round of questions failed, if it did. */
export function judge(known: Knowledge | null, trouble: string | null, now: number): Verdict {
  const waited = known ? Math.abs(now - known.askedAt) : 0;
  const ageMs = known?.status.age_ms ?? null;
  const age = ageMs === null ? "" : `Last heard from the realm ${span(ageMs + waited)} ago`;
  const bad = (headline: string, tense: Verdict["tense"]): Verdict => ({
    headline,
    isGood: false,
    tense,
    problems: [],
    age,
  });

  if (trouble !== null) return bad(trouble, "unknown");
  if (!known) return bad("Asking the sidecar", "unknown");
  if (waited > longestSilenceMs) return bad("The sidecar does not answer", "unknown");
  const { realm, storage_error } = known.status;
  const own = storage_error === null ? [] : [`the sidecar cannot save: ${storage_error}`];
  if (realm === "live") {
    const problems = [...known.problems, ...own];
    const isGood = problems.length === 0;
    return { headline: isGood ? "Healthy" : "Unhealthy", isGood, tense: "present", problems, age };
  }
  const verdicts = {
    awaited: bad("Waiting for a realm to connect", "past"),
    silent: bad("Silent: the realm is connected, but says nothing", "unknown"),
    stopped: bad("Not connected: the realm has stopped", "past"),
    lost: bad("Not connected: the realm went away without a word", "past"),
  };
  return { ...verdicts[realm], problems: own };
}
