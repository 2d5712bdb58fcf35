// The page: a login form, and one visit to the realm after another.

import * as model from "../model/index.js";
import { showActions } from "./actions.js";
import { showCharacter } from "./character.js";
import { showChat } from "./chat.js";
import { showCompass } from "./compass.js";
import { Deeds } from "./deeds.js";
import { showDialog } from "./dialog.js";
import { find } from "./dom.js";
import { Drag } from "./drag.js";
import { showHotbar } from "./hotbar.js";
import { Landmarks } from "./landmarks.js";
import { MapView } from "./mapview.js";
import { Pack } from "./pack.js";
import { showParty } from "./party.js";
import { fillPhrases, isModelsOwn, loadPhrases, phrase, reasonsOfModel } from "./phrases.js";
import { pointAtMap } from "./pointing.js";
import { Popups } from "./popups.js";
import { Sound } from "./sound.js";
import { Steering } from "./steering.js";
import type { Visit } from "./visit.js";
import { Windows } from "./windows.js";

const form = find(document, "#login", HTMLFormElement);
const account = find(form, "[name=account]", HTMLInputElement);
const password = find(form, "[name=password]", HTMLInputElement);
const problem = find(form, ".problem", HTMLElement);

function showGame(visit: Visit): void {
  const { realm, root } = visit;
  const landmarks = new Landmarks(realm);
  const mapView = new MapView(visit, landmarks);
  const aim = (): model.GameObject | undefined => mapView.foeUnderPointer();

  // Those that come first have the first claim to a key: menus, the world's own, then the page's.
  const popups = new Popups(visit);
  showDialog(visit);
  showHotbar(visit, (text, objects) => chat.begin(text, objects), aim);
  const chat = showChat(visit);
  const steering = new Steering(visit);
  const deeds = new Deeds(realm, steering, chat, new Windows(visit));
  const drag = new Drag(visit);
  new Pack(visit, popups, drag, deeds);
  new Sound(visit);
  pointAtMap(visit, { mapView, steering, popups, drag, deeds, chat });
  showActions(visit, aim);
  showCharacter(visit);
  showParty(visit);
  showCompass(visit, landmarks);

  find(root, "[name=leave]", HTMLElement).addEventListener("click", () => realm.close());
  realm.statusChanged.on((status) => {
    const isLost = status === "reconnecting";
    root.classList.toggle("offline", isLost);
    find(root, ".banner", HTMLElement).textContent = isLost ? phrase("page.connection.lost") : "";
    if (status === "playing") chat.note(phrase("page.connection.back"));
  });
}

/** Resolves with the reason for which the visit ended. */
function play(realm: model.Realm): Promise<string> {
  const template = find(document, "#game", HTMLTemplateElement);
  const root = find(document.importNode(template.content, true), "main", HTMLElement);
  fillPhrases(root);
  document.body.append(root);

  const end = new AbortController();
  const visit = { realm, root, signal: end.signal };
  showGame(visit);
  // For the world's own module. docs/web-client.md makes this a promise.
  dispatchEvent(new CustomEvent("realmkeep:play", { detail: { ...visit, model } }));

  return new Promise((resolve) => {
    realm.statusChanged.on((status, reason) => {
      if (status !== "closed") return;
      end.abort();
      root.remove();
      resolve(reason);
    });
  });
}

async function enter(create: boolean): Promise<void> {
  const buttons = form.querySelectorAll("button");
  for (const button of buttons) button.disabled = true;
  problem.textContent = "";
  try {
    const credentials = { name: account.value.trim(), password: password.value, create };
    const reasons = reasonsOfModel();
    const realm = await model.connect({ url: location.href, ...credentials, reasons });
    password.value = "";
    form.hidden = true;
    problem.textContent = await play(realm);
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    const mayBeNew = !create && !isModelsOwn(reason);
    problem.textContent = mayBeNew ? phrase("page.login.refused", { reason }) : reason;
  }
  form.hidden = false;
  for (const button of buttons) button.disabled = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void enter(event.submitter?.getAttribute("name") === "create");
});

// By then the world's module has run, and listens.
const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
await Promise.all([loadPhrases(), parsed]);
fillPhrases(form);
form.hidden = false;
account.focus();
