import { fill, find, make } from "../page/dom.js";
import { ask, type Page, type RealmEvent } from "./api.js";
import { isRecord, textOf } from "./views.js";

const pageSize = 50;

function narrate({ kind, source, data }: RealmEvent): string {
  if (!isRecord(data)) return textOf(data);
  if (source === "script") return typeof data.text === "string" ? data.text : textOf(data);
  const name = (key: string): string => {
    const mention = data[key];
    return isRecord(mention) ? textOf(mention.name) : "";
  };
  if (kind === "login" || kind === "logout") return textOf(data.account);
  if (kind === "transfer") return `${name("object")} left for ${textOf(data.to)}`;
  if (kind === "trade") {
    // An earlier release told only the name.
    const goods = textOf(data.goods) || name("object");
    return `${name("actor")} gave ${goods} to ${name("holder")}`;
  }
  if (kind === "death") return `${name("object")} died${data.actor ? `, by ${name("actor")}` : ""}`;
  if (kind === "shutdown") return "The realm stopped";
  if (kind !== "gap") return textOf(data);
  if (data.dropped === null)
    return "The daemon was restarted or replaced; events may be missing here";
  return `${textOf(data.dropped)} events are missing here`;
}

function rowOf(event: RealmEvent): HTMLElement {
  const time = make("time", "faint", new Date(event.time_ms).toLocaleString());
  const where = make("span", "faint", event.dungeon ?? "");
  const heading = make("div", "", make("b", "", event.kind), where, time);
  return make("li", "", heading, narrate(event));
}

/** The latest events. Once older ones are asked for, it holds still until they have been read. */
export class Feed {
  readonly #list = find(document, "#events", HTMLElement);
  readonly #kind = find(document, "#kind", HTMLInputElement);
  readonly #older = find(document, "#older", HTMLButtonElement);
  readonly #latest = find(document, "#latest", HTMLButtonElement);
  #next: number | null = null;
  #shown = "";

  constructor() {
    const resume = (): void => {
      this.#latest.hidden = true;
      this.#shown = "";
      this.refresh().catch(() => undefined);
    };
    this.#kind.addEventListener("input", resume);
    this.#latest.addEventListener("click", resume);
    this.#older.addEventListener("click", () => void this.#goBack().catch(() => undefined));
  }

  async refresh(): Promise<void> {
    const isLive = (): boolean => this.#latest.hidden;
    if (!isLive()) return;
    const kind = this.#kind.value;
    const { events, next } = await this.#ask("");
    const shown = `${events[0]?.id ?? 0} ${kind}`;
    if (!isLive() || kind !== this.#kind.value || shown === this.#shown) return;
    this.#shown = shown;
    fill(this.#list, ...events.map(rowOf));
    this.#note(next);
  }

  async #goBack(): Promise<void> {
    this.#latest.hidden = false;
    const before = this.#next;
    const { events, next } = await this.#ask(`&before=${before ?? 0}`);
    if (before !== this.#next) return;
    this.#list.append(...events.map(rowOf));
    this.#note(next);
  }

  #ask(more: string): Promise<Page & { events: RealmEvent[] }> {
    const kind = encodeURIComponent(this.#kind.value.trim());
    return ask(`events?limit=${pageSize}&kind=${kind}${more}`);
  }

  #note(next: number | null): void {
    this.#next = next;
    this.#older.hidden = next === null;
  }
}
