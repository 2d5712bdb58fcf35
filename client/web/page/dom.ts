type Child = Node | string | false | undefined;

/** Makes an element. A string among its children is text, whatever it spells. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.className = className;
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function find<Kind extends Element>(
  root: ParentNode,
  selector: string,
  kind: new () => Kind,
): Kind {
  const element = root.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`The page has no ${selector}`);
  return element;
}

export function button(label: string, press: () => unknown, className = ""): HTMLButtonElement {
  const element = make("button", className, label);
  element.addEventListener("click", press);
  return element;
}

export function bar({ points, max }: { points: number; max: number }): HTMLElement {
  const level = make("div", "");
  level.style.width = `${max > 0 ? Math.max(0, Math.min(100, (100 * points) / max)) : 0}%`;
  return make("div", "bar", level);
}

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas");
  return context;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}
