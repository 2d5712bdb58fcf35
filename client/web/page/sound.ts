// The sounds of cues, the music, and the button that mutes both.

import { type Cue, distance } from "../model/index.js";
import { find } from "./dom.js";
import { load, store } from "./storage.js";
import { onKey, type Visit } from "./visit.js";

const musicVolume = 0.5;
/** That of a sound at the edge of sight. */
const leastVolume = 0.2;
/** A sound that takes longer to load would no longer belong to what is seen. */
const mostLateMs = 1500;
const mostVoices = 12;

export class Sound {
  readonly #visit: Visit;
  readonly #button: HTMLElement;
  readonly #music = Object.assign(new Audio(), { loop: true, volume: musicVolume });
  readonly #buffers = new Map<string, Promise<AudioBuffer>>();
  readonly #voices = new Set<AudioBufferSourceNode>();
  #context: AudioContext | undefined;
  #isMuted = load("local", "muted") === true;

  constructor(visit: Visit) {
    const { realm, root, signal } = visit;
    this.#visit = visit;
    this.#button = find(root, "[name=mute]", HTMLElement);
    this.#button.addEventListener("click", () => this.#toggle());
    onKey(visit, (key) => {
      if (key === "m") this.#toggle();
      return key === "m";
    });
    realm.cues.played.on((cue) => this.#play(cue));
    realm.cues.musicChanged.on(() => this.#follow());
    // A browser keeps a page silent until the player does something, and some need it each time.
    for (const gesture of ["pointerup", "keydown"]) {
      addEventListener(gesture, () => this.#wake(), { signal });
    }
    signal.addEventListener("abort", () => {
      this.#music.pause();
      void this.#context?.close();
    });
    this.#follow();
  }

  #toggle(): void {
    this.#isMuted = !this.#isMuted;
    store("local", "muted", this.#isMuted);
    if (this.#isMuted) for (const voice of this.#voices) voice.stop();
    this.#follow();
  }

  #wake(): void {
    if (this.#context?.state === "suspended") void this.#context.resume();
    if (this.#music.paused) this.#follow();
  }

  /** Brings the button and the music in line with the mute and the world. */
  #follow(): void {
    this.#button.setAttribute("aria-pressed", String(this.#isMuted));
    const url = this.#visit.realm.cues.music;
    if (this.#isMuted || url === "") return this.#music.pause();
    if (this.#music.getAttribute("src") !== url) this.#music.src = url;
    // If the browser will not yet, the next gesture tries again.
    this.#music.play().catch(() => undefined);
  }

  async #play({ sound, at }: Cue): Promise<void> {
    const isSilent = (): boolean => this.#isMuted || this.#visit.signal.aborted;
    if (sound === "" || isSilent()) return;
    const { character, map } = this.#visit.realm;
    const far = at && character.cell ? distance(at, character.cell) / (map.sight + 1) : 0;
    const context = (this.#context ??= new AudioContext());
    const start = performance.now();
    const [buffer] = await Promise.all([this.#load(context, sound), context.resume()]);
    const isLate = performance.now() - start > mostLateMs;
    if (isSilent() || isLate || this.#voices.size >= mostVoices) return;

    const voice = new AudioBufferSourceNode(context, { buffer });
    const gain = new GainNode(context, { gain: Math.max(leastVolume, 1 - far) });
    voice.connect(gain).connect(context.destination);
    voice.addEventListener("ended", () => this.#voices.delete(voice));
    this.#voices.add(voice);
    voice.start();
  }

  #load(context: AudioContext, url: string): Promise<AudioBuffer> {
    const fetchIt = async (): Promise<AudioBuffer> => {
      try {
        return await context.decodeAudioData(await (await fetch(url)).arrayBuffer());
      } catch (cause) {
        this.#buffers.delete(url);
        throw new Error(`Cannot play ${url}`, { cause });
      }
    };
    const buffer = this.#buffers.get(url) ?? fetchIt();
    this.#buffers.set(url, buffer);
    return buffer;
  }
}
