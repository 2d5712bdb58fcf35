export type Answer =
  | { readonly done: true }
  /** The reason is fit to show a player. It is empty if a script has said why already. */
  | { readonly done: false; readonly reason: string };

/**
 * The commands of one connection that wait for their answers.
 * @internal
 */
export class Commands {
  readonly #waiting = new Map<number, { answer: Answer; resolve: (answer: Answer) => void }>();
  #last = 0;

  /** Returns the number to send the command under. */
  add(resolve: (answer: Answer) => void): number {
    this.#waiting.set(++this.#last, { answer: { done: true }, resolve });
    return this.#last;
  }

  refuse(number: number, reason: string): void {
    const command = this.#waiting.get(number);
    if (command) command.answer = { done: false, reason };
  }

  answerUpTo(last: number): void {
    for (const [number, { answer, resolve }] of this.#waiting) {
      if (number > last) break;
      this.#waiting.delete(number);
      resolve(answer);
    }
  }

  /** None is sent again, since any may have run. */
  abandon(reason: string): void {
    for (const number of this.#waiting.keys()) this.refuse(number, reason);
    this.answerUpTo(this.#last);
    this.#last = 0;
  }
}
