// The sidecar's status page. It asks again each second, so either side may restart under it.

import { find, make } from "../page/dom.js";
import {
  ask,
  type Dungeon,
  type Page,
  type Player,
  type RealmBoard,
  Refusal,
  type Sample,
  type Snapshot,
  type Status,
} from "./api.js";
import { areFailures, viewOfFailures } from "./failures.js";
import { Feed } from "./feed.js";
import { areLinks, viewOfLink } from "./links.js";
import { judge, type Knowledge, span, type Verdict } from "./verdict.js";
import { chart, table, update, viewOf } from "./views.js";

const builtIn = ["realm", "dungeons", "online"];
const mostRows = 50;
const mostSamples = 3600;
const samplesInRow = 120;
const troubles: Record<number, string> = {
  401: "The sidecar wants its password: reload this page",
  429: "Too many wrong passwords have come from this address: wait a minute",
};

const part = (id: string): HTMLElement => find(document, `#${id}`, HTMLElement);
const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

function board<Data>(name: string, more = ""): Promise<Snapshot<Data>> {
  return ask(`snapshots/${encodeURIComponent(name)}?limit=${mostRows}${more}`);
}

function rest({ total = 0 }: Snapshot): HTMLElement | false {
  return total > mostRows && make("p", "faint", `And ${total - mostRows} more.`);
}

let known: Knowledge | null = null;
let trouble: string | null = null;
let realm: RealmBoard | null = null;
let online: Snapshot<Player[]> | null = null;

/** All that goes out of date. It runs by the clock, so that it needs no answer to turn red. */
function showPresent(): void {
  const { headline, isGood, tense, problems, age } = judge(known, trouble, Date.now());
  document.body.dataset.tense = tense;
  part("state").className = isGood ? "good" : "bad";
  update(part("state"), new Text(headline));
  update(part("age"), new Text(age));
  update(part("problems"), ...problems.map((problem) => make("li", "", problem)));
  if (!realm || !online) return;

  showRealm(realm, tense);
  const players = (online.data ?? []).map(({ name, dungeon }) => [name, dungeon ?? ""]);
  if (tense === "unknown") update(part("online"), make("p", "faint", "Not known."));
  else update(part("online"), table(["Name", "Dungeon"], players), rest(online));
}

function showRealm(data: RealmBoard, tense: Verdict["tense"]): void {
  document.title = `${data.name}: status`;
  update(find(document, "h1", HTMLElement), new Text(data.name));
  const totals = {
    Players: tense === "unknown" ? "?" : data.players.toLocaleString(),
    Objects: data.objects.toLocaleString(),
    Transfers: data.transfers.toLocaleString(),
    [tense === "present" ? "Up" : "Was up"]: span(data.uptime_ms),
    Version: data.version,
  };
  const tiles = Object.entries(totals).map(([name, value]) =>
    make("div", "", make("dt", "faint", name), make("dd", "", value)),
  );
  update(part("totals"), ...tiles);

  const nodes = (data.nodes ?? []).map(({ name, state, dungeons, players, load }) => [
    name,
    make("span", state === "fenced" ? "bad" : "", state),
    dungeons.toLocaleString(),
    players.toLocaleString(),
    percent(load),
  ]);
  part("cluster").hidden = nodes.length === 0;
  update(part("nodes"), table(["Name", "State", "Dungeons", "Players", "Load"], nodes));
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
  const isCluster = (realm?.nodes ?? []).length > 0;
  const rows = (dungeons.data ?? []).map(({ name, state, node, objects, load }) => {
    const points = recent.map(({ time_ms, dungeons: loads }): [number, number] => [
      time_ms,
      Object.hasOwn(loads, name) ? (loads[name] ?? 0) : 0,
    ]);
    const history = chart(points, busiest, `The load of ${name}`);
    const where = isCluster ? [node ?? "none"] : [];
    return [name, state, ...where, objects.toLocaleString(), percent(load), history];
  });
  rows.sort(([a], [b]) =>
    typeof a === "string" && typeof b === "string" ? a.localeCompare(b) : 0,
  );
  const headings = ["Name", "State", ...(isCluster ? ["Node"] : []), "Objects", "Load", "Lately"];
  update(part("dungeons"), table(headings, rows), rest(dungeons));
}

async function showBoards(names: readonly string[]): Promise<void> {
  const section = (name: string, ...content: (HTMLElement | false)[]): HTMLElement =>
    make("section", "", make("h2", "", name), ...content);
  const sections = [];
  let links: (HTMLElement | false)[] = [];
  let failures: (HTMLElement | false)[] = [];
  for (const name of names) {
    const snapshot = await board(name);
    const { error, data } = snapshot;
    if (name === "links" && !error && areLinks(data)) {
      links = [...data.map(viewOfLink), rest(snapshot)];
      continue;
    }
    if (name === "errors" && !error && areFailures(data)) {
      failures = [viewOfFailures(data), rest(snapshot)];
      continue;
    }
    sections.push(section(name, error ? make("p", "bad", error) : viewOf(data), rest(snapshot)));
  }
  part("failing").hidden = failures.length === 0;
  update(part("failures"), ...failures);
  part("linked").hidden = links.length === 0;
  update(part("links"), ...links);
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

async function refreshPresent(): Promise<void> {
  const askedAt = Date.now();
  let status = await ask<Status>("status");
  if (builtIn.every((name) => status.boards.includes(name))) {
    online = await board<Player[]>("online");
    realm = (await board<RealmBoard>("realm")).data;
  } else {
    status = { ...status, realm: "awaited" };
  }
  known = { status, problems: realm?.problems ?? [], askedAt };
  trouble = null;
  showPresent();
}

async function refreshDetails(): Promise<void> {
  if (!known || trouble !== null) return;
  const { status } = known;
  await feed.refresh();
  if (status.realm === "awaited") return;
  for (let isMore = true; isMore; ) {
    const after = samples.at(-1)?.id ?? 0;
    const page = await ask<Page & { samples: Sample[] }>(`load?after=${after}&limit=1000`);
    samples = [...samples, ...page.samples].slice(-mostSamples);
    isMore = page.next !== null;
  }
  showLoad(samples, await board<Dungeon[]>("dungeons", "&most=load"));
  await showBoards(status.boards.filter((name) => !builtIn.includes(name)));
}

/** It ends at a password that no longer holds, since each question would count as a guess. */
async function poll(refresh: () => Promise<void>): Promise<void> {
  for (let status = 0; status !== 401; ) {
    try {
      await refresh();
    } catch (error) {
      status = error instanceof Refusal ? error.status : 0;
      trouble = troubles[status] ?? "The sidecar does not answer";
      // It may come back with another database.
      samples = [];
      showPresent();
    }
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

setInterval(showPresent, 500);
document.addEventListener("visibilitychange", showPresent);
// Apart, so that slow details do not age the verdict.
await Promise.all([poll(refreshPresent), poll(refreshDetails)]);
