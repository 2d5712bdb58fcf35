// These run inside the game page, so each stands alone.

/** Notes in `window.output` what the page draws on the map and plays, which the DOM does not show. */
export function watchOutput() {
  const output = (window.output = { drawn: new Map(), volumes: [], music: undefined });
  const watch = ({ prototype }, name, note) => {
    const original = prototype[name];
    prototype[name] = function (...all) {
      note(this, ...all);
      return original.apply(this, all);
    };
  };
  let frame = [];
  const draw = (what) => {
    frame.push(what);
    const count = frame.filter((it) => it === what).length;
    output.drawn.set(what, Math.max(count, output.drawn.get(what) ?? 0));
  };
  watch(CanvasRenderingContext2D, "setTransform", () => (frame = []));
  watch(CanvasRenderingContext2D, "strokeText", (_, text) => draw(text));
  watch(CanvasRenderingContext2D, "arc", (_pen, _x, _y, _radius, start) => start && draw("swing"));
  watch(HTMLMediaElement, "play", (music) => (output.music = music));
  watch(AudioNode, "connect", ({ gain }) => gain && output.volumes.push(gain.value));
}

export function findLayoutFaults() {
  const main = document.querySelector("main");
  const shown = (selector) =>
    [...main.querySelectorAll(selector)]
      .filter((it) => it.checkVisibility())
      .map((it) => ({ name: it.name || it.className, box: it.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0);
  const [x, y] = ["x", "y"].map((it) => parseFloat(main.style.getPropertyValue(`--eye-${it}`)));
  const parts = [
    ...shown(".left, .compass, .windows > *, .chat, .hotbar, .actions, .tools, .pad"),
    { name: "the character", box: new DOMRect(x - 15, y - 15, 30, 30) },
  ];
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  const isOff = ({ left, top, right, bottom }) =>
    left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
  return [
    ...parts.filter(({ box }) => isOff(box)).map(({ name }) => `${name} is off the screen`),
    ...parts.flatMap((a, i) =>
      parts
        .slice(i + 1)
        .filter((b) => overlap(a.box, b.box))
        .map((b) => `${a.name} overlaps ${b.name}`),
    ),
    ...shown("button, input")
      .filter(({ box }) => Math.min(box.width, box.height) < 43.5)
      .map(({ name }) => `${name} is too small`),
  ];
}
