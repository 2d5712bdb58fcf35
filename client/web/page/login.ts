import type { Options } from "../model/index.js";
import { button, fill, find } from "./dom.js";
import { fillPhrases, phrase } from "./phrases.js";
import type { Session } from "./session.js";

export type Proof = Pick<Options, "name" | "password" | "pass" | "create" | "token" | "resumes">;

/** The form that is shown between visits. */
export class LoginForm {
  readonly #form = find(document, "#login", HTMLFormElement);
  readonly #fields = find(this.#form, "fieldset", HTMLFieldSetElement);
  readonly #name = find(this.#form, "[name=account]", HTMLInputElement);
  readonly #password = find(this.#form, "[name=password]", HTMLInputElement);
  readonly #problem = find(this.#form, ".problem", HTMLElement);
  readonly #sessions = find(this.#form, ".sessions", HTMLElement);
  readonly #cancel = find(this.#form, "[name=cancel]", HTMLElement);

  constructor(private readonly enter: (proof: Proof) => void) {
    fillPhrases(this.#form);
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const create = event.submitter?.getAttribute("name") === "create";
      enter({ name: this.#name.value.trim(), password: this.#password.value, create });
    });
  }

  /** It also offers to take up each session again, whoever has the character now. */
  ask(problem: string, sessions: readonly Session[]): void {
    this.#show(problem, false);
    fill(this.#sessions, ...sessions.map((session) => this.#offer(session)));
    if (sessions.length === 0) (this.#name.value === "" ? this.#name : this.#password).focus();
  }

  /** While a login is under way. One with news can be cancelled. */
  wait(news: string, cancel: () => void): void {
    this.#show(news, true);
    this.#cancel.onclick = cancel;
    fill(this.#sessions);
  }

  hide(): void {
    this.#password.value = "";
    this.#form.hidden = true;
  }

  #offer({ name, token }: Session): HTMLElement {
    const resume = (): void => this.enter({ name, token });
    const offer = button(phrase("page.login.resume", { name }), resume, "primary");
    return Object.assign(offer, { type: "button", name: "resume" });
  }

  #show(text: string, isBusy: boolean): void {
    this.#form.hidden = false;
    this.#fields.disabled = isBusy;
    this.#problem.textContent = text;
    this.#problem.classList.toggle("news", isBusy);
    this.#cancel.hidden = !isBusy || text === "";
  }
}
