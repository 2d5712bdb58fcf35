import type * as wire from "../generated/proto/display_pb.js";
import type { Cell } from "./cell.js";
import { decodeCell, decodeId } from "./decode.js";
import { cssColor, decodePicture, type Picture, urlOf } from "./picture.js";
import { type Herald, Signal } from "./signal.js";

/** By their numbers on the wire. */
const kinds = ["effect", "swing", "missile", "hurt", "death", "music"] as const;

/** Something that happens for a moment. What it lacks is undefined, empty or 0. */
export interface Cue {
  readonly kind: Exclude<(typeof kinds)[number], "music">;
  readonly at: Cell | undefined;
  /** Where a swing or a missile comes from. */
  readonly from: Cell | undefined;
  /** Ids: who strikes, and who is hurt or dies. Either may be out of view, or gone. */
  readonly actor: string;
  readonly subject: string;
  /** The points that were lost. */
  readonly amount: number;
  readonly text: string;
  /** Of the text and the burst. */
  readonly color: string;
  readonly burst: boolean;
  readonly picture: Picture | undefined;
  /** A URL relative to the realm's page. */
  readonly sound: string;
}

/** What the player sees and hears happen. */
export class Cues {
  readonly played: Signal<[cue: Cue]>;
  readonly musicChanged: Signal;

  #music = "";

  /** @internal */
  constructor(herald: Herald) {
    this.played = new Signal(herald);
    this.musicChanged = new Signal(herald);
  }

  /** What should loop: a URL relative to the realm's page, or empty for silence. */
  get music(): string {
    return this.#music;
  }

  /** @internal */
  hear(sent: wire.Cue): void {
    const kind = kinds.at(sent.kind);
    const sound = sent.sound && urlOf(sent.sound);
    if (kind === "music") return this.setMusic(sound);
    if (!kind) return;
    this.played.emit({
      kind,
      at: sent.at && decodeCell(sent.at),
      from: sent.from && decodeCell(sent.from),
      actor: decodeId(sent.actor),
      subject: decodeId(sent.subject),
      amount: Number(sent.amount),
      text: sent.text,
      color: cssColor(sent.color),
      burst: sent.burst,
      picture: decodePicture(sent.picture),
      sound,
    });
  }

  /** @internal */
  setMusic(url: string): void {
    if (url === this.#music) return;
    this.#music = url;
    this.musicChanged.emit();
  }
}
