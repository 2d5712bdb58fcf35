import {
  type Activity,
  type Cell,
  type Cue,
  distance,
  type Overlay,
  type Realm,
  type Step,
  towards,
} from "../model/index.js";
import type { Camera } from "./camera.js";
import { Echoes } from "./echoes.js";
import { apparition, burst, death, floater, type Mark, missile, swing } from "./marks.js";
import { phrase } from "./phrases.js";

interface Showing {
  readonly mark: Mark;
  readonly start: number;
  /** The guess that it stands for, which the server may take back. */
  readonly guess?: { readonly activity: Activity; readonly index: number };
  /** The cell from which it rises, if it is a text. */
  readonly risesFrom?: Cell;
}

/** A hidden tab draws nothing, and a crowd may play any number. */
const mostShown = 200;
/** After this long, a text has risen out of the next one's way. */
const riseMs = 400;
/** Its key among the echoes. That of lost health is the object's id. */
const ownBlow = "blow";

/** Turns cues, changes of health and the character's predicted blows into marks on the map. */
export class Spectacle {
  readonly #realm: Realm;
  readonly #animate: (ms: number) => void;
  readonly #echoes = new Echoes();
  #shown: Showing[] = [];

  /** It calls `animate` with the time for which the map must now be drawn. */
  constructor(realm: Realm, animate: (ms: number) => void) {
    const { cues, interactions, map, overlays } = realm;
    this.#realm = realm;
    this.#animate = animate;
    cues.played.on((cue) => this.#play(cue));
    overlays.started.on((overlay) => this.#noteHealth(overlay));
    interactions.stepped.on((activity, step) => this.#noteStep(activity, step));
    interactions.reverted.on((activity, index) => {
      this.#shown = this.#shown.filter(
        ({ guess }) => guess?.activity !== activity || guess.index < index,
      );
    });
    map.entered.on(() => (this.#shown = []));
  }

  draw(pen: CanvasRenderingContext2D, camera: Camera, now: number): void {
    this.#shown = this.#shown.filter(({ mark, start }) => now - start < mark.ms);
    const height = ({ risesFrom }: Showing): number => (risesFrom ? 1 : 0);
    for (const { mark, start } of this.#shown.sort((a, b) => height(a) - height(b))) {
      pen.save();
      pen.lineCap = "round";
      mark.draw(pen, camera, Math.max(0, now - start) / mark.ms);
      pen.restore();
    }
  }

  #play(cue: Cue): void {
    const { kind, at, from, picture, color } = cue;
    if (!at) return;
    if (kind === "hurt") this.#hurt(at, this.#echoes.news("cue", cue.subject, cue.amount));
    if (kind === "death" && picture) this.#add(death(at, picture));
    if (kind === "effect" && picture) this.#add(apparition(at, picture));
    if ((kind === "swing" || kind === "missile") && from && !this.#wasPredicted(cue))
      this.#add(kind === "swing" ? swing(from, at) : missile(from, at, picture));
    if (cue.burst) this.#add(burst(at, color));
    if (cue.text !== "") this.#float(at, cue.text, color);
  }

  #wasPredicted({ actor, picture }: Cue): boolean {
    const isOwn = actor === this.#realm.character.id && !picture;
    return isOwn && this.#echoes.news("cue", ownBlow, 1) === 0;
  }

  #noteStep(activity: Activity, { index, kind, targets }: Step): void {
    const { character, objects } = this.#realm;
    const from = character.predictedCell;
    if (kind !== "damage" || !from) return;
    const guess = { activity, index };
    if (targets.length === 0) this.#add(swing(from, towards(from, "e")), { guess });
    for (const to of targets.flatMap((id) => objects.get(id)?.cell ?? [])) {
      if (this.#echoes.news("model", ownBlow, 1) > 0)
        this.#add(distance(from, to) > 1 ? missile(from, to) : swing(from, to), { guess });
    }
  }

  #noteHealth({ object: { id, cell }, content }: Overlay): void {
    if (content.kind !== "hit" || !cell) return;
    if (content.amount > 0) return this.#hurt(cell, this.#echoes.news("model", id, content.amount));
    this.#float(cell, phrase("page.map.healed", { count: -content.amount }), "#9be27c");
  }

  #hurt(at: Cell, count: number): void {
    if (count > 0) this.#float(at, phrase("page.map.hurt", { count }), "#ff7b6b");
  }

  #float(at: Cell, text: string, color: string): void {
    const now = performance.now();
    const below = this.#shown.filter(
      ({ risesFrom, start }) => risesFrom && distance(risesFrom, at) === 0 && now - start < riseMs,
    );
    this.#add(floater(at, text, color, below.length), { risesFrom: at });
  }

  #add(mark: Mark, more: Pick<Showing, "guess" | "risesFrom"> = {}): void {
    this.#shown = [
      ...this.#shown.slice(1 - mostShown),
      { mark, start: performance.now(), ...more },
    ];
    this.#animate(mark.ms);
  }
}
