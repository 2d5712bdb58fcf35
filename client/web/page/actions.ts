// The keys and buttons of interactions, and the bar that shows a charge or a wait.

import type { Activity, GameObject, InteractionType, Realm } from "../model/index.js";
import type { Chat } from "./chat.js";
import { fill, find, make } from "./dom.js";
import { phrase } from "./phrases.js";
import { isLive, onHalt, onKey, type Visit, whileChanging, worksButton } from "./visit.js";

const typesByCode = new Map<string, InteractionType>([
  ["Space", "primary"],
  ["KeyQ", "secondary"],
  ["KeyE", "use"],
]);

/** A shorter wait is over before a bar could be read. */
const leastBarMs = 400;

function usableNearby({ objects, interactions }: Realm): GameObject | undefined {
  return [...objects].find((it) => !it.holder && interactions.preview("use", it));
}

function isPlayersOwn({ type, isFork }: Activity): boolean {
  return !isFork && [...typesByCode.values()].some((it) => it === type);
}

function drawProgress(activity: Activity): HTMLElement[] {
  const progress = activity.progress();
  if (!progress || !isPlayersOwn(activity)) return [];
  const { isCharge, ms, fullMs, stagesMs } = progress;
  if (!isCharge && fullMs < leastBarMs) return [];
  const percentOf = (part: number): number => (fullMs === 0 ? 100 : (100 * part) / fullMs);
  const level = make("div", ms === fullMs ? "full" : "");
  level.style.width = `${percentOf(ms)}%`;
  const marks = stagesMs.slice(1, -1).map((stage) => {
    const mark = make("i", "");
    mark.style.left = `${percentOf(stage)}%`;
    return mark;
  });
  const bar = make("div", "bar", level, ...marks);
  bar.setAttribute("role", "progressbar");
  bar.setAttribute("aria-label", activity.label);
  bar.setAttribute("aria-valuenow", String(Math.floor(percentOf(ms))));
  return [make("span", "", activity.label), bar];
}

/** `aim` says what the pointer is on. */
export function showActions(visit: Visit, chat: Chat, aim: () => GameObject | undefined): void {
  const { realm, root, signal } = visit;
  const { interactions } = realm;
  const targetOf = (type: InteractionType): GameObject | undefined =>
    type === "use" ? usableNearby(realm) : aim();
  const press = (type: InteractionType): void =>
    void (isLive(realm) && interactions.press(type, targetOf(type)));
  const release = (type: InteractionType | undefined): void =>
    void (type && interactions.release(type));

  onKey(visit, (_, { code, repeat }) => {
    const type = typesByCode.get(code);
    if (!type) return false;
    if (!repeat) press(type);
    return true;
  });
  const onKeyUp = (event: KeyboardEvent): void => {
    const isOnButton = event.target instanceof HTMLButtonElement;
    if (event.code === "Space" && isOnButton && !worksButton(event)) event.preventDefault();
    release(typesByCode.get(event.code));
  };
  addEventListener("keyup", onKeyUp, { signal });
  addEventListener("blur", () => typesByCode.forEach(release), { signal });

  onHalt(visit, () => realm.isStalled && typesByCode.forEach(release));

  // The server says nothing of these, and the player would take the deed for done.
  interactions.ended.on((activity, how) => {
    const { label: action } = activity;
    if (!isPlayersOwn(activity) || !isLive(realm)) return;
    if (how === "lapsed") chat.refuse(phrase("page.actions.lapsed", { action }));
    if (how === "cancelled") chat.refuse(phrase("page.actions.interrupted", { action }));
  });

  const buttons = [...typesByCode.values()].map((type) => {
    const button = find(root, `.actions [name=${type}]`, HTMLElement);
    button.addEventListener("pointerdown", (event) => {
      button.setPointerCapture(event.pointerId);
      press(type);
    });
    button.addEventListener("lostpointercapture", () => release(type));
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    return { type, button };
  });

  const draw = whileChanging(visit, () => {
    let isChanging = false;
    for (const { type, button } of buttons) {
      const next = interactions.preview(type, targetOf(type));
      const action = type === "use" ? phrase("page.actions.use") : (next?.label ?? "");
      const seconds = Math.ceil((next?.cooldownMs ?? 0) / 1000);
      isChanging ||= seconds > 0;
      button.hidden = !next;
      find(button, "span", HTMLElement).textContent =
        seconds > 0 ? phrase("page.actions.cooling", { action, seconds }) : action;
    }
    const bars = isLive(realm) ? interactions.activities.flatMap(drawProgress) : [];
    fill(find(root, ".progress", HTMLElement), ...bars);
    return isChanging || bars.length > 0;
  });
  for (const change of [realm.updated, interactions.started, interactions.stepped]) change.on(draw);
  interactions.ended.on(draw);
  realm.stalledChanged.on(draw);
  draw();
}
