// A person at the game page.

import { isFirefox } from "./browsers.js";
import { patienceMs, until } from "./daemon.js";
import { findLayoutFaults, watchOutput } from "./page-probes.js";

export { browserFor } from "./browsers.js";

const touchScreen = (width, height) => ({
  viewport: { width, height },
  isMobile: true,
  hasTouch: true,
});
const usualScreen = { viewport: { width: 1200, height: 640 } };
export const laptop = { viewport: { width: 1366, height: 650 } };
export const phone = touchScreen(360, 640);
export const phoneOnItsSide = touchScreen(667, 320);
export const widePhone = touchScreen(844, 340);

/** A socket that is lost; and the style that Playwright adds to take a picture in Firefox. */
function isHarmless(complaint) {
  const isOfPicture = !!process.env.SHOTS && complaint.includes("blocked an inline style");
  return isOfPicture || /\bwss?:\/\/\S+\/play\b/.test(complaint);
}

/** On a touch screen it taps and long-presses where it would else click and right-click. */
export class Person {
  /** What the page has thrown, and what it has asked for. */
  errors = [];
  requests = [];
  #devTools;

  constructor(page, hasTouch) {
    this.page = page;
    this.hasTouch = hasTouch;
    page.setDefaultTimeout(patienceMs);
    const note = (complaint) => isHarmless(complaint) || this.errors.push(complaint);
    page.on("pageerror", (error) => note(error.message));
    page.on("console", (message) => message.type() === "error" && note(message.text()));
    page.on("request", (request) => this.requests.push(request.url()));
  }

  /** Unless the device `isImpatient`, its page does not take a busy machine for a lost signal. */
  static async open(browser, url, { isImpatient, ...device } = usualScreen) {
    const person = new Person(await browser.newPage(device), !!device.hasTouch && !isFirefox());
    await person.page.addInitScript(watchOutput, isImpatient);
    await person.page.goto(url);
    return person;
  }

  static async signUp(browser, daemon, name, device) {
    const person = await Person.open(browser, daemon.url, device);
    await person.enter("Sign up", name);
    await person.sees(".vitals");
    return person;
  }

  async enter(button, name, password = "secret") {
    await this.page.locator("#login").getByLabel("Name").fill(name);
    await this.page.locator("#login").getByLabel("Password").fill(password);
    await this.press(button);
  }

  async logsOut() {
    await this.press("Log out", ".tools");
    await this.press("Log out", ".card");
    await this.sees("#login");
  }

  hits(locator) {
    return this.hasTouch ? locator.tap() : locator.click();
  }

  /** A button, by its whole name. */
  press(name, within = "body") {
    return this.hits(this.page.locator(within).getByRole("button", { name, exact: true }));
  }

  /** In the world's menu, by its label. */
  choice(label) {
    return this.page.locator(".choices button", {
      has: this.page.getByText(label, { exact: true }),
    });
  }

  chooses(label) {
    return this.hits(this.choice(label));
  }

  /** Gives the world's menu its amount, or its line. */
  async answers(entry) {
    const field = typeof entry === "string" ? "line" : "amount";
    await this.page.locator(`.dialog [name=${field}]`).fill(String(entry));
    await this.hits(this.page.locator(".dialog form .primary"));
  }

  /** The map moves once the server has agreed, so until then nothing on it can be aimed at. */
  async closesMenu() {
    await this.hits(this.page.locator(".dialog [name=close]"));
    await this.seesNo(".dialog");
  }

  /** An ability on the hotbar, by its label. */
  casts(label) {
    return this.press(label, ".hotbar");
  }

  /** "pack" or "sheet". */
  async shows(window) {
    const button = this.page.locator(`.tools [name=${window}]`);
    if ((await button.getAttribute("aria-expanded")) === "false") await this.hits(button);
  }

  sees(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  seesNo(selector, hasText) {
    return this.page.locator(selector, { hasText }).waitFor({ state: "hidden" });
  }

  /** Such as "town 22,10", with the dungeon's name and not its title. */
  standsAt(place) {
    const [dungeon, cell] = place.split(" ");
    return this.page
      .locator(`main[data-dungeon="${dungeon}"] .place`, { hasText: new RegExp(` ${cell}$`) })
      .waitFor({ state: "attached" });
  }

  /** The most times that one frame of the map has had an outlined text, or a "swing". */
  mostDrawn(what) {
    return this.page.evaluate((it) => window.output.drawn.get(it) ?? 0, what);
  }

  seesDrawn(what) {
    return until(() => this.mostDrawn(what));
  }

  /** The volume of each sound so far, and the path of the music that is playing. */
  hears() {
    return this.page.evaluate(() => {
      const { volumes, music } = window.output;
      return { volumes, music: music && !music.paused ? new URL(music.src).pathname : "" };
    });
  }

  /** With no wait between the two, which on a busy machine could count as holding the key. */
  taps(key) {
    return Promise.all([this.page.keyboard.down(key), this.page.keyboard.up(key)]);
  }

  async says(line) {
    if (this.hasTouch) await this.page.locator(".chat input").tap();
    else await this.page.keyboard.press("Enter");
    await this.page.keyboard.insertText(line);
    await this.page.keyboard.press("Enter");
  }

  item(grid, name) {
    return this.page.locator(`.grid.${grid} [aria-label="${name}"]`);
  }

  cellSize() {
    return this.page
      .locator(".map-view")
      .evaluate(({ style }) => parseFloat(style.getPropertyValue("--cell")));
  }

  /** Where a cell is on the screen, once the view has come to rest. */
  async pointOf(x, y) {
    await this.#rests();
    const [, ownX, ownY] = (await this.page.textContent(".place")).match(/(\d+),(\d+)$/);
    const size = await this.cellSize();
    const [left, top] = await this.page
      .locator("main")
      .evaluate(({ style }) =>
        ["x", "y"].map((it) => parseFloat(style.getPropertyValue(`--eye-${it}`))),
      );
    return [left + (x - ownX) * size, top + (y - ownY) * size];
  }

  async clicks(x, y) {
    const point = await this.pointOf(x, y);
    await (this.hasTouch ? this.page.touchscreen.tap(...point) : this.page.mouse.click(...point));
  }

  /** Opens the menu of what is at a point of the screen, and picks from it. */
  async picks(label, [x, y]) {
    await this.holds([x, y]);
    await this.press(label, ".menu");
  }

  async holds([x, y]) {
    if (!this.hasTouch) return this.page.mouse.click(x, y, { button: "right" });
    await this.#touch("touchStart", { x, y });
    await this.sees(".menu");
    await this.#touch("touchEnd");
  }

  async walks(dungeon, ...cells) {
    for (const [x, y] of cells) {
      await this.clicks(x, y);
      await this.standsAt(`${dungeon} ${x},${y}`);
    }
  }

  /** Whether it is there, as the tooltip tells. */
  async finds(name, x, y) {
    const [left, top] = await this.pointOf(x, y);
    let jitter = 1;
    await until(async () => {
      await this.page.mouse.move(left + (jitter = -jitter), top);
      return (await this.page.textContent(".tip")).includes(name);
    });
  }

  async drags(item, [x, y]) {
    if (!this.hasTouch) {
      await item.hover();
      await this.page.mouse.down();
      await this.page.mouse.move(x, y, { steps: 3 });
      return this.page.mouse.up();
    }
    await item.scrollIntoViewIfNeeded();
    const [left, top] = await centreOf(item);
    // Sideways first, or it would scroll the items.
    await Promise.all([
      this.#touch("touchStart", { x: left, y: top }),
      this.#touch("touchMove", { x: left + 30, y: top }),
    ]);
    await this.#touch("touchMove", { x, y });
    // A finger that leaves in motion starts a fling, and the next tap would only stop that.
    await this.#rests();
    await this.#touch("touchEnd");
  }

  async swipesUp([x, y]) {
    if (!this.hasTouch) {
      await this.page.mouse.move(x, y);
      // Firefox scrolls by what it has last painted.
      await this.#rests();
      return this.page.mouse.wheel(0, 200);
    }
    await Promise.all([
      this.#touch("touchStart", { x, y }),
      this.#touch("touchMove", { x, y: y - 20 }),
    ]);
    for (let up = 40; up <= 200; up += 20) await this.#touch("touchMove", { x, y: y - up });
    await this.#touch("touchEnd");
  }

  /**
   * What is off the screen, too small for a finger, or covers another panel or the character; and
   * what the selectors find that is not wholly in sight.
   */
  async layoutFaults(...selectors) {
    await this.#rests();
    return this.page.evaluate(findLayoutFaults, selectors);
  }

  /** Saves a picture of the page in the folder that SHOTS names, if it names one. */
  async shoots(name) {
    const { SHOTS } = process.env;
    if (SHOTS) await this.page.screenshot({ path: `${SHOTS}/${name}.png` });
  }

  /** Red, green and blue at a point of the map. */
  colorAt(point) {
    return this.page
      .locator(".map-view")
      .evaluate(
        (canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)],
        point,
      );
  }

  #rests() {
    return this.page.evaluate(async () => {
      for (const end = performance.now() + 200; performance.now() < end; )
        await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
    });
  }

  async #touch(type, ...touchPoints) {
    this.#devTools ??= this.page.context().newCDPSession(this.page);
    await (await this.#devTools).send("Input.dispatchTouchEvent", { type, touchPoints });
  }
}

export async function centreOf(locator) {
  const { x, y, width, height } = await until(() => locator.boundingBox());
  return [x + width / 2, y + height / 2];
}
