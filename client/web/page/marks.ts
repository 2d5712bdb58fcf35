// What is drawn on the map for a moment. With reduced motion, each only fades where it is.

import type { Cell, Direction, Picture, Properties, Strip } from "../model/index.js";
import type { Camera } from "./camera.js";
import type { Point } from "./dom.js";
import { drawOutlined, drawPicture } from "./figures.js";
import { chooseOnce } from "./poses.js";
import { drawSprite } from "./sprites.js";
import { Stage } from "./stage.js";
import { reducedMotion } from "./visit.js";

type Pen = CanvasRenderingContext2D;

export interface Mark {
  readonly ms: number;
  /** `part` goes from 0 to 1. It may leave the pen in any state. */
  draw(pen: Pen, camera: Camera, part: number): void;
}

const steel = "#fff3c4";
const sparks = 10;
const fadeMs = 600;

function centreOf(camera: Camera, { x, y }: Point): Point {
  return camera.cornerOf({ x: x + 0.5, y: y + 0.5 });
}

function moved(part: number, still: number): number {
  return reducedMotion.matches ? still : part;
}

export function swing(from: Cell, to: Cell): Mark {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  return {
    ms: 260,
    draw(pen, camera, part) {
      const { x, y } = centreOf(camera, from);
      Object.assign(pen, { strokeStyle: steel, lineWidth: 4, globalAlpha: 1 - part ** 2 });
      pen.beginPath();
      pen.arc(x, y, camera.size * 0.85, angle - 0.9, angle + 0.9 * moved(part, 1));
      pen.stroke();
    },
  };
}

/** With no picture, it is an arrow. */
export function missile(from: Cell, to: Cell, picture?: Picture): Mark {
  const [east, south] = [to.x - from.x, to.y - from.y];
  return {
    ms: 160 + 30 * Math.hypot(east, south),
    draw(pen, camera, part) {
      const { size } = camera;
      const way = moved(part, 0.7);
      const where = { x: from.x + east * way, y: from.y + south * way };
      const [tail, head] = [centreOf(camera, from), centreOf(camera, where)];
      Object.assign(pen, { strokeStyle: picture?.color || steel, lineWidth: 2, globalAlpha: 0.3 });
      pen.beginPath();
      pen.moveTo(tail.x, tail.y);
      pen.lineTo(head.x, head.y);
      pen.stroke();
      pen.globalAlpha = 1;
      if (picture) return drawPicture(pen, picture, camera.cornerOf(where), size);
      pen.translate(head.x, head.y);
      pen.rotate(Math.atan2(south, east));
      pen.lineWidth = 3;
      pen.beginPath();
      pen.moveTo(-0.6 * size, 0);
      pen.lineTo(0, 0);
      pen.moveTo(-0.2 * size, -0.12 * size);
      pen.lineTo(0, 0);
      pen.lineTo(-0.2 * size, 0.12 * size);
      pen.stroke();
    },
  };
}

export function burst(at: Cell, color: string): Mark {
  return {
    ms: 550,
    draw(pen, camera, part) {
      const { x, y } = centreOf(camera, at);
      const radius = camera.size * (0.25 + 0.65 * Math.sqrt(moved(part, 0.4)));
      Object.assign(pen, { fillStyle: color || steel, globalAlpha: 0.45 * (1 - part) });
      pen.beginPath();
      pen.arc(x, y, radius * 0.8, 0, 2 * Math.PI);
      pen.fill();
      pen.globalAlpha = 1 - part ** 2;
      for (let i = 0; i < sparks; ++i) {
        const angle = (2 * Math.PI * i) / sparks;
        pen.beginPath();
        pen.arc(x + radius * Math.cos(angle), y + radius * Math.sin(angle), 2.5, 0, 2 * Math.PI);
        pen.fill();
      }
    },
  };
}

export function apparition(at: Cell, picture: Picture): Mark {
  return {
    ms: 900,
    draw(pen, camera, part) {
      pen.globalAlpha = 1 - part ** 3;
      drawPicture(pen, picture, camera.cornerOf(at), camera.size);
    },
  };
}

/** It keels over as it fades. */
export function death(at: Cell, picture: Picture): Mark {
  return {
    ms: 1000,
    draw(pen, camera, part) {
      const { size } = camera;
      const { x, y } = centreOf(camera, at);
      pen.globalAlpha = 1 - part ** 2;
      pen.translate(x, y);
      pen.rotate((Math.min(1, 2.5 * moved(part, 0)) * Math.PI) / 2);
      drawPicture(pen, picture, { x: -size / 2, y: -size / 2 }, size);
    },
  };
}

/** It plays its own strip, and then fades. */
export function dying(at: Cell, properties: Properties, strip: Strip, facing: Direction): Mark {
  const ms = strip.frames * strip.ms + fadeMs;
  return {
    ms,
    draw(pen, camera, part) {
      pen.globalAlpha = Math.min(1, ((1 - part) * ms) / fadeMs);
      const pose = chooseOnce(properties, strip, moved(part, 1) * ms, facing);
      drawSprite(new Stage(pen, camera, 0), properties, camera.cornerOf(at), pose);
    },
  };
}

/** `lift` is the number of lines that it begins above the cell, to keep it off the others. */
export function floater(at: Cell, text: string, color: string, lift: number): Mark {
  const isNumber = text.length <= 5;
  return {
    ms: isNumber ? 900 : Math.min(3000, 1100 + 40 * text.length),
    draw(pen, camera, part) {
      const { x, y } = camera.cornerOf({ x: at.x + 0.5, y: at.y });
      const font = `bold ${isNumber ? 20 : 15}px system-ui, sans-serif`;
      pen.globalAlpha = 1 - part ** 3;
      drawOutlined(pen, text, color || "white", font, {
        x,
        y: y - 19 * lift - 30 * moved(part, 0.4),
      });
    },
  };
}
