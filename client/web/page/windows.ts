import { find } from "./dom.js";
import { onKey, type Visit } from "./visit.js";

const keys = { pack: "i", sheet: "c" };
type Name = keyof typeof keys;
const names = ["pack", "sheet"] as const;

/** As in game.css. There the world's menu shares their place, and folds up while one is shown. */
const smallScreen = matchMedia("(max-width: 900px), (max-height: 480px)");

/** Shows the items or the character sheet, which take turns in one place. */
export class Windows {
  readonly #root: HTMLElement;
  #shown: Name | undefined;

  constructor(visit: Visit) {
    const { realm, root } = visit;
    this.#root = root;
    for (const name of names) {
      this.#buttonOf(name).addEventListener("click", () => this.toggle(name));
    }
    onKey(visit, (key) => {
      const name = names.find((it) => keys[it] === key);
      if (name) this.toggle(name);
      return name !== undefined;
    });
    const makeWay = (): void => void (smallScreen.matches && this.show(undefined));
    realm.menus.changed.on((isUpdate) => realm.menus.current && !isUpdate && makeWay());
    find(root, ".dialog h2", HTMLElement).addEventListener("click", makeWay);
    this.show(this.#usual());
  }

  show(shown: Name | undefined): void {
    this.#shown = shown;
    for (const name of names) {
      find(this.#root, `.${name}`, HTMLElement).hidden = name !== shown;
      this.#buttonOf(name).setAttribute("aria-expanded", String(name === shown));
    }
  }

  toggle(name: Name): void {
    this.show(name !== this.#shown ? name : name === "sheet" ? this.#usual() : undefined);
  }

  #usual(): Name | undefined {
    return smallScreen.matches ? undefined : "pack";
  }

  #buttonOf(name: Name): HTMLElement {
    return find(this.#root, `.tools [name=${name}]`, HTMLElement);
  }
}
