import type { Answer, GameObject, Message } from "../model/index.js";
import { find, make } from "./dom.js";
import { Follower } from "./follower.js";
import { runTogether, setListing } from "./listing.js";
import { isModelsOwn, phrase } from "./phrases.js";
import { onKey, reducedMotion, touchScreen, type Visit } from "./visit.js";
import type { Windows } from "./windows.js";

export interface Chat {
  /** Adds a line of the page's own. */
  note(text: string): void;
  /** The same for what the player could not do. */
  refuse(text: string): void;
  /** Gives a command, and tells the refusals that the server does not. */
  command(line: string, ...objects: GameObject[]): Promise<Answer>;
  /** Starts a line for the player to finish. The objects go with it, if it still starts so. */
  begin(text: string, objects?: GameObject[]): void;
}

const mostLines = 300;
/** Lines that may hold a password, and so are never shown again. */
const secret = /^\/\s*(password|account)\b/i;

function commandOf(line: string): string {
  if (!line.startsWith("/")) return `say ${line}`;
  return line.slice(1).replace(/^p( |$)/, "party say ");
}

export function showChat(visit: Visit, windows: Windows): Chat {
  const { realm, root } = visit;
  const log = find(root, ".log", HTMLElement);
  const input = find(root, ".chat input", HTMLInputElement);
  const follower = new Follower(log);

  /** The verb of the typed command that waits for its answer. */
  let asked: string | undefined;
  let begun = { text: "", objects: [] as GameObject[] };
  let lastRefusal: { text: string; line: HTMLElement; count: number } | undefined;

  function add(text: string, kind: string): HTMLElement {
    const brief = runTogether(text);
    const isListing = brief.includes("\n");
    const line = log.appendChild(make("p", isListing ? "listing" : kind, brief));
    if (log.childElementCount > mostLines) log.firstChild?.remove();
    if (text.includes("\n") && asked && line.offsetHeight > log.clientHeight) {
      const command = `/${asked}`;
      windows.showCard(command, [setListing(text)]);
      line.className = kind;
      line.textContent = phrase("page.chat.long_answer", { command });
    }
    follower.keepUp();
    return line;
  }

  /** A wall that is bumped again and again has one line, which counts and flashes. */
  function refuse(text: string): void {
    if (lastRefusal?.text === text && lastRefusal.line === log.lastChild) {
      const { line } = lastRefusal;
      line.textContent = phrase("page.chat.repeated", { text, count: ++lastRefusal.count });
      if (!reducedMotion.matches) line.animate({ background: ["#e8bf8a55", "#0000"] }, 500);
    } else {
      lastRefusal = { text, line: add(text, "refusal"), count: 1 };
    }
    follower.goToEnd();
  }

  async function command(line: string, ...objects: GameObject[]): Promise<Answer> {
    const answer = await realm.command(line, ...objects);
    if (!answer.done && isModelsOwn(answer.reason)) refuse(answer.reason);
    return answer;
  }

  function begin(text: string, objects: GameObject[] = []): void {
    if (text !== "") {
      input.value = text;
      begun = { text, objects };
    }
    input.focus();
  }

  async function send(line: string): Promise<void> {
    const objects = `${line} `.startsWith(begun.text) ? begun.objects : [];
    begun = { text: "", objects: [] };
    asked = /^\/(\S+)/.exec(line)?.[1];
    const answer = await command(commandOf(line), ...objects);
    asked = undefined;
    // Words that reached nobody are not to be typed again.
    const isLost = !answer.done && (isModelsOwn(answer.reason) || !line.startsWith("/"));
    if (isLost && input.value === "" && !secret.test(line)) input.value = line;
  }

  const hear = ({ text, isRefusal, speech }: Message): void =>
    isRefusal ? refuse(text) : void add(text, speech?.channel ?? "");
  realm.told.on(hear);
  find(root, ".chat form", HTMLElement).addEventListener("submit", (event) => {
    event.preventDefault();
    const line = input.value.trim();
    input.value = "";
    input.blur();
    follower.goToEnd();
    if (line !== "") void send(line);
  });
  input.addEventListener("keydown", ({ key }) => key === "Escape" && input.blur());
  onKey(visit, (key) => {
    if (key !== "/" && key !== "enter") return false;
    begin(key === "/" ? key : "");
    return true;
  });
  // Or the next Enter would press the button again, and not begin a line.
  root.addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof HTMLButtonElement) target.blur();
  });

  const welcome = touchScreen.matches ? "page.chat.welcome_by_touch" : "page.chat.welcome";
  add(phrase(welcome, { realm: realm.name }), "");
  realm.toldAtLogin.forEach(hear);
  return { note: (text) => void add(text, ""), refuse, command, begin };
}
