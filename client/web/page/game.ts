// The page: a login form, and one visit to the realm after another.

import { connect, type Realm } from "../model/index.js";
import { showChat } from "./chat.js";
import { showCompass } from "./compass.js";
import { find } from "./dom.js";
import { Drag } from "./drag.js";
import { Landmarks } from "./landmarks.js";
import { Pack } from "./pack.js";
import { showParty, showVitals } from "./people.js";
import { pointAtMap } from "./pointing.js";
import { Popups } from "./popups.js";
import { MapView } from "./mapview.js";
import { Steering } from "./steering.js";

const form = find(document, "#login", HTMLFormElement);
const account = find(form, "[name=account]", HTMLInputElement);
const password = find(form, "[name=password]", HTMLInputElement);
const problem = find(form, ".problem", HTMLElement);

/** Resolves with the reason for which the visit ended. */
function play(realm: Realm): Promise<string> {
  const template = find(document, "#game", HTMLTemplateElement);
  const root = find(document.importNode(template.content, true), "main", HTMLElement);
  document.body.append(root);
  document.title = realm.name;

  const end = new AbortController();
  const visit = { realm, root, signal: end.signal };
  const landmarks = new Landmarks(realm);
  const popups = new Popups(visit);
  const drag = new Drag(visit);
  const pack = new Pack(visit, popups, drag);
  const chat = showChat(visit);
  pointAtMap(visit, {
    mapView: new MapView(visit, landmarks),
    steering: new Steering(visit),
    popups,
    drag,
    pack,
    chat,
  });
  showVitals(visit);
  showParty(visit);
  showCompass(visit, landmarks);
  find(root, "[name=leave]", HTMLElement).addEventListener("click", () => realm.close());

  return new Promise((resolve) => {
    realm.statusChanged.on((status, reason) => {
      const isLost = status === "reconnecting";
      root.classList.toggle("offline", isLost);
      find(root, ".banner", HTMLElement).textContent = isLost
        ? "Connection lost. Reconnecting…"
        : "";
      if (status === "playing") chat.note("Reconnected.");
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
    const name = account.value.trim();
    const realm = await connect({ url: location.href, name, password: password.value, create });
    password.value = "";
    form.hidden = true;
    problem.textContent = await play(realm);
  } catch (error) {
    problem.textContent = error instanceof Error ? error.message : String(error);
    if (!create && problem.textContent.includes("wrong"))
      problem.append(" If you are new, sign up.");
  }
  form.hidden = false;
  for (const button of buttons) button.disabled = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  void enter(event.submitter?.getAttribute("name") === "create");
});
