// The abilities that the world has given keys.

import type { Ability, GameObject } from "../model/index.js";
import type { Chat } from "./chat.js";
import { fill, find, make } from "./dom.js";
import { gallery } from "./gallery.js";
import { iconOf } from "./looks.js";
import { phrase, timeOf } from "./phrases.js";
import { onKey, type Visit, whileChanging } from "./visit.js";

/** `begin` starts a line in the chat, and `aim` says what the pointer is on. */
export function showHotbar(
  visit: Visit,
  begin: Chat["begin"],
  aim: () => GameObject | undefined,
): void {
  const { realm, root, signal } = visit;
  const { commands, panel } = realm;
  const bar = find(root, ".hotbar", HTMLElement);
  /** They outlast each panel, or a click that spans one would be lost. */
  const buttons: HTMLButtonElement[] = [];

  function use({ verb }: Ability): void {
    const wanted = commands.find(verb)?.arguments ?? [];
    const [first, foe] = [wanted.find((it) => it.isObject), aim()];
    // One that is too far is refused as that, which is better than to hit another.
    const objects = first && foe && commands.fits({ ...first, range: 0 }, foe) ? [foe] : [];
    if (wanted.every((it) => it.isObject)) void realm.command(verb, ...objects);
    else begin(`/${verb} `, objects);
  }

  function addButton(): HTMLButtonElement {
    const button = bar.appendChild(make("button", ""));
    const index = buttons.push(button) - 1;
    button.addEventListener("click", () => panel.hotbar[index] && use(panel.hotbar[index]));
    return button;
  }

  const sweep = whileChanging(visit, () => {
    panel.hotbar.forEach(({ leftMs, cooldownMs }, i) => {
      const button = buttons[i];
      if (!button) return;
      button.classList.toggle("cooling", leftMs > 0);
      button.style.setProperty("--left", String(Math.min(1, leftMs / Math.max(1, cooldownMs))));
      find(button, "time", HTMLElement).textContent = leftMs > 0 ? timeOf(leftMs) : "";
    });
    return panel.hotbar.some(({ leftMs }) => leftMs > 0);
  });

  function draw(): void {
    for (const spare of buttons.splice(panel.hotbar.length)) spare.remove();
    panel.hotbar.forEach(({ verb, label, key, picture }, i) => {
      const button = buttons[i] ?? addButton();
      const name = label || verb;
      const help = commands.find(verb)?.help;
      button.title = help ? phrase("page.actions.explained", { action: name, help }) : name;
      button.setAttribute("aria-label", name);
      button.setAttribute("aria-keyshortcuts", key);
      fill(
        button,
        make("kbd", "", key.toUpperCase()),
        picture && iconOf(picture),
        make("span", "label", name),
        make("time", ""),
      );
    });
    sweep();
  }

  onKey(visit, (key, { code, repeat }) => {
    // By position too, since some keyboards have their digits shifted.
    const ability =
      panel.hotbar.find((it) => it.key === key) ??
      panel.hotbar.find((it) => code === `Digit${it.key}`);
    if (ability && !repeat) use(ability);
    return ability !== undefined;
  });
  panel.changed.on(draw);
  gallery.addEventListener("load", draw, { signal });
  draw();
}
