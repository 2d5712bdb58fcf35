/** Keeps a growing list scrolled to its end, whatever its size, until the reader scrolls back. */
export class Follower {
  #follows = true;
  /** The size at which it was last put in place. */
  #size = "";

  constructor(private readonly list: HTMLElement) {
    new ResizeObserver(() => this.keepUp()).observe(list);
    list.addEventListener("scroll", () => {
      // A new size scrolls it too, which is not the reader's doing.
      if (this.#size !== this.#measure()) return;
      this.#follows = list.scrollHeight - list.scrollTop - list.clientHeight < 20;
    });
  }

  /** Call it after each change to the list. */
  keepUp(): void {
    this.#size = this.#measure();
    if (this.#follows) this.list.scrollTop = this.list.scrollHeight;
  }

  goToEnd(): void {
    this.#follows = true;
    this.keepUp();
  }

  #measure(): string {
    return `${this.list.clientWidth} ${this.list.clientHeight}`;
  }
}
