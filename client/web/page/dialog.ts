// The menu that the world has opened. Its elements last from one update to the next, so that an
// update loses no focus, no scroll position and no click that is under way.

import type { Choice, Menu } from "../model/index.js";
import { fill, find, make } from "./dom.js";
import { EntryForm } from "./entry.js";
import { gallery } from "./gallery.js";
import { iconOf } from "./looks.js";
import { onKey, type Visit } from "./visit.js";

const mostKeyedChoices = 9;

function keyOf({ id, title, text, choices }: Menu): string {
  return id || JSON.stringify([title, text, choices.length]);
}

function drawChoice(button: HTMLButtonElement, choice: Choice, number: number): void {
  const { label, detail, picture, disabled } = choice;
  const key = make("kbd", "", number <= mostKeyedChoices && String(number));
  key.setAttribute("aria-hidden", "true");
  button.disabled = disabled;
  fill(
    button,
    key,
    picture && iconOf(picture),
    make("span", "label", label),
    detail !== "" && make("span", "detail", detail),
  );
}

export function showDialog(visit: Visit): void {
  const { realm, root, signal } = visit;
  const { menus } = realm;
  const dialog = find(root, ".dialog", HTMLElement);
  const body = find(dialog, ".body", HTMLElement);
  const list = find(dialog, ".choices", HTMLElement);
  const form = new EntryForm(visit);
  const buttons: HTMLButtonElement[] = [];
  /** Until all is closed, so that a long list is where it was after a question about one choice. */
  const scrolls = new Map<string, number>();
  let shown: Menu | undefined;

  function addButton(): HTMLButtonElement {
    const button = list.appendChild(make("button", ""));
    const number = buttons.push(button);
    button.addEventListener("click", () => void menus.choose(number));
    return button;
  }

  function draw({ title, text, picture, choices }: Menu): void {
    fill(find(dialog, "h2", HTMLElement), picture && iconOf(picture), make("span", "", title));
    find(dialog, ".text", HTMLElement).textContent = text;
    for (const spare of buttons.splice(choices.length)) spare.remove();
    choices.forEach((choice, i) => drawChoice(buttons[i] ?? addButton(), choice, i + 1));
  }

  function follow(isUpdate: boolean): void {
    const menu = menus.current;
    const hadFocus = list.contains(document.activeElement);
    if (shown) scrolls.set(keyOf(shown), body.scrollTop);
    if (!menu) scrolls.clear();
    shown = menu;
    dialog.hidden = !menu;
    if (menu) draw(menu);
    form.show(menu?.entry, isUpdate);
    if (menu && !isUpdate) body.scrollTop = scrolls.get(keyOf(menu)) ?? 0;
    if (!isUpdate && hadFocus) buttons.find((it) => !it.disabled)?.focus({ preventScroll: true });
  }

  find(dialog, "[name=close]", HTMLElement).addEventListener("click", () => void menus.close());
  onKey(visit, (key, { code, repeat }) => {
    if (!menus.current || body.offsetParent === null) return false;
    if (key === "enter") return form.focus();
    // By position too, since some keyboards have their digits shifted.
    const number = Number(/^Digit(\d)$/.exec(code)?.[1] ?? key);
    const choice = menus.current.choices[number - 1];
    if (choice && !choice.disabled && !repeat) void menus.choose(number);
    if (key === "escape" && !repeat) void menus.close();
    return choice !== undefined || key === "escape";
  });
  menus.changed.on(follow);
  gallery.addEventListener("load", () => menus.current && draw(menus.current), { signal });
  follow(false);
}
