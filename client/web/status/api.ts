// What realm-sidecar serves. docs/bridge.md has the details.

export interface Status {
  readonly connected: boolean;
  readonly realm: "awaited" | "live" | "silent" | "stopped" | "lost";
  /** Since the realm's last sign of life. */
  readonly age_ms: number | null;
  readonly boards: string[];
  readonly storage_error: string | null;
}

export interface Snapshot<Data = unknown> {
  readonly time_ms: number;
  readonly error: string | null;
  readonly data: Data | null;
  /** If the data is a list. */
  readonly total?: number;
}

export interface RealmBoard {
  readonly name: string;
  readonly version: string;
  readonly problems: string[];
  readonly uptime_ms: number;
  readonly objects: number;
  readonly transfers: number;
  readonly players: number;
  readonly sweeps: { name: string; dungeon: string; runs: number; busy_us: number }[];
  /** None on one machine. */
  readonly nodes?: ClusterNode[];
}

export interface ClusterNode {
  readonly name: string;
  readonly state: string;
  readonly dungeons: number;
  readonly players: number;
  readonly load: number;
}

export interface Link {
  readonly name: string;
  readonly state: string;
  readonly reason: string | null;
  readonly escrow: number;
  readonly sent: number;
  readonly received: number;
  readonly visitors: number;
  readonly abroad: number;
  readonly last_trouble: string | null;
}

export interface Player {
  readonly name: string;
  readonly dungeon: string | null;
}

export interface Dungeon {
  readonly name: string;
  readonly state: string;
  readonly node?: string | null;
  readonly objects: number;
  readonly load: number;
}

export interface Sample {
  readonly id: number;
  readonly time_ms: number;
  readonly total: number;
  readonly dungeons: Record<string, number>;
}

export interface RealmEvent {
  readonly id: number;
  readonly kind: string;
  readonly source: string;
  readonly time_ms: number;
  readonly dungeon: string | null;
  readonly data: unknown;
}

export interface Page {
  readonly next: number | null;
}

/** The sidecar has answered, and has said no. */
export class Refusal extends Error {
  constructor(readonly status: number) {
    super(`the sidecar says ${status}`);
  }
}

export async function ask<Answer>(path: string): Promise<Answer> {
  // The page's address may hold a password, and fetch refuses one that does.
  const url = new URL(`api/${path}`, location.origin + location.pathname);
  const response = await fetch(url, { signal: AbortSignal.timeout(10_000) });
  if (!response.ok) throw new Refusal(response.status);
  return (await response.json()) as Answer;
}
