import type { Realm } from "../model/index.js";
import type { Chart } from "../model/map.js";
import type { Landmarks, LandmarkSketch } from "./landmarks.js";
import { load, realmPath, store } from "./storage.js";
import type { Visit } from "./visit.js";

interface Page {
  readonly chart: Chart;
  readonly landmarks: LandmarkSketch[];
}

/** Each stored page's key and length. The one that was saved longest ago is first. */
type Index = [key: string, length: number][];

const indexKey = "maps";
/** 131,072 cells of one dungeon. */
const mostChunks = 2048;
/** For all realms, accounts and dungeons together. Private dungeons come and go without end. */
const mostPages = 64;
const mostCharacters = 1_000_000;
const saveEveryMs = 5000;

function loadIndex(): Index {
  const index = load("local", indexKey);
  return Array.isArray(index) ? (index as Index) : [];
}

/** Keeps in the browser what this character has seen of each dungeon, for its next visit. */
export class Explored {
  readonly #realm: Realm;
  readonly #prefix: string;
  /** Those whose stored page has been read, and so may be written over. */
  readonly #recalled = new Set<string>();
  readonly #unsaved = new Set<string>();
  #isForgotten = false;

  constructor(
    { realm, signal }: Visit,
    private readonly landmarks: Landmarks,
  ) {
    this.#realm = realm;
    this.#prefix = `map:${JSON.stringify([realmPath, realm.name, realm.account, realm.character.id])}`;
    realm.updated.on(() => this.#recall());
    realm.map.changed.on(() => this.#unsaved.add(realm.map.dungeon));
    const timer = setInterval(() => this.#save(), saveEveryMs);
    document.addEventListener("visibilitychange", () => this.#save(), { signal });
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      this.#save();
    });
    this.#recall();
  }

  /** All of this character's, for good. */
  forget(): void {
    this.#isForgotten = true;
    const isOwn = ([key]: Index[number]): boolean => key.startsWith(this.#prefix);
    const index = loadIndex();
    for (const [key] of index.filter(isOwn)) store("local", key, undefined);
    const others = index.filter((it) => !isOwn(it));
    store("local", indexKey, others);
  }

  /** It waits for a whole view, which shows whether the map is still the same. */
  #recall(): void {
    const { map, hasWholeView } = this.#realm;
    if (!hasWholeView || this.#recalled.has(map.dungeon)) return;
    this.#recalled.add(map.dungeon);
    this.#unsaved.add(map.dungeon);
    const page = load("local", this.#prefix + map.dungeon) as Page | undefined;
    try {
      if (page && map.recall(page.chart)) this.landmarks.recall(page.landmarks);
    } catch (error) {
      console.warn(`Cannot read the stored map of ${map.dungeon}`, error);
    }
  }

  #save(): void {
    for (const dungeon of this.#unsaved) {
      if (this.#isForgotten || !this.#recalled.has(dungeon)) continue;
      this.#unsaved.delete(dungeon);
      const chart = this.#realm.map.chart(dungeon, mostChunks);
      put(this.#prefix + dungeon, { chart, landmarks: this.landmarks.sketch(dungeon) });
    }
  }
}

function put(key: string, page: Page): void {
  const { length } = JSON.stringify(page);
  if (length > mostCharacters) return;
  const index = loadIndex().filter(([other]) => other !== key);
  index.push([key, length]);
  const total = (): number => index.reduce((sum, [, each]) => sum + each, 0);
  while (index.length > mostPages || total() > mostCharacters) {
    const [oldest] = index.shift() ?? [];
    if (oldest) store("local", oldest, undefined);
  }
  store("local", indexKey, index);
  store("local", key, page);
}
