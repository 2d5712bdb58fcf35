// Draws objects, and what floats above them.

import {
  Animations,
  Door,
  type GameObject,
  Health,
  Obstacle,
  type Overlay,
  type Picture,
  Portable,
  type Properties,
  SpriteStyle,
} from "../model/index.js";
import type { Point } from "./dom.js";
import { clipOf, spriteOf } from "./glyphs.js";
import { colorOf, glyphFont, glyphOf, nameOf } from "./looks.js";
import { type Choice, drawClip, drawSprite } from "./sprites.js";
import type { Stage } from "./stage.js";

type Pen = CanvasRenderingContext2D;

const bubbleColors = { aloud: "#f6f1e4", whisper: "#e9d2ff", party: "#cdeaff", named: "#d3f5cd" };
const bubbleWidth = 200;
const mostBubbleLines = 4;
const nameFont = "600 12px system-ui, sans-serif";
const nameHeight = 14;
const mostNameLines = 3;

/** Those with a greater one are drawn later. */
export function heightOf(object: GameObject): number {
  if (object.isCharacter) return 3;
  return object.has(Obstacle) ? 2 : Number(object.has(Portable));
}

export function drawFigure(
  stage: Stage,
  properties: Properties,
  corner: Point,
  pose?: Choice,
): void {
  const [{ pen }, { size }, { x, y }] = [stage, stage.camera, corner];
  const showsOpening = !!spriteOf(properties) && !!properties.get(Animations)?.open;
  pen.globalAlpha = properties.get(Door)?.open && !showsOpening ? 0.45 : 1;
  const isDone = drawSprite(stage, properties, corner, pose);
  const glyph = glyphOf(properties);
  if (!isDone && glyph !== "") {
    // As in any roguelike, a letter is a creature.
    const isCreature = properties.has(Obstacle) && /^[@\p{L}]$/u.test(glyph);
    const isLoose = properties.has(Portable);
    const inset = size * (isLoose ? 0.2 : 0.07);
    const side = size - 2 * inset;
    pen.beginPath();
    pen.roundRect(x + inset, y + inset, side, side, isCreature || isLoose ? side / 2 : side / 8);
    pen.fillStyle = isCreature ? "#14161fe6" : "#10121ab0";
    pen.fill();
    pen.fillStyle = pen.strokeStyle = colorOf(properties);
    pen.lineWidth = isCreature ? 2 : 1;
    if (!isLoose) pen.stroke();
    pen.font = `bold ${size * (isLoose ? 0.55 : 0.64)}px ${glyphFont}`;
    pen.fillText(glyph, x + size / 2, y + size * 0.53);
  }
  pen.globalAlpha = 1;
}

/** One that stands for no object, and so has no plate. */
export function drawPicture(pen: Pen, picture: Picture, { x, y }: Point, size: number): void {
  if (drawClip(pen, clipOf(picture), { x, y }, size)) return;
  drawOutlined(pen, picture.glyph, picture.color || "white", `bold ${size * 0.8}px ${glyphFont}`, {
    x: x + size / 2,
    y: y + size * 0.53,
  });
}

export function drawOutlined(
  pen: Pen,
  text: string,
  color: string,
  font: string,
  { x, y }: Point,
): void {
  Object.assign(pen, { font, fillStyle: color, strokeStyle: "#000c", lineWidth: 3 });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/** The upper left corner of its picture, for one that is taller than its cell. */
export function crownOf(properties: Properties, { x, y }: Point, size: number): Point {
  const { width = 0, height = 0 } = spriteOf(properties) ?? {};
  const rows = width > 0 ? properties.get(SpriteStyle)?.rows || height / width : 1;
  return { x, y: y - size * Math.max(0, rows - 1) };
}

/** Of whoever is hurt. */
export function drawHealth(pen: Pen, object: GameObject, { x, y }: Point, size: number): void {
  const health = object.get(Health);
  if (health && health.points < health.max) {
    pen.fillStyle = "#000c";
    pen.fillRect(x + 3, y - 5, size - 6, 6);
    pen.fillStyle = health.points * 3 > health.max ? "#6fc76a" : "#ee6a5a";
    pen.fillRect(x + 4, y - 4, ((size - 8) * health.points) / health.max, 4);
  }
}

function wrap(pen: Pen, text: string): string[] {
  const lines: string[] = [];
  for (const word of text.match(/\S{1,20}/gu) ?? []) {
    const joined = `${lines.at(-1) ?? ""} ${word}`;
    if (lines.length > 0 && pen.measureText(joined).width <= bubbleWidth)
      lines.splice(-1, 1, joined);
    else lines.push(word);
  }
  if (lines.length > mostBubbleLines) lines.splice(mostBubbleLines - 1, Infinity, "…");
  return lines;
}

interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

function meet(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Draws the players' names of one frame, each as near below its player as the others leave room. */
export class Nameplates {
  readonly #taken: Box[] = [];

  constructor(private readonly pen: Pen) {}

  /** `bottom` is the middle of the player's lower edge. In a crowd, the later ones are left out. */
  draw(player: GameObject, color: string, bottom: Point): void {
    const name = nameOf(player);
    this.pen.font = nameFont;
    const width = this.pen.measureText(name).width + 4;
    for (let line = 0; line < mostNameLines; ++line) {
      const y = bottom.y + line * nameHeight;
      const box = { x: bottom.x - width / 2, y, width, height: nameHeight - 1 };
      if (this.#taken.some((other) => meet(box, other))) continue;
      this.#taken.push(box);
      return drawOutlined(this.pen, name, color, nameFont, { x: bottom.x, y: y + nameHeight / 2 });
    }
  }
}

/** Draws the speech of one frame, and keeps its bubbles on the canvas and off each other. */
export class Bubbles {
  readonly #taken: Box[] = [];

  constructor(
    private readonly pen: Pen,
    private readonly canvasWidth: number,
  ) {}

  /** `top` is the middle of the object's upper edge. */
  draw({ content }: Overlay, top: Point): void {
    if (content.kind === "speech") this.#speak(content.words, bubbleColors[content.channel], top);
  }

  #speak(words: string, color: string, top: Point): void {
    const { pen } = this;
    pen.font = "13px system-ui, sans-serif";
    const lines = wrap(pen, words);
    const width = Math.max(12, ...lines.map((line) => pen.measureText(line).width)) + 18;
    const height = 16 * lines.length + 10;
    const x = Math.max(2, Math.min(top.x - width / 2, this.canvasWidth - width - 2));
    let y = top.y - height - 12;
    for (const other of this.#taken.sort((a, b) => b.y - a.y)) {
      if (meet({ x, y, width, height }, other)) y = other.y - height - 8;
    }
    this.#taken.push({ x, y, width, height });

    pen.fillStyle = color;
    pen.beginPath();
    pen.roundRect(x, y, width, height, 9);
    pen.moveTo(top.x + 6, y + height);
    pen.lineTo(top.x, y + height + 7);
    pen.lineTo(top.x - 6, y + height);
    pen.fill();
    pen.fillStyle = "#1b1a22";
    lines.forEach((line, i) => pen.fillText(line, x + width / 2, y + 14 + 16 * i));
  }
}
