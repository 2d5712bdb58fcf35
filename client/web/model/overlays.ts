import type { GameObject } from "./object.js";
import { type Herald, Signal } from "./signal.js";
import type { Time } from "./time.js";

/** A "named" one is the world's own, such as a guild's. */
export type Channel = "aloud" | "whisper" | "party" | "named";

export type OverlayContent =
  | { readonly kind: "speech"; readonly channel: Channel; readonly words: string }
  /** Health that was lost; or gained, if it is negative. */
  | { readonly kind: "hit"; readonly amount: number }
  | { readonly kind: "custom"; readonly value: unknown };

/** Something shown on an object for a short while. */
export interface Overlay {
  readonly object: GameObject;
  readonly content: OverlayContent;
  /** From 0 to 1. */
  progress(): number;
}

export type Ending = "expired" | "replaced" | "cancelled" | "gone";

export class Overlays {
  readonly started: Signal<[overlay: Overlay]>;
  /** Exactly once for each that started. */
  readonly ended: Signal<[overlay: Overlay, how: Ending]>;

  readonly #herald: Herald;
  readonly #time: Time;
  readonly #timers = new Map<Overlay, () => void>();

  /** @internal */
  constructor(herald: Herald, time: Time) {
    this.#herald = herald;
    this.#time = time;
    this.started = new Signal(herald);
    this.ended = new Signal(herald);
  }

  /** Speech takes the place of the object's earlier speech. Nothing starts on one that is gone. */
  show(object: GameObject, content: OverlayContent, ms: number): Overlay {
    const start = this.#time.now();
    const overlay = {
      object,
      content,
      progress: () => Math.min(1, (this.#time.now() - start) / ms),
    };
    if (!object.exists) return overlay;
    this.#herald.batch(() => {
      const speech = object.overlays.find((other) => other.content.kind === "speech");
      if (speech && content.kind === "speech") this.end(speech, "replaced");
      object.shown.add(overlay);
      this.#timers.set(
        overlay,
        this.#time.after(ms, () => this.end(overlay, "expired")),
      );
      this.started.emit(overlay);
    });
    return overlay;
  }

  cancel(overlay: Overlay): void {
    this.end(overlay, "cancelled");
  }

  /** @internal */
  end(overlay: Overlay, how: Ending): void {
    this.#timers.get(overlay)?.();
    if (!this.#timers.delete(overlay)) return;
    overlay.object.shown.delete(overlay);
    this.ended.emit(overlay, how);
  }
}
