import { find, make } from "./dom.js";
import { onKey, type Visit } from "./visit.js";

export interface Chat {
  /** Adds a line of the page's own. */
  note(text: string): void;
  /** Starts a line for the player to finish. */
  begin(text: string): void;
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

  function begin(text: string): void {
    if (text !== "") input.value = text;
    input.focus();
  }

  async function send(line: string): Promise<void> {
    isAnswering = true;
    const answer = await realm.command(commandOf(line));
    isAnswering = false;
    // Words that reached nobody are not to be typed again.
    const isLost = !answer.done && (realm.status === "reconnecting" || !line.startsWith("/"));
    if (isLost && input.value === "") input.value = line;
  }

  realm.told.on(({ text, isRefusal, speech }) =>
    add(text, isRefusal ? "refusal" : (speech?.channel ?? "")),
  );
  find(root, ".chat form", HTMLElement).addEventListener("submit", (event) => {
    event.preventDefault();
    const line = input.value.trim();
    input.value = "";
    input.blur();
    log.scrollTop = log.scrollHeight;
    if (line !== "") void send(line);
  });
  input.addEventListener("keydown", ({ key }) => key === "Escape" && input.blur());
  onKey(visit, (key, { target }) => {
    const isForButton = target instanceof HTMLElement && target.matches("button:focus-visible");
    if (key !== "/" && (key !== "enter" || isForButton)) return false;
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

  const how = matchMedia("(pointer: coarse)").matches
    ? "Tap to walk, and tap or drag your items."
    : "Click, or use the arrows or WASD, to walk. Enter talks, G takes, and I shows your items.";
  add(`Welcome to ${realm.name}. ${how}`, "");
  return { note: (text) => add(text, ""), begin };
}
