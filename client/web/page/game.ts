// The page: a login form, and one visit to the realm after another.

import * as model from "../model/index.js";
import { type Glimpse, glimpse, tellOfAbsences } from "./absence.js";
import { Account } from "./account.js";
import { showActions } from "./actions.js";
import { showCharacter } from "./character.js";
import { showChat } from "./chat.js";
import { showCompass } from "./compass.js";
import { Deeds } from "./deeds.js";
import { showDialog } from "./dialog.js";
import { find } from "./dom.js";
import { Drag } from "./drag.js";
import { Explored } from "./explored.js";
import { showHotbar } from "./hotbar.js";
import { Landmarks } from "./landmarks.js";
import { LoginForm, type Proof } from "./login.js";
import { MapView } from "./mapview.js";
import { Pack } from "./pack.js";
import { showParty } from "./party.js";
import { leaveFor, takePass } from "./pass.js";
import { fillPhrases, isModelsOwn, loadPhrases, phrase, reasonsOfModel } from "./phrases.js";
import { pointAtMap } from "./pointing.js";
import { Popups } from "./popups.js";
import { endSession, savedSession, savedSessions, saveSession } from "./session.js";
import { Sound } from "./sound.js";
import { Steering } from "./steering.js";
import { load } from "./storage.js";
import type { Visit } from "./visit.js";
import { Windows } from "./windows.js";

/** docs/web-client.md tells how one browser can be given longer. */
const maxSilenceMs = Number(load("local", "max_silence_ms")) || 6000;

/** Ends the login that is under way, or the visit, and keeps the session. */
let hangUp = new AbortController();

/** `last` is from before the page was loaded, if this visit carries on from there. */
function showGame(visit: Visit, last: Glimpse | undefined): void {
  const landmarks = new Landmarks(visit.realm);
  const explored = new Explored(visit, landmarks);
  const mapView = new MapView(visit, landmarks);
  const aim = (): model.GameObject | undefined => mapView.foeUnderPointer();

  // Those that come first have the first claim to a key: menus, the world's own, then the page's.
  const popups = new Popups(visit);
  showDialog(visit);
  showHotbar(visit, (text, objects) => chat.begin(text, objects), aim);
  const windows = new Windows(visit);
  const chat = showChat(visit, windows);
  const account = new Account(visit, windows, explored);
  const steering = new Steering(visit, chat);
  const deeds = new Deeds(visit.realm, steering, chat, windows);
  const drag = new Drag(visit);
  new Pack(visit, popups, drag, deeds);
  new Sound(visit);
  pointAtMap(visit, { mapView, steering, popups, drag, deeds, chat });
  showActions(visit, chat, aim);
  showCharacter(visit, () => account.show());
  showParty(visit);
  showCompass(visit, landmarks);
  tellOfAbsences(visit, windows, chat, last);
}

/** Resolves with the reason for which the visit ended. */
function play(realm: model.Realm, last: Glimpse | undefined): Promise<string> {
  const template = find(document, "#game", HTMLTemplateElement);
  const root = find(document.importNode(template.content, true), "main", HTMLElement);
  fillPhrases(root);
  document.body.append(root);

  const end = new AbortController();
  const visit = { realm, root, signal: end.signal };
  showGame(visit, last);
  // For the world's own module. docs/web-client.md makes this a promise.
  dispatchEvent(new CustomEvent("realmkeep:play", { detail: { ...visit, model } }));

  const save = (): void => {
    const isPlaying = realm.status === "playing";
    saveSession(realm, isPlaying ? glimpse(realm) : savedSession(realm.account)?.last);
  };
  realm.tokenChanged.on(save);
  for (const leaving of ["pagehide", "hashchange"])
    addEventListener(leaving, save, { signal: end.signal, capture: true });
  // A phone may end a hidden page without another word.
  document.addEventListener("visibilitychange", save, { signal: end.signal });
  save();
  return new Promise((resolve) => {
    realm.statusChanged.on((status, reason) => {
      if (status !== "closed") return save();
      end.abort();
      root.remove();
      resolve(reason);
    });
  });
}

/** The token stays, for the homecoming. What the player saw last does not: a trip is no absence. */
function follow(left: model.Realm | model.Dismissed, onward: model.Onward, reason: string): void {
  const stay = (): void => form.ask(reason, savedSessions());
  saveSession(left, undefined);
  if (!onward.url) return stay();
  form.wait(phrase("page.login.following", { realm: onward.realm }), () => {
    window.stop();
    stay();
  });
  leaveFor(onward.url, onward.pass);
}

function newsOf({ name = "", token, pass }: Proof): string {
  if (pass) return phrase("page.login.arriving");
  return token ? phrase("page.login.resuming", { name }) : "";
}

/** It ends whatever login or visit is under way. */
async function enter(proof: Proof): Promise<void> {
  hangUp.abort();
  const { signal } = (hangUp = new AbortController());
  const wait = (news: string): void => form.wait(news, () => hangUp.abort());
  let { name = "" } = proof;
  const last = proof.token ? savedSession(name)?.last : undefined;
  let problem;
  wait(newsOf(proof));
  try {
    const realm = await model.connect({
      ...proof,
      url: location.href,
      wantToken: true,
      maxSilenceMs,
      reasons: reasonsOfModel(),
      signal,
      onRetry: (reason) =>
        wait(phrase(reason ? "page.login.retrying" : "page.connection.lost", { reason })),
    });
    form.hide();
    name = realm.account;
    problem = await play(realm, last);
    if (realm.onward) return follow(realm, realm.onward, problem);
    if (!signal.aborted) endSession(name, !realm.token);
  } catch (error) {
    const reason = error instanceof Error ? error.message : String(error);
    const wasKnown = error instanceof model.Dismissed;
    if (wasKnown && error.onward) return follow(error, error.onward, reason);
    const mayBeNew =
      !!proof.password && !proof.create && !wasKnown && !signal.aborted && !isModelsOwn(reason);
    problem = mayBeNew ? phrase("page.login.refused", { reason }) : reason;
    // As while the character is in a realm that is down. It may come home to this tab.
    if (wasKnown && !signal.aborted) saveSession(error, last);
    else if (proof.token && !signal.aborted) endSession(name, error instanceof model.TokenVoid);
  }
  // This realm's form is of no use to a guest, who has no password.
  if (model.isGuest(name) && !savedSession(name))
    problem = phrase("page.login.guest", { reason: problem, name }).trim();
  if (signal === hangUp.signal) form.ask(problem, savedSessions());
}

function begin(pass: string | undefined): void {
  if (pass) return void enter({ pass });
  const sessions = savedSessions();
  const [session] = sessions;
  if (!session || session.isOver) return form.ask("", sessions);
  void enter({ name: session.name, token: session.token, resumes: session.login });
}

const firstPass = takePass();
// By then the world's module has run, and listens.
const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
await Promise.all([loadPhrases(), parsed]);
const form = new LoginForm((proof) => void enter(proof));
// The browser may keep a page that is left, and show it again as it was.
addEventListener("pagehide", () => hangUp.abort());
addEventListener("pageshow", ({ persisted }) => persisted && begin(takePass()));
addEventListener("hashchange", () => {
  const pass = takePass();
  if (pass) begin(pass);
});
begin(takePass() ?? firstPass);
