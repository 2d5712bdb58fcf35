import {
  type Activity,
  Animations,
  type Cell,
  type Cue,
  distance,
  type GameObject,
  type Overlay,
  type Realm,
  type Step,
  towards,
} from "../model/index.js";
import type { Camera } from "./camera.js";
import { Echoes } from "./echoes.js";
import { spriteOf } from "./glyphs.js";
import { apparition, burst, death, dying, floater, type Mark, missile, swing } from "./marks.js";
import { phrase } from "./phrases.js";
import { act, facingOf } from "./poses.js";

interface Showing {
  readonly mark: Mark;
  readonly start: number;
  /** The guess that it stands for, which the server may take back. */
  readonly guess?: { readonly activity: Activity; readonly index: number };
  /** The cell from which it rises, if it is a text. */
  readonly risesFrom?: Cell;
  /** It is drawn in place of that object, for as long as that is on that cell. */
  readonly standsFor?: { readonly id: string; readonly cell: Cell };
}

/** A hidden tab draws nothing, and a crowd may play any number. */
const mostShown = 200;
/** After this long, a text has risen out of the next one's way. */
const riseMs = 400;
/** Its key among the echoes. That of lost health is the object's id. */
const ownBlow = "blow";
/** The cue of a death may come after the packet that takes the dead away. */
const mostRemembered = 32;

/** Turns cues, changes of health and the character's predicted blows into marks on the map. */
export class Spectacle {
  readonly #realm: Realm;
  readonly #animate: (ms: number) => void;
  readonly #echoes = new Echoes();
  #shown: Showing[] = [];
  #lately: GameObject[] = [];

  /** It calls `animate` with the time for which the map must now be drawn. */
  constructor(realm: Realm, animate: (ms: number) => void) {
    const { cues, interactions, map, objects, overlays } = realm;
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
    objects.removed.on((it) => (this.#lately = [it, ...this.#lately.slice(0, mostRemembered)]));
  }

  standsFor({ id, cell }: GameObject): boolean {
    return this.#shown.some(
      ({ standsFor: it }) => it?.id === id && !!cell && distance(it.cell, cell) === 0,
    );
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
    if (kind === "death") this.#die(at, cue);
    if (kind === "effect" && picture) this.#add(apparition(at, picture));
    if ((kind === "swing" || kind === "missile") && from && !this.#wasPredicted(cue)) {
      this.#add(kind === "swing" ? swing(from, at) : missile(from, at, picture));
      const actor = this.#realm.objects.get(cue.actor);
      if (actor) act(this.#realm, actor, from, at);
    }
    if (cue.burst) this.#add(burst(at, color));
    if (cue.text !== "") this.#float(at, cue.text, color);
  }

  #die(at: Cell, { subject: id, picture }: Cue): void {
    const dead = this.#realm.objects.get(id) ?? this.#lately.find((it) => it.id === id);
    const strip = dead && spriteOf(dead.properties) && dead.get(Animations)?.die;
    if (strip)
      this.#add(dying(at, dead.properties, strip, facingOf(dead)), { standsFor: { id, cell: at } });
    else if (picture) this.#add(death(at, picture));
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
    const cells = targets.flatMap((id) => objects.get(id)?.cell ?? []);
    const self = character.object;
    if (self) act(this.#realm, self, from, cells[0]);
    if (targets.length === 0)
      this.#add(swing(from, towards(from, self ? facingOf(self) : "e")), { guess });
    for (const to of cells) {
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

  #add(mark: Mark, more: Pick<Showing, "guess" | "risesFrom" | "standsFor"> = {}): void {
    this.#shown = [
      ...this.#shown.slice(1 - mostShown),
      { mark, start: performance.now(), ...more },
    ];
    this.#animate(mark.ms);
  }
}
