import { fill, find } from "./dom.js";
import { onKey, type Visit } from "./visit.js";

const keys = { pack: "i", sheet: "c" };
type Name = keyof typeof keys;
const names = ["pack", "sheet"] as const;

/** As in game.css. There the world's menu shares their place, and folds up while one is shown. */
const smallScreen = matchMedia("(max-width: 900px), (max-height: 480px)");

/**
 * Shows the items, the character sheet or a card, which take turns in one place. A card is
 * something of the page's own to read or to answer.
 */
export class Windows {
  readonly #root: HTMLElement;
  readonly #card: HTMLElement;
  /** What is shown when there is no card. */
  #shown: Name | undefined;
  #cardStays = false;

  constructor(visit: Visit) {
    const { realm, root } = visit;
    this.#root = root;
    this.#card = find(root, ".card", HTMLElement);
    for (const name of names) {
      this.#buttonOf(name).addEventListener("click", () => this.toggle(name));
    }
    onKey(visit, (key) => {
      const name = names.find((it) => keys[it] === key);
      if (name) this.toggle(name);
      if (key === "escape") this.closeCard();
      return name !== undefined;
    });
    find(this.#card, "[name=close]", HTMLElement).addEventListener("click", () => this.closeCard());
    this.#card.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      this.closeCard();
    });
    const makeWay = (): void => void (smallScreen.matches && this.show(undefined));
    realm.menus.changed.on(
      (isUpdate) => realm.menus.current && !isUpdate && !this.#cardStays && makeWay(),
    );
    find(root, ".dialog h2", HTMLElement).addEventListener("click", makeWay);
    this.show(this.#usual());
  }

  show(shown: Name | undefined): void {
    this.#shown = shown;
    this.#cardStays = false;
    this.#card.hidden = true;
    // It may hold a password.
    fill(find(this.#card, ".body", HTMLElement));
    this.#reveal(shown);
  }

  toggle(name: Name): void {
    const isShown = name === this.#shown && this.#card.hidden;
    this.show(!isShown ? name : name === "sheet" ? this.#usual() : undefined);
  }

  /** One that `stays` does not make way for a menu that the world opens. */
  showCard(title: string, content: HTMLElement[], { stays = false } = {}): void {
    const body = find(this.#card, ".body", HTMLElement);
    this.#reveal(undefined);
    this.#cardStays = stays;
    this.#card.hidden = false;
    find(this.#card, "h2", HTMLElement).textContent = title;
    fill(body, ...content);
    body.scrollTop = 0;
  }

  closeCard(): void {
    this.show(this.#shown);
  }

  #reveal(shown: Name | undefined): void {
    for (const name of names) {
      find(this.#root, `.${name}`, HTMLElement).hidden = name !== shown;
      this.#buttonOf(name).setAttribute("aria-expanded", String(name === shown));
    }
  }

  #usual(): Name | undefined {
    return smallScreen.matches ? undefined : "pack";
  }

  #buttonOf(name: Name): HTMLElement {
    return find(this.#root, `.tools [name=${name}]`, HTMLElement);
  }
}
