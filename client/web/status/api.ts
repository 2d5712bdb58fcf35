// What realm-sidecar serves. docs/bridge.md has the details.

export interface Status {
  readonly connected: boolean;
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
}

export interface Dungeon {
  readonly name: string;
  readonly state: string;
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

export async function ask<Answer>(path: string): Promise<Answer> {
  const response = await fetch(`api/${path}`, { signal: AbortSignal.timeout(10_000) });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return (await response.json()) as Answer;
}
