// These run inside the game page, so each stands alone.

/** Notes in `window.output` what the page draws on the map and plays, which the DOM does not show. */
export function watchOutput(isImpatient) {
  if (!location.protocol.startsWith("http")) return;
  if (!isImpatient) localStorage.setItem("realmkeep.max_silence_ms", 120_000);
  addEventListener("realmkeep:play", ({ detail }) => (window.realm = detail.realm));
  const output = (window.output = { drawn: new Map(), texts: [], volumes: [], music: undefined });
  const watch = ({ prototype }, name, note) => {
    const original = prototype[name];
    prototype[name] = function (...all) {
      note(this, ...all);
      return original.apply(this, all);
    };
  };
  // On a machine with no sound card, Firefox would wait for one for ever.
  if (navigator.userAgent.includes("Firefox")) AudioContext.prototype.resume = async () => {};
  let frame = [];
  const draw = (what) => {
    frame.push(what);
    const count = frame.filter((it) => it === what).length;
    output.drawn.set(what, Math.max(count, output.drawn.get(what) ?? 0));
  };
  watch(CanvasRenderingContext2D, "setTransform", () => ([frame, output.texts] = [[], []]));
  watch(CanvasRenderingContext2D, "strokeText", (pen, text, x, y) => {
    draw(text);
    output.texts.push({ text, x, y, width: pen.measureText(text).width });
  });
  watch(CanvasRenderingContext2D, "arc", (_pen, _x, _y, _radius, start) => start && draw("swing"));
  watch(HTMLMediaElement, "play", (music) => (output.music = music));
  watch(AudioNode, "connect", ({ gain }) => gain && output.volumes.push(gain.value));
}

export function findLayoutFaults(wanted) {
  const shown = (selector) =>
    [...document.querySelectorAll(selector)]
      .filter((it) => it.checkVisibility())
      .map((it) => ({
        element: it,
        name: it.name || it.className || it.textContent || it.id,
        box: it.getBoundingClientRect(),
      }))
      .filter(({ box }) => box.width > 0);
  const character = shown("main").map(({ element: { style } }) => {
    const [x, y] = ["x", "y"].map((it) => parseFloat(style.getPropertyValue(`--eye-${it}`)));
    return { name: "the character", box: new DOMRect(x - 15, y - 15, 30, 30) };
  });
  const parts = [
    ...shown("#login, .left, .compass, .windows > *, .chat, .hotbar, .actions, .tools, .pad"),
    ...character,
  ];
  const overlaps = (a, others) =>
    others
      .filter(
        ({ box }) =>
          Math.min(a.box.right, box.right) - Math.max(a.box.left, box.left) > 1 &&
          Math.min(a.box.bottom, box.bottom) - Math.max(a.box.top, box.top) > 1,
      )
      .map((b) => `${a.name} overlaps ${b.name}`);
  const isOff = ({ box: { left, top, right, bottom } }) =>
    left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
  const isHidden = ({ element, box: { left, top, width, height } }) =>
    [top + 2, top + height - 2].some(
      (y) => !element.contains(document.elementFromPoint(left + width / 2, y)),
    );
  const isTooWide = ({ element }) => element.scrollWidth > element.clientWidth + 1;
  const isSmall = ({ box }) => Math.min(box.width, box.height) < 43.5;
  const those = (all, isFaulty, fault) =>
    all.filter(isFaulty).map(({ name }) => `${name} ${fault}`);
  return [
    ...those([...parts, ...shown(".menu")], isOff, "is off the screen"),
    ...parts.flatMap((a, i) => overlaps(a, parts.slice(i + 1))),
    ...shown(".menu").flatMap((menu) => overlaps(menu, shown(".pad, .chat, .left"))),
    ...those(shown(".panel, .body, .log"), isTooWide, "is wider than its room"),
    ...those(shown("button, input"), isSmall, "is too small"),
    ...those(wanted.flatMap(shown), isHidden, "is not wholly in sight"),
  ];
}
