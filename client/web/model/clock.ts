import type * as wire from "../generated/proto/protocol_pb.js";
import type { Time } from "./time.js";

const seasons = ["spring", "summer", "autumn", "winter"] as const;
const moons = ["new", "waxing", "full", "waning"] as const;

/** As `realm.date()` gives it to scripts. */
export interface GameDate {
  /** Both count from 1, and `day` does not start again with a new year. */
  readonly day: bigint;
  readonly year: bigint;
  readonly hour: number;
  readonly minute: number;
  readonly night: boolean;
  /** From 0 to 1. It changes for an hour on either side of 6:00 and of 20:00. */
  readonly daylight: number;
  readonly moon: (typeof moons)[number];
  readonly season: (typeof seasons)[number];
}

/** A difference is made up over this long. */
const slewMs = 5000;
/** A lead of up to this much is given up at half speed, so that the clock does not go back. */
const patientMs = 60_000;

/** The realm's time. It runs by itself, and leans towards each word from the server. */
export class GameClock {
  readonly #time: Time;
  #calendar = { day: 1n, daysPerMoon: 1n, daysPerSeason: 1n };
  #course: { from: bigint; since: number; error: number; ms: number } | undefined;

  /** @internal */
  constructor(time: Time) {
    this.#time = time;
  }

  /** Since the midnight that began the first day. */
  get elapsedMs(): bigint {
    if (!this.#course) return 0n;
    const { from, since, error, ms } = this.#course;
    const passed = this.#time.now() - since;
    return from + BigInt(Math.floor(passed + error * Math.min(1, passed / ms)));
  }

  get date(): GameDate {
    const { day, daysPerMoon, daysPerSeason } = this.#calendar;
    const elapsed = this.elapsedMs;
    const days = elapsed / day;
    const seconds = Number(((elapsed % day) * 86_400n) / day);
    const hours = seconds / 3600;
    return {
      day: days + 1n,
      year: days / (4n * daysPerSeason) + 1n,
      hour: Math.floor(hours),
      minute: Math.floor(seconds / 60) % 60,
      night: hours < 6 || hours >= 20,
      daylight: Math.max(0, Math.min(1, (hours - 5) / 2, (21 - hours) / 2)),
      moon: moons[Number(((days % daysPerMoon) * 4n) / daysPerMoon)] ?? "new",
      season: seasons[Number((days / daysPerSeason) % 4n)] ?? "spring",
    };
  }

  /** @internal */
  correct({ elapsedMs, dayMs, daysPerMoon, daysPerSeason }: wire.Clock): void {
    this.#calendar = {
      day: BigInt(dayMs),
      daysPerMoon: BigInt(daysPerMoon),
      daysPerSeason: BigInt(daysPerSeason),
    };
    const from = this.#course ? this.elapsedMs : elapsedMs;
    const error = Number(elapsedMs - from);
    const ms = error > -patientMs ? Math.max(slewMs, -2 * error) : slewMs;
    this.#course = { from, since: this.#time.now(), error, ms };
  }
}
