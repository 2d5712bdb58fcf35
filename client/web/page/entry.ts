import type { Entry } from "../model/index.js";
import { find } from "./dom.js";
import { phrase } from "./phrases.js";
import { touchScreen, type Visit } from "./visit.js";

/** The part of a menu in which the player enters an amount or a line of text. */
export class EntryForm {
  readonly #form: HTMLFormElement;
  readonly #amount: HTMLInputElement;
  readonly #slider: HTMLInputElement;
  readonly #line: HTMLInputElement;
  readonly #root: HTMLElement;
  #entry: Entry | undefined;
  /** Whether the last thing that the player did was to choose or to enter something. */
  #hasAsked = false;

  constructor({ realm, root, signal }: Visit) {
    const form = find(root, ".dialog form", HTMLFormElement);
    this.#root = root;
    this.#form = form;
    this.#amount = find(form, "[name=amount]", HTMLInputElement);
    this.#slider = find(form, "[name=slider]", HTMLInputElement);
    this.#line = find(form, "[name=line]", HTMLInputElement);

    const onClick = (name: string, work: () => void): void =>
      find(form, `[name=${name}]`, HTMLElement).addEventListener("click", work);
    onClick("less", () => this.#setAmount(this.#readAmount() - 1n));
    onClick("more", () => this.#setAmount(this.#readAmount() + 1n));
    onClick("most", () => this.#setAmount(BigInt(this.#amount.max)));
    this.#slider.addEventListener("input", () =>
      this.#setAmount(BigInt(Math.round(this.#slider.valueAsNumber))),
    );
    this.#amount.addEventListener("input", () => (this.#slider.value = this.#amount.value));
    this.#line.addEventListener("input", () => this.#checkLine());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      void realm.menus.enter(this.#entry?.kind === "line" ? this.#line.value : this.#readAmount());
    });
    form.addEventListener("keydown", ({ key, target }) => {
      if (key === "Escape" && target instanceof HTMLInputElement) void realm.menus.close();
    });

    const options = { signal, capture: true };
    addEventListener("click", () => (this.#hasAsked = true), options);
    addEventListener(
      "keydown",
      ({ code }) => (this.#hasAsked = !/^(Arrow|Key[WASD])/.test(code)),
      options,
    );
  }

  /** An update keeps what the player has entered. */
  show(entry: Entry | undefined, isUpdate: boolean): void {
    const isKept = isUpdate && entry?.kind === this.#entry?.kind;
    this.#entry = entry;
    this.#form.hidden = !entry;
    for (const part of this.#form.querySelectorAll("fieldset")) {
      part.hidden = part.disabled = part.className !== entry?.kind;
    }
    if (entry?.kind === "amount") {
      const range = { min: String(entry.least), max: String(entry.most) };
      for (const input of [this.#amount, this.#slider]) Object.assign(input, range);
      this.#setAmount(isKept ? this.#readAmount() : entry.usual);
    }
    if (!isKept) this.#line.value = "";
    this.#checkLine();
    // Who is walking, or talking, keeps the keyboard. A finger has the steppers.
    const isTalking = this.#root.querySelector(".chat :focus") !== null;
    const needsKeys = entry?.kind === "line" || !touchScreen.matches;
    if (!isKept && this.#hasAsked && !isTalking && needsKeys) this.focus();
  }

  /** Says whether there is a field. */
  focus(): boolean {
    if (!this.#entry) return false;
    const field = this.#entry.kind === "line" ? this.#line : this.#amount;
    field.focus();
    field.select();
    return true;
  }

  #readAmount(): bigint {
    const { value } = this.#amount;
    const number = Math.round(Number(value));
    return BigInt(/^-?\d+$/.test(value) ? value : Number.isFinite(number) ? number : 0);
  }

  #setAmount(wanted: bigint): void {
    if (this.#entry?.kind !== "amount") return;
    const { least, most } = this.#entry;
    const amount = String(wanted < least ? least : wanted > most ? most : wanted);
    if (this.#amount.value !== amount) this.#amount.value = amount;
    this.#slider.value = amount;
  }

  /** The limit counts bytes, which `maxlength` does not. */
  #checkLine(): void {
    const most = this.#entry?.kind === "line" ? this.#entry.mostBytes : Infinity;
    const isTooLong = new TextEncoder().encode(this.#line.value).length > most;
    this.#line.setCustomValidity(isTooLong ? phrase("page.menu.too_long") : "");
  }
}
