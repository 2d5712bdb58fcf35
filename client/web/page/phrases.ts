// The page's texts. They are in base/phrases/page.toml, and a world may reword them.

import type { Reasons } from "../model/index.js";

type Phrase = string | { readonly other: string; readonly one?: string; readonly zero?: string };
type Values = Readonly<Record<string, string | number | bigint>>;

const retryMs = 1000;

let phrases = new Map<string, Phrase>();

/** It keeps trying, since without them the page has no words to say what is wrong. */
export async function loadPhrases(): Promise<void> {
  for (;;) {
    try {
      const reply = await fetch("messages.json");
      phrases = new Map(Object.entries((await reply.json()) as Record<string, Phrase>));
      return;
    } catch (error) {
      console.warn("Cannot load messages.json", error);
      await new Promise((resolve) => setTimeout(resolve, retryMs));
    }
  }
}

/** A value is put in as it is, so braces in a player's text stay braces. */
export function phrase(key: string, values: Values = {}): string {
  const found = phrases.get(key) ?? key;
  const forms = typeof found === "string" ? { other: found } : found;
  const count = String(values.count);
  const special = count === "1" ? forms.one : count === "0" ? forms.zero : undefined;
  return (special ?? forms.other).replace(/\{\{|\{([^}]*)\}/g, (_, name?: string) =>
    name === undefined ? "{" : String(values[name] ?? ""),
  );
}

/** Words the elements of index.html, which name their texts in attributes. */
export function fillPhrases(root: ParentNode): void {
  for (const element of root.querySelectorAll<HTMLElement>("*")) {
    const { text, label, placeholder, title } = element.dataset;
    if (text) element.textContent = phrase(text);
    if (label) element.setAttribute("aria-label", phrase(label));
    if (title) element.title = phrase(title);
    if (placeholder) element.setAttribute("placeholder", phrase(placeholder));
  }
}

export function reasonsOfModel(): Partial<Reasons> {
  return {
    offline: phrase("page.connection.offline"),
    longLine: phrase("page.chat.too_long"),
    outOfView: phrase("page.deeds.out_of_view"),
    unanswered: phrase("page.connection.unanswered"),
    longLogin: phrase("page.login.too_long"),
    unreachable: phrase("page.connection.unreachable", { url: location.href }),
    otherProtocol: phrase("page.connection.other_protocol"),
    stalled: phrase("page.connection.not_sent"),
  };
}

export function isModelsOwn(reason: string): boolean {
  return Object.values(reasonsOfModel()).includes(reason);
}

export function levelOf(value: number, max: number): string {
  const brief = (number: number): number => Number(number.toFixed(1));
  return phrase("page.character.level", { value: brief(value), max: brief(max) });
}

/** Rounded up, in the one unit that suits it. */
export function timeOf(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 100) return phrase("page.character.seconds", { count: seconds });
  if (seconds < 6000) return phrase("page.character.minutes", { count: Math.ceil(seconds / 60) });
  return phrase("page.character.hours", { count: Math.ceil(seconds / 3600) });
}
