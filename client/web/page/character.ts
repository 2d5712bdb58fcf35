// The character's vitals, which are always in sight, and its sheet, which has all of the panel.

import {
  type Effect,
  Health,
  isGuest,
  type LogEntry,
  type Realm,
  type Row,
} from "../model/index.js";
import { bar, button, fill, find, make } from "./dom.js";
import { offerGlyphs } from "./glyphs.js";
import { levelOf, phrase, timeOf } from "./phrases.js";
import { redrawer } from "./redraw.js";
import { everySecond, type Visit } from "./visit.js";

function gauge(label: HTMLElement, value: number, max: number, color = ""): HTMLElement {
  const level = bar({ points: value, max });
  if (CSS.supports("color", color)) level.style.setProperty("--level", color);
  const numbers = make("small", "", levelOf(value, max));
  return make("div", "gauge", make("div", "row", label, numbers), level);
}

/** The player's name, and the world's bars; or if it has none, the character's health. */
function gauges({ account, character, panel }: Realm): HTMLElement[] {
  const name = make("strong", "", account);
  const health = character.object?.get(Health);
  const bars = panel.rows.flatMap((row) =>
    row.kind === "bar" ? gauge(make("span", "", row.label), row.value, row.max, row.color) : [],
  );
  if (health && bars.length === 0) return [gauge(name, health.points, health.max)];
  return [make("div", "row name", name), ...bars];
}

/** Its attributes, and the world's values. */
function figures({ character, panel }: Realm): HTMLElement {
  const labels = new Set(panel.rows.map(({ label }) => label.toLowerCase()));
  const undeclared = [...character.attributes].filter(([name]) => !labels.has(name.toLowerCase()));
  const attributes = undeclared.map(([name, { base, computed }]) => {
    const value = make("b", computed > base ? "raised" : "", String(computed));
    const entry = make("span", "", `${name} `, value);
    entry.title = phrase("page.character.base", { base });
    return entry;
  });
  const values = panel.rows.flatMap((row) =>
    row.kind === "text" ? make("span", "", `${row.label} `, make("b", "", row.text)) : [],
  );
  return make("div", "attributes", ...attributes, ...values);
}

function chips(effects: readonly Effect[]): HTMLElement | undefined {
  const running = effects.filter(({ leftMs }) => leftMs > 0);
  const chipOf = ({ name, leftMs }: Effect): HTMLElement =>
    make("span", "", name, leftMs < Infinity && make("small", "", ` ${timeOf(leftMs)}`));
  return running.length > 0 ? make("div", "effects", ...running.map(chipOf)) : undefined;
}

function quest({ title, text, done }: LogEntry): HTMLElement {
  const heading = make("b", "", done ? phrase("page.character.done", { title }) : title);
  return make("div", done ? "quest done" : "quest", heading, text !== "" && make("p", "", text));
}

function chapter(row: Row): HTMLElement[] {
  if (row.kind !== "effects" && row.kind !== "log") return [];
  const parts = row.kind === "log" ? row.entries.map(quest) : (chips(row.effects) ?? []);
  const content = [parts].flat();
  if (content.length === 0) content.push(make("small", "", phrase("page.character.none")));
  return [make("h2", "", row.label), ...content];
}

export function showCharacter(visit: Visit, showAccount: () => void): void {
  const { realm, root, signal } = visit;
  const { character, panel } = realm;
  const effects = (): Effect[] =>
    panel.rows.flatMap((row) => (row.kind === "effects" ? row.effects : []));

  const sheet = find(root, ".sheet", HTMLElement);
  const account = button(phrase("page.account.open"), showAccount);
  account.dataset.key = "account";
  account.hidden = isGuest(realm.account);
  const glyphs = offerGlyphs(visit);
  const drawSheet = redrawer(sheet, signal, () =>
    fill(sheet, ...gauges(realm), figures(realm), ...panel.rows.flatMap(chapter), glyphs, account),
  );

  function draw(): void {
    const entries = panel.rows.flatMap((row) => (row.kind === "log" ? row.entries : []));
    const current = entries.find(({ done }) => !done);
    fill(
      find(root, ".vitals", HTMLElement),
      ...gauges(realm),
      figures(realm),
      chips(effects()),
      current && quest(current),
    );
    drawSheet();
  }
  character.changed.on(draw);
  panel.changed.on(draw);
  everySecond(visit, () => effects().length > 0 && draw());
  draw();
}
