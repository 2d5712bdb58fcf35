// Where and when the character is: the minimap, and the lines below it.

import { type Cell, Health, type Realm } from "../model/index.js";
import { contextOf, find } from "./dom.js";
import type { Landmarks } from "./landmarks.js";
import { colorOf, isDrawn, tintOf } from "./looks.js";
import { phrase } from "./phrases.js";
import { everySecond, type Visit } from "./visit.js";

const pixelsPerCell = 4;

const seasons = {
  spring: "page.seasons.spring",
  summer: "page.seasons.summer",
  autumn: "page.seasons.autumn",
  winter: "page.seasons.winter",
};
const moons = {
  new: "page.moons.new",
  waxing: "page.moons.waxing",
  full: "page.moons.full",
  waning: "page.moons.waning",
};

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
    const { dungeon, title } = realm.map;
    const place = find(root, ".place", HTMLElement);
    place.textContent = cell ? phrase("page.map.place", { title, x: cell.x, y: cell.y }) : title;
    root.dataset.dungeon = dungeon;
  };
  const drawDate = (): void => {
    const { day, hour, minute, night, moon, season } = realm.clock.date;
    const key = night ? "page.map.night" : "page.map.day";
    find(root, ".date", HTMLElement).textContent = phrase(key, {
      day,
      hour,
      minute: String(minute).padStart(2, "0"),
      season: phrase(seasons[season]),
      moon: phrase(moons[moon]),
    });
  };
  realm.character.stepped.on(drawPlace);
  realm.updated.on(drawPlace);
  everySecond(visit, drawDate);
  drawPlace();
  drawDate();
}
