// The sidecar's status page. It asks again each second, so either side may restart under it.

import { find, make } from "../page/dom.js";
import {
  ask,
  type Dungeon,
  type Page,
  type RealmBoard,
  type Sample,
  type Snapshot,
  type Status,
} from "./api.js";
import { Feed } from "./feed.js";
import { chart, table, update, viewOf } from "./views.js";

const builtIn = ["realm", "dungeons", "online"];
const mostRows = 50;
const mostSamples = 3600;
const samplesInRow = 120;

const part = (id: string): HTMLElement => find(document, `#${id}`, HTMLElement);
const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

function board<Data>(name: string, more = ""): Promise<Snapshot<Data>> {
  return ask(`snapshots/${encodeURIComponent(name)}?limit=${mostRows}${more}`);
}

function rest({ total = 0 }: Snapshot): HTMLElement | false {
  return total > mostRows && make("p", "faint", `And ${total - mostRows} more.`);
}

function showState(text: string, isGood: boolean): void {
  part("state").className = isGood ? "good" : "bad";
  if (part("state").textContent !== text) part("state").textContent = text;
}

function showRealm({ connected, storage_error }: Status, { data }: Snapshot<RealmBoard>): void {
  if (!data) return;
  document.title = `${data.name}: status`;
  update(find(document, "h1", HTMLElement), new Text(data.name));
  const problems = connected ? [...data.problems] : [];
  if (storage_error !== null) problems.push(`the sidecar cannot save: ${storage_error}`);
  if (!connected) showState("Not connected: this is the last that the realm said", false);
  else showState(problems.length === 0 ? "Healthy" : "Unhealthy", problems.length === 0);
  update(part("problems"), ...problems.map((problem) => make("li", "", problem)));

  const minutes = Math.floor(data.uptime_ms / 60_000);
  const totals = {
    Players: data.players.toLocaleString(),
    Objects: data.objects.toLocaleString(),
    Transfers: data.transfers.toLocaleString(),
    Up: `${Math.floor(minutes / 60)} h ${minutes % 60} min`,
    Version: data.version,
  };
  const tiles = Object.entries(totals).map(([name, value]) =>
    make("div", "", make("dt", "faint", name), make("dd", "", value)),
  );
  update(part("totals"), ...tiles);
}

function showLoad(samples: readonly Sample[], dungeons: Snapshot<Dungeon[]>): void {
  const top = Math.max(0.001, ...samples.map(({ total }) => total));
  const since = new Date(samples[0]?.time_ms ?? Date.now()).toLocaleTimeString();
  const totals = samples.map(({ time_ms, total }): [number, number] => [time_ms, total]);
  update(
    part("chart"),
    chart(totals, top, "The load of all dungeons"),
    make("p", "faint", `All dungeons since ${since}. The top is ${percent(top)} of a core.`),
  );

  const recent = samples.slice(-samplesInRow);
  const busiest = Math.max(0.001, ...recent.flatMap((sample) => Object.values(sample.dungeons)));
  const rows = (dungeons.data ?? []).map(({ name, state, objects, load }) => {
    const points = recent.map(({ time_ms, dungeons: loads }): [number, number] => [
      time_ms,
      Object.hasOwn(loads, name) ? (loads[name] ?? 0) : 0,
    ]);
    const history = chart(points, busiest, `The load of ${name}`);
    return [name, state, objects.toLocaleString(), percent(load), history];
  });
  rows.sort(([a], [b]) =>
    typeof a === "string" && typeof b === "string" ? a.localeCompare(b) : 0,
  );
  const headings = ["Name", "State", "Objects", "Load", "Lately"];
  update(part("dungeons"), table(headings, rows), rest(dungeons));
}

async function showBoards(names: readonly string[], realm: RealmBoard | null): Promise<void> {
  const section = (name: string, ...content: (HTMLElement | false)[]): HTMLElement =>
    make("section", "", make("h2", "", name), ...content);
  const sections = [];
  for (const name of names) {
    const snapshot = await board(name);
    const { error, data } = snapshot;
    sections.push(section(name, error ? make("p", "bad", error) : viewOf(data), rest(snapshot)));
  }
  const sweeps = (realm?.sweeps ?? []).map(({ name, dungeon, runs, busy_us }) => [
    name,
    dungeon,
    String(runs),
    `${(busy_us / Math.max(1, runs) / 1000).toFixed(3)} ms`,
  ]);
  const costs = table(["Name", "Dungeon", "Runs", "Each costs"], sweeps);
  update(part("boards"), ...sections, sweeps.length > 0 && section("Sweeps", costs));
}

const feed = new Feed();
let samples: Sample[] = [];

async function refresh(): Promise<void> {
  const status = await ask<Status>("status");
  await feed.refresh();
  if (!builtIn.every((name) => status.boards.includes(name)))
    return showState("Waiting for a realm to connect", false);

  for (let isMore = true; isMore; ) {
    const after = samples.at(-1)?.id ?? 0;
    const page = await ask<Page & { samples: Sample[] }>(`load?after=${after}&limit=1000`);
    samples = [...samples, ...page.samples].slice(-mostSamples);
    isMore = page.next !== null;
  }
  const realm = await board<RealmBoard>("realm");
  showRealm(status, realm);
  showLoad(samples, await board<Dungeon[]>("dungeons", "&most=load"));
  const online = await board<{ name: string; dungeon: string | null }[]>("online");
  const players = (online.data ?? []).map(({ name, dungeon }) => [name, dungeon ?? ""]);
  update(part("online"), table(["Name", "Dungeon"], players), rest(online));
  await showBoards(
    status.boards.filter((name) => !builtIn.includes(name)),
    realm.data,
  );
}

for (;;) {
  await refresh().catch(() => {
    showState("The sidecar does not answer", false);
    // It may come back with another database.
    samples = [];
  });
  await new Promise((resolve) => setTimeout(resolve, 1000));
}
