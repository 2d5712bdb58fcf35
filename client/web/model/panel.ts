import type * as wire from "../generated/proto/display_pb.js";
import { cssColor, decodePicture, type Picture } from "./picture.js";
import { type Herald, Signal } from "./signal.js";
import type { Time } from "./time.js";

export interface Effect {
  readonly name: string;
  /** It runs down to 0 by itself. For an effect with no end it is `Infinity`. */
  readonly leftMs: number;
}

export interface LogEntry {
  readonly title: string;
  readonly text: string;
  readonly done: boolean;
}

export type Row = { readonly label: string } & (
  | { readonly kind: "bar"; readonly value: number; readonly max: number; readonly color: string }
  | { readonly kind: "text"; readonly text: string }
  | { readonly kind: "effects"; readonly effects: readonly Effect[] }
  | { readonly kind: "log"; readonly entries: readonly LogEntry[] }
);

export interface Ability {
  /** That of a declared command. */
  readonly verb: string;
  readonly label: string;
  readonly key: string;
  readonly picture: Picture | undefined;
  readonly cooldownMs: number;
  /** Until it is ready. It runs down to 0 by itself. */
  readonly leftMs: number;
}

/** The character panel and the hotbar, as the world declares them. */
export class Panel {
  /** The server has sent them anew. The passing of time does not count. */
  readonly changed: Signal;

  readonly #time: Time;
  #rows: readonly Row[] = [];
  #hotbar: readonly Ability[] = [];

  /** @internal */
  constructor(herald: Herald, time: Time) {
    this.changed = new Signal(herald);
    this.#time = time;
  }

  get rows(): readonly Row[] {
    return this.#rows;
  }

  get hotbar(): readonly Ability[] {
    return this.#hotbar;
  }

  /** @internal */
  hear(sent: wire.Panel | undefined): void {
    if (!sent && this.#rows.length + this.#hotbar.length === 0) return;
    this.#rows = sent?.rows.flatMap((row) => this.#decodeRow(row) ?? []) ?? [];
    this.#hotbar = sent?.hotbar.map((ability) => this.#decodeAbility(ability)) ?? [];
    this.changed.emit();
  }

  #decodeRow({ label, kind }: wire.Panel_Row): Row | undefined {
    switch (kind.case) {
      case "bar": {
        const { value, max, color } = kind.value;
        return { label, kind: "bar", value, max, color: cssColor(color) };
      }
      case "text":
        return { label, kind: "text", text: kind.value };
      case "effects": {
        const effects = kind.value.effects.map(({ name, leftMs }) =>
          this.#countingDown({ name }, leftMs === 0n ? Infinity : Number(leftMs)),
        );
        return { label, kind: "effects", effects };
      }
      case "log": {
        const entries = kind.value.entries.map(({ title, text, done }) => ({ title, text, done }));
        return { label, kind: "log", entries };
      }
      default:
        return undefined;
    }
  }

  #decodeAbility({ verb, label, key, picture, cooldownMs, leftMs }: wire.Panel_Ability): Ability {
    return this.#countingDown(
      { verb, label, key, picture: decodePicture(picture), cooldownMs: Number(cooldownMs) },
      Number(leftMs),
    );
  }

  #countingDown<T>(rest: T, ms: number): T & { readonly leftMs: number } {
    const time = this.#time;
    const end = time.now() + ms;
    return {
      ...rest,
      get leftMs() {
        return Math.max(0, end - time.now());
      },
    };
  }
}
