import type * as wire from "../generated/proto/display_pb.js";
import type { Answer } from "./commands.js";
import { decodePicture, type Picture } from "./picture.js";
import { type Herald, Signal } from "./signal.js";

export interface Choice {
  readonly label: string;
  /** Such as a price. */
  readonly detail: string;
  readonly picture: Picture | undefined;
  readonly disabled: boolean;
}

/** What a menu asks the player to enter. */
export type Entry =
  | {
      readonly kind: "amount";
      readonly least: bigint;
      readonly most: bigint;
      readonly usual: bigint;
    }
  | { readonly kind: "line"; readonly mostBytes: number };

/** It never changes: an update takes its place. */
export interface Menu {
  /** The world's name for it, which may be empty. */
  readonly id: string;
  readonly title: string;
  readonly text: string;
  readonly picture: Picture | undefined;
  readonly choices: readonly Choice[];
  readonly entry: Entry | undefined;
}

/** @internal */
export interface Reply {
  readonly serial: number;
  readonly choice?: number;
  readonly entry?: Uint8Array;
}

function decodeEntry({ entry }: wire.Menu): Entry | undefined {
  if (entry.case === "line") return { kind: "line", mostBytes: entry.value.mostBytes };
  if (entry.case !== "amount") return undefined;
  const { least, most, usual } = entry.value;
  return { kind: "amount", least, most, usual };
}

function decodeMenu(sent: wire.Menu): Menu {
  const { id, title, text } = sent;
  const choices = sent.choices.map(({ label, detail, picture, disabled }) => ({
    label,
    detail,
    picture: decodePicture(picture),
    disabled,
  }));
  const picture = decodePicture(sent.picture);
  return { id, title, text, picture, choices, entry: decodeEntry(sent) };
}

/** The one menu that the world has open for this player. Each answer resolves as a command does. */
export class Menus {
  /** One has opened or closed; or, if `isUpdate`, has taken the place of one with the same id. */
  readonly changed: Signal<[isUpdate: boolean]>;

  readonly #send: (reply: Reply) => Promise<Answer>;
  #current: Menu | undefined;
  #serial = 0;

  /** @internal */
  constructor(herald: Herald, send: (reply: Reply) => Promise<Answer>) {
    this.changed = new Signal(herald);
    this.#send = send;
  }

  /** It stays open until the server says otherwise, or the connection is lost. */
  get current(): Menu | undefined {
    return this.#current;
  }

  /** The first choice is number 1, as over telnet. */
  choose(number: number): Promise<Answer> {
    if (!Number.isInteger(number) || number < 1 || number >= 2 ** 32)
      throw new RangeError(`A choice has a whole number from 1, not ${number}`);
    return this.#send({ serial: this.#serial, choice: number });
  }

  /** Gives the amount or the line. An empty line closes the menu. */
  enter(entry: string | number | bigint): Promise<Answer> {
    return this.#send({ serial: this.#serial, entry: new TextEncoder().encode(String(entry)) });
  }

  close(): Promise<Answer> {
    return this.#send({ serial: this.#serial });
  }

  /** @internal */
  hear(sent: wire.Menu | undefined): void {
    const before = this.#current;
    this.#serial = sent?.serial ?? 0;
    this.#current = sent && sent.serial !== 0 ? decodeMenu(sent) : undefined;
    if (before !== this.#current) this.changed.emit(!!before?.id && before.id === sent?.id);
  }
}
