import { button, make } from "./dom.js";
import { phrase } from "./phrases.js";

/** The row of a stack's menu in which the player says how many its entries are about. */
export class Amount {
  readonly element: HTMLElement;

  readonly #field = make("input", "");

  /** It begins with all of them. */
  constructor(private readonly count: number) {
    Object.assign(this.#field, { type: "number", inputMode: "numeric", min: 1, max: count });
    this.#field.ariaLabel = phrase("page.menu.amount");
    this.#field.addEventListener("focus", () => this.#field.select());
    this.#field.addEventListener("change", () => this.#set(this.#value));
    this.#set(count);
    const stepper = (sign: string, label: string, next: () => number): HTMLElement =>
      Object.assign(
        button(sign, () => this.#set(next())),
        { ariaLabel: label },
      );
    this.element = make(
      "div",
      "amount",
      stepper("−", phrase("page.menu.less"), () => this.#value - 1),
      this.#field,
      // From all of them it goes round to one, which would else be the farthest to reach.
      stepper("+", phrase("page.menu.more"), () => (this.#value % count) + 1),
      stepper("½", phrase("page.menu.half"), () => Math.floor(this.#value / 2)),
    );
  }

  /** Undefined for all of them. */
  get part(): number | undefined {
    return this.#value < this.count ? this.#value : undefined;
  }

  get #value(): number {
    return this.#clamp(Math.floor(this.#field.valueAsNumber) || 1);
  }

  #set(wanted: number): void {
    this.#field.value = String(this.#clamp(wanted));
  }

  #clamp(number: number): number {
    return Math.max(1, Math.min(this.count, number));
  }
}
