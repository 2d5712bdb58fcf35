import { type Cell, type GameObject, Health, type Realm } from "../model/index.js";
import { Anchor, shiftMs } from "./anchor.js";
import { Camera } from "./camera.js";
import { contextOf, find, type Point } from "./dom.js";
import { Bubbles, drawFigure, drawHealth, heightOf, Nameplates } from "./figures.js";
import type { Landmarks } from "./landmarks.js";
import { drawLight } from "./light.js";
import { gallery } from "./looks.js";
import { animateSteps, stepMs, whereIs } from "./motion.js";
import { Spectacle } from "./spectacle.js";
import { drawTerrain } from "./terrain.js";
import { everySecond, reducedMotion, type Visit } from "./visit.js";

const nameColors = { own: "#f0c674", party: "#8fd3ff", other: "white" };

/** The map around the character. It is drawn only while something on it changes. */
export class MapView {
  readonly canvas: HTMLCanvasElement;

  readonly #realm: Realm;
  readonly #landmarks: Landmarks;
  readonly #pen: CanvasRenderingContext2D;
  readonly #spectacle: Spectacle;
  readonly #anchor: Anchor;
  #pointer: Point | undefined;
  #camera: Camera | undefined;
  #busyUntil = 0;
  #isBooked = false;

  constructor(visit: Visit, landmarks: Landmarks) {
    const { realm, root, signal } = visit;
    this.canvas = find(root, ".map-view", HTMLCanvasElement);
    this.#realm = realm;
    this.#landmarks = landmarks;
    this.#pen = contextOf(this.canvas);
    this.#spectacle = new Spectacle(realm, (ms) => this.#animate(ms));
    this.#anchor = new Anchor(root, signal, () => this.#animate(shiftMs));
    this.canvas.addEventListener("pointermove", (event) => (this.#pointer = event));
    this.canvas.addEventListener("pointerleave", () => (this.#pointer = undefined));

    animateSteps(realm);
    const redraw = (): void => this.#animate(0);
    realm.updated.on(() => this.#animate(stepMs));
    realm.character.stepped.on(() => this.#animate(stepMs));
    realm.map.entered.on(
      () => reducedMotion.matches || this.canvas.animate({ opacity: [0, 1] }, 500),
    );
    realm.objects.added.on(redraw);
    realm.objects.removed.on(redraw);
    realm.overlays.started.on(redraw);
    realm.overlays.ended.on(redraw);
    addEventListener("resize", redraw, { signal });
    gallery.addEventListener("load", redraw, { signal });
    everySecond(visit, redraw);
    redraw();
  }

  cellAt(point: Point): Cell | undefined {
    return this.#camera?.cellAt(point);
  }

  /** Its middle. */
  pointOf({ x, y }: Cell): Point | undefined {
    return this.#camera?.cornerOf({ x: x + 0.5, y: y + 0.5 });
  }

  /** All but the character, the topmost first. */
  thingsAt(cell: Cell | undefined): GameObject[] {
    const { character, objects } = this.#realm;
    return (cell ? objects.at(cell) : [])
      .filter((it) => !it.isLocal && it !== character.object)
      .sort((a, b) => heightOf(b) - heightOf(a));
  }

  foeUnderPointer(): GameObject | undefined {
    return this.#pointer && this.thingsAt(this.cellAt(this.#pointer)).find((it) => it.has(Health));
  }

  #animate(ms: number): void {
    this.#busyUntil = Math.max(this.#busyUntil, performance.now() + ms);
    if (this.#isBooked) return;
    this.#isBooked = true;
    requestAnimationFrame(() => {
      const now = performance.now();
      this.#isBooked = false;
      if (now < this.#busyUntil) this.#animate(0);
      this.#draw(now);
    });
  }

  #draw(now: number): void {
    const [pen, realm] = [this.#pen, this.#realm];
    const eye = realm.character.object && whereIs(realm.character.object, now);
    if (!eye) return;
    const { clientWidth, clientHeight } = this.canvas;
    const camera = new Camera(clientWidth, clientHeight, eye, this.#anchor.at(now));
    const { size } = camera;
    this.#camera = camera;
    this.#clear(camera);

    const figures = [...realm.objects]
      .filter((object) => !object.holder)
      .sort((a, b) => heightOf(a) - heightOf(b))
      .flatMap((object) => {
        const where = whereIs(object, now);
        return where?.z === eye.z ? { object, at: camera.cornerOf(where) } : [];
      });
    drawTerrain(pen, camera, realm);
    for (const { cell, properties } of this.#landmarks.outOfView()) {
      drawFigure(pen, properties, camera.cornerOf(cell), size);
    }
    for (const { object, at } of figures) drawFigure(pen, object.properties, at, size);
    drawLight(pen, camera, realm, eye);

    for (const { object, at } of figures) {
      if (object.isLocal) this.#drawGoal(at, size);
      drawHealth(pen, object, at, size);
    }
    this.#drawNames(figures, size);
    this.#spectacle.draw(pen, camera, now);
    const bubbles = new Bubbles(pen, camera.width);
    for (const { object, at } of figures) {
      for (const overlay of object.overlays) bubbles.draw(overlay, { x: at.x + size / 2, y: at.y });
    }
  }

  /** The player's own has the first claim to its place, and then those of the party. */
  #drawNames(figures: readonly { object: GameObject; at: Point }[], size: number): void {
    const { character, party } = this.#realm;
    const members = new Set(party.members.map(({ id }) => id));
    const colorOf = ({ id }: GameObject): string =>
      id === character.id ? nameColors.own : members.has(id) ? nameColors.party : nameColors.other;
    const plates = new Nameplates(this.#pen);
    for (const color of Object.values(nameColors)) {
      for (const { object, at } of figures) {
        if (object.isCharacter && colorOf(object) === color)
          plates.draw(object, color, { x: at.x + size / 2, y: at.y + size });
      }
    }
  }

  #clear({ width, height }: Camera): void {
    const { canvas } = this;
    // A whole number keeps the cells' edges on pixels.
    const scale = Math.min(2, Math.ceil(devicePixelRatio));
    if (canvas.width !== width * scale) canvas.width = width * scale;
    if (canvas.height !== height * scale) canvas.height = height * scale;
    this.#pen.setTransform(scale, 0, 0, scale, 0, 0);
    Object.assign(this.#pen, {
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
      fillStyle: "#07080d",
    });
    this.#pen.fillRect(0, 0, width, height);
  }

  #drawGoal({ x, y }: Point, size: number): void {
    Object.assign(this.#pen, { strokeStyle: "#f0c674", lineWidth: 2 });
    this.#pen.strokeRect(x + 3, y + 3, size - 6, size - 6);
  }
}
