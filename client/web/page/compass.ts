// Where and when the character is: the minimap, and the lines below it.

import { type Cell, Health, type Realm } from "../model/index.js";
import { contextOf, find } from "./dom.js";
import type { Landmarks } from "./landmarks.js";
import { colorOf, isDrawn, tintOf, titleOf } from "./looks.js";
import { everySecond, type Visit } from "./visit.js";

const pixelsPerCell = 4;

function drawMinimap(
  pen: CanvasRenderingContext2D,
  { character, map, objects, party }: Realm,
  landmarks: Landmarks,
): void {
  const { dungeon } = map;
  const eye = character.predictedCell;
  if (!eye) return;
  const { width, height } = pen.canvas;
  const [across, down] = [
    Math.floor(width / pixelsPerCell / 2),
    Math.floor(height / pixelsPerCell / 2),
  ];
  const dot = ({ x, y, z }: Cell, color: string, alpha = 1, rim = 0): void => {
    Object.assign(pen, { fillStyle: color, globalAlpha: z === eye.z ? alpha : 0 });
    const side = pixelsPerCell + 2 * rim;
    pen.fillRect(
      (x - eye.x + across) * pixelsPerCell - rim,
      (y - eye.y + down) * pixelsPerCell - rim,
      side,
      side,
    );
  };

  pen.clearRect(0, 0, width, height);
  for (let y = eye.y - down; y <= eye.y + down; ++y) {
    for (let x = eye.x - across; x <= eye.x + across; ++x) {
      const cell = { x, y, z: eye.z };
      const ground = map.remembered({ dungeon, cell });
      const top = ground?.tiles.filter(isDrawn).at(-1);
      if (top) dot(cell, tintOf(top), ground?.blocks ? 1 : 0.6);
    }
  }
  for (const { cell, properties } of landmarks.outOfView()) dot(cell, colorOf(properties));
  for (const object of objects) {
    if (object.holder || !object.cell || !isDrawn(object.properties)) continue;
    dot(
      object.cell,
      object.has(Health) && !object.isCharacter ? "#ee6a5a" : colorOf(object.properties),
    );
  }
  for (const { position, inView } of party.members) {
    if (position?.dungeon === dungeon) dot(position.cell, "#8fd3ff", inView ? 1 : 0.5, 1);
  }
  dot(eye, "#f0c674", 1, 1);
}

export function showCompass(visit: Visit, landmarks: Landmarks): void {
  const { realm, root } = visit;
  const pen = contextOf(find(root, ".minimap", HTMLCanvasElement));

  const drawPlace = (): void => {
    const cell = realm.character.predictedCell;
    drawMinimap(pen, realm, landmarks);
    find(root, ".place", HTMLElement).textContent =
      `${titleOf(realm.map.dungeon)} ${cell ? `${cell.x},${cell.y}` : ""}`;
  };
  const drawDate = (): void => {
    const { day, hour, minute, night, moon, season } = realm.clock.date;
    const time = `${hour}:${String(minute).padStart(2, "0")}`;
    find(root, ".date", HTMLElement).textContent =
      `${night ? "☾" : "☀"} ${time}, day ${day.toString()} · ${season} · ${moon} moon`;
  };
  realm.character.stepped.on(drawPlace);
  realm.updated.on(drawPlace);
  everySecond(visit, drawDate);
  drawPlace();
  drawDate();
}
