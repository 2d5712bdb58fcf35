import type { GameObject, Message } from "../model/index.js";
import { find, make } from "./dom.js";
import { isModelsOwn, phrase } from "./phrases.js";
import { onKey, touchScreen, type Visit } from "./visit.js";

export interface Chat {
  /** Adds a line of the page's own. */
  note(text: string): void;
  /** Starts a line for the player to finish. The objects go with it, if it still starts so. */
  begin(text: string, objects?: GameObject[]): void;
}

const mostLines = 300;

function commandOf(line: string): string {
  if (!line.startsWith("/")) return `say ${line}`;
  return line.slice(1).replace(/^p( |$)/, "party say ");
}

export function showChat(visit: Visit): Chat {
  const { realm, root } = visit;
  const log = find(root, ".log", HTMLElement);
  const input = find(root, ".chat input", HTMLInputElement);

  let isAnswering = false;
  let begun = { text: "", objects: [] as GameObject[] };

  function add(text: string, kind: string): void {
    // A wall that is bumped again and again is said once.
    if (kind === "refusal" && log.lastChild?.textContent === text) return;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 20;
    const isListing = text.includes("\n");
    log.append(make("p", isListing ? "listing" : kind, text));
    if (isListing && isAnswering) log.classList.add("tall");
    if (log.childElementCount > mostLines) log.firstChild?.remove();
    if (isAtEnd) log.scrollTop = log.scrollHeight;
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
    isAnswering = true;
    const answer = await realm.command(commandOf(line), ...objects);
    isAnswering = false;
    // The server's own refusals have been told already.
    if (!answer.done && isModelsOwn(answer.reason)) add(answer.reason, "refusal");
    // Words that reached nobody are not to be typed again.
    const isLost = !answer.done && (realm.status === "reconnecting" || !line.startsWith("/"));
    if (isLost && input.value === "") input.value = line;
  }

  // It shrinks when a window needs the room.
  let height = 0;
  new ResizeObserver(() => {
    if (log.clientHeight < height) log.scrollTop += height - log.clientHeight;
    height = log.clientHeight;
  }).observe(log);
  const hear = ({ text, isRefusal, speech }: Message): void =>
    add(text, isRefusal ? "refusal" : (speech?.channel ?? ""));
  realm.told.on(hear);
  find(root, ".chat form", HTMLElement).addEventListener("submit", (event) => {
    event.preventDefault();
    const line = input.value.trim();
    input.value = "";
    input.blur();
    log.scrollTop = log.scrollHeight;
    if (line !== "") void send(line);
  });
  input.addEventListener("keydown", ({ key }) => key === "Escape" && input.blur());
  onKey(visit, (key) => {
    if (key !== "/" && key !== "enter") return false;
    begin(key === "/" ? key : "");
    return true;
  });
  const shrink = (): void => {
    if (!log.classList.contains("tall")) return;
    log.classList.remove("tall");
    log.scrollTop = log.scrollHeight;
  };
  realm.character.changed.on(shrink);
  root.addEventListener(
    "pointerdown",
    ({ target }) => target instanceof HTMLCanvasElement && shrink(),
  );
  // Or the next Enter would press the button again, and not begin a line.
  root.addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof HTMLButtonElement) target.blur();
  });

  const welcome = touchScreen.matches ? "page.chat.welcome_by_touch" : "page.chat.welcome";
  add(phrase(welcome, { realm: realm.name }), "");
  realm.toldAtLogin.forEach(hear);
  return { note: (text) => add(text, ""), begin };
}
