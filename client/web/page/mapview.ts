import { keyOf } from "../model/cell.js";
import {
  type Anchor as Place,
  type Cell,
  distance,
  type GameObject,
  type Glow,
  Health,
  Light,
  type Realm,
  SpriteStyle,
} from "../model/index.js";
import { Anchor, shiftMs } from "./anchor.js";
import { Camera } from "./camera.js";
import { contextOf, find, type Point } from "./dom.js";
import { Bubbles, crownOf, drawFigure, drawHealth, heightOf, Nameplates } from "./figures.js";
import type { Landmarks } from "./landmarks.js";
import { drawLight } from "./light.js";
import { gallery } from "./gallery.js";
import { animateSteps, longestStepMs, whereIs } from "./motion.js";
import { followTurns, poseOf, stillPoseOf } from "./poses.js";
import { Spectacle } from "./spectacle.js";
import { Stage } from "./stage.js";
import { Terrain } from "./terrain.js";
import { everySecond, reducedMotion, type Visit } from "./visit.js";

const nameColors = { own: "#f0c674", party: "#8fd3ff", other: "white" };

/** Tiles with frames of many lengths could else keep the map from ever resting. */
const leastFrameMs = 40;

interface Figure {
  readonly object: GameObject;
  /** It may be between cells. */
  readonly where: Cell;
  /** The upper left corner of that. */
  readonly at: Point;
}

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
  #lastEye: Place | undefined;
  #nextChange: ReturnType<typeof setTimeout> | undefined;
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
    followTurns(realm);
    signal.addEventListener("abort", () => clearTimeout(this.#nextChange));
    const redraw = (): void => this.#animate(0);
    realm.updated.on(() => this.#animate(longestStepMs));
    realm.character.stepped.on(() => this.#animate(longestStepMs));
    realm.map.entered.on(() => this.#fadeIn());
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

  /** Unless the character has only walked over an edge. */
  #fadeIn(): void {
    const { character, map } = this.#realm;
    const [was, is] = [this.#lastEye && map.locate(this.#lastEye), character.predictedCell];
    if (reducedMotion.matches || (was && is && distance(was, is) <= 2)) return;
    this.canvas.animate({ opacity: [0, 1] }, 500);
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
    const camera = new Camera(
      clientWidth,
      clientHeight,
      eye,
      this.#anchor.at(now),
      realm.map.environment.tileWidth,
    );
    const { size } = camera;
    if (size !== this.#camera?.size) this.canvas.style.setProperty("--cell", `${size}px`);
    this.#camera = camera;
    this.#lastEye = { dungeon: realm.map.dungeon, cell: eye };
    this.#clear(camera);

    const figures = [...realm.objects]
      .filter((object) => !object.holder)
      .sort((a, b) => heightOf(a) - heightOf(b))
      .flatMap((object) => {
        const where = whereIs(object, now);
        return where?.z === eye.z ? { object, where, at: camera.cornerOf(where) } : [];
      });
    const stage = new Stage(pen, camera, now);
    const terrain = new Terrain(stage, realm.map);
    this.#drawScene(stage, terrain, figures);
    const feet = [
      ...terrain.standees.map(({ cell }) => cell),
      ...figures.flatMap(({ object: { cell, properties }, at }) =>
        cell && crownOf(properties, at, size).y < at.y ? cell : [],
      ),
    ];
    drawLight(
      stage,
      realm,
      eye,
      this.#glowsOf(terrain, figures),
      terrain,
      new Set(feet.map(keyOf)),
    );
    clearTimeout(this.#nextChange);
    if (stage.nextChangeMs < Infinity)
      this.#nextChange = setTimeout(
        () => this.#animate(0),
        Math.max(leastFrameMs, stage.nextChangeMs),
      );

    for (const { object, at } of figures) {
      if (object.isLocal) this.#drawGoal(at, size);
      drawHealth(pen, object, crownOf(object.properties, at, size), size);
    }
    this.#drawNames(figures, size);
    this.#spectacle.draw(pen, camera, now);
    const bubbles = new Bubbles(pen, camera.width);
    for (const { object, at } of figures) {
      const { x, y } = crownOf(object.properties, at, size);
      for (const overlay of object.overlays) bubbles.draw(overlay, { x: x + size / 2, y });
    }
  }

  /** The ground and what lies on it, then row by row what stands, and last what is overhead. */
  #drawScene(stage: Stage, terrain: Terrain, figures: readonly Figure[]): void {
    terrain.drawGround();
    for (const { cell, properties } of this.#landmarks.outOfView()) {
      drawFigure(stage, properties, stage.camera.cornerOf(cell), stillPoseOf(properties));
    }
    const [standees, overhead] = [[...terrain.standees], new Array<() => void>()];
    for (const { object, where, at } of figures) {
      if (this.#spectacle.standsFor(object)) continue;
      const draw = (): void => drawFigure(stage, object.properties, at, poseOf(stage, object));
      const style = object.get(SpriteStyle);
      if (style?.overhead) overhead.push(draw);
      else if (style?.upright || heightOf(object) >= 2) standees.push({ cell: where, draw });
      else draw();
    }
    for (const standee of standees.sort((a, b) => a.cell.y - b.cell.y)) standee.draw();
    terrain.drawOverhead();
    for (const draw of overhead) draw();
  }

  /** In the dark the server names them, as it alone knows who carries one. */
  #glowsOf(terrain: Terrain, figures: readonly Figure[]): Glow[] {
    const { character, map } = this.#realm;
    if (map.environment.light === "dark") {
      const bearers = figures.filter(({ object }) => heightOf(object) >= 2);
      return map.glows.map((glow) => {
        const bearer = bearers.find(
          ({ object: { cell } }) => cell && distance(cell, glow.cell) === 0,
        );
        return { ...glow, cell: bearer?.where ?? glow.cell };
      });
    }
    const ofThings = figures.flatMap(({ object, where }) => {
      const light = object.get(Light);
      return light ? { cell: where, ...light } : [];
    });
    return [...terrain.glows.filter(({ cell }) => character.sees(cell)), ...ofThings];
  }

  /** The player's own has the first claim to its place, and then those of the party. */
  #drawNames(figures: readonly Figure[], size: number): void {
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
