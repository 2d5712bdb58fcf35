import type { Options } from "../model/index.js";
import { find } from "./dom.js";
import { fillPhrases, phrase } from "./phrases.js";
import type { Session } from "./session.js";

export type Proof = Pick<Options, "name" | "password" | "create" | "token" | "resumes">;

/** The form that is shown between visits. */
export class LoginForm {
  readonly #form = find(document, "#login", HTMLFormElement);
  readonly #fields = find(this.#form, "fieldset", HTMLFieldSetElement);
  readonly #name = find(this.#form, "[name=account]", HTMLInputElement);
  readonly #password = find(this.#form, "[name=password]", HTMLInputElement);
  readonly #problem = find(this.#form, ".problem", HTMLElement);
  readonly #resume = find(this.#form, "[name=resume]", HTMLElement);
  readonly #cancel = find(this.#form, "[name=cancel]", HTMLElement);

  constructor(
    private readonly enter: (proof: Proof) => void,
    cancel: () => void,
  ) {
    fillPhrases(this.#form);
    this.#cancel.addEventListener("click", cancel);
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      const create = event.submitter?.getAttribute("name") === "create";
      enter({ name: this.#name.value.trim(), password: this.#password.value, create });
    });
  }

  /** With a session, it also offers to take that up again, whoever has the character now. */
  ask(problem: string, session: Session | undefined): void {
    this.#show(problem, false);
    this.#resume.hidden = !session;
    if (!session) return (this.#name.value === "" ? this.#name : this.#password).focus();
    const { name, token } = session;
    this.#resume.textContent = phrase("page.login.resume", { name });
    this.#resume.onclick = () => this.enter({ name, token });
  }

  /** While a login is under way. One with news can be cancelled. */
  wait(news: string): void {
    this.#show(news, true);
    this.#resume.hidden = true;
  }

  hide(): void {
    this.#password.value = "";
    this.#form.hidden = true;
  }

  #show(text: string, isBusy: boolean): void {
    this.#form.hidden = false;
    this.#fields.disabled = isBusy;
    this.#problem.textContent = text;
    this.#problem.classList.toggle("news", isBusy);
    this.#cancel.hidden = !isBusy || text === "";
  }
}
