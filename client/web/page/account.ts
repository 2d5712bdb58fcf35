import { type Answer, isGuest, type Realm } from "../model/index.js";
import { button, find, make } from "./dom.js";
import type { Explored } from "./explored.js";
import { phrase } from "./phrases.js";
import { endSession } from "./session.js";
import type { Visit } from "./visit.js";
import type { Windows } from "./windows.js";

function passwordField(label: string, autocomplete: AutoFill): [HTMLElement, HTMLInputElement] {
  const input = make("input", "");
  Object.assign(input, { type: "password", required: true, autocomplete });
  return [make("label", "", label, input), input];
}

/** The cards for logging out, changing the password and deleting the account. */
export class Account {
  readonly #realm: Realm;

  constructor(
    { realm, root }: Visit,
    private readonly windows: Windows,
    private readonly explored: Explored,
  ) {
    this.#realm = realm;
    find(root, "[name=leave]", HTMLElement).addEventListener("click", () => this.#askToLeave());
  }

  show(): void {
    this.windows.showCard(phrase("page.account.title", { name: this.#realm.account }), [
      button(phrase("page.account.change_password"), () => this.#askForPassword()),
      button(phrase("page.account.delete"), () => this.#askToDelete()),
    ]);
  }

  #askToLeave(): void {
    const leave = (): void => {
      // At once, in case the tab is closed before the realm has answered.
      endSession(this.#realm.account, true);
      this.#realm.quit();
    };
    const yes = button(phrase("page.tools.log_out"), leave, "primary");
    const no = button(phrase("page.account.stay"), () => this.windows.closeCard());
    this.windows.showCard(phrase("page.account.log_out"), [
      make("div", "row", yes, no),
      isGuest(this.#realm.account)
        ? make("p", "", phrase("page.account.guest"))
        : button(phrase("page.account.open"), () => this.show()),
    ]);
  }

  #askForPassword(): void {
    const [first, present] = passwordField(phrase("page.account.present"), "current-password");
    const [second, wanted] = passwordField(phrase("page.account.wanted"), "new-password");
    const [third, again] = passwordField(phrase("page.account.again"), "new-password");
    this.#ask(phrase("page.account.change_password"), [first, second, third], "primary", () =>
      wanted.value === again.value
        ? this.#realm.changePassword(present.value, wanted.value)
        : Promise.resolve({ done: false, reason: phrase("page.account.differ") }),
    );
  }

  #askToDelete(): void {
    const warning = make("p", "", phrase("page.account.warning", { name: this.#realm.account }));
    const [field, password] = passwordField(phrase("page.account.present"), "current-password");
    this.#ask(phrase("page.account.delete"), [warning, field], "danger", async () => {
      const answer = await this.#realm.deleteAccount(password.value);
      if (answer.done) this.explored.forget();
      return answer;
    });
  }

  /** The card stays, with the reason, until the deed is done. */
  #ask(title: string, parts: HTMLElement[], look: string, deed: () => Promise<Answer>): void {
    // For a password manager, which else does not know whose password this is.
    const name = make("input", "");
    Object.assign(name, { hidden: true, autocomplete: "username", value: this.#realm.account });
    const problem = make("p", "problem");
    problem.role = "alert";
    const submit = make("button", look, title);
    const form = make("form", "", name, ...parts, problem, submit);
    const send = async (): Promise<void> => {
      submit.disabled = true;
      const answer = await deed();
      submit.disabled = false;
      if (!form.isConnected) return;
      if (answer.done) return this.windows.closeCard();
      problem.textContent = answer.reason;
      submit.scrollIntoView({ block: "nearest" });
    };
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      void send();
    });
    this.windows.showCard(title, [form], { stays: true });
  }
}
