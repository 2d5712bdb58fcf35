// A person at the game page, in headless Chromium.

import { chromium } from "playwright-core";
import { until } from "./daemon.js";

/** One that is closed when the test is over. */
export async function browserFor(test) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-gpu", "--disable-quic"],
  });
  test.after(() => browser.close());
  return browser;
}

export const phone = { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true };

export class Person {
  /** What the page has thrown, and what it has asked for. */
  errors = [];
  requests = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().startsWith("WebSocket connection"))
        this.errors.push(message.text());
    });
    page.on("request", (request) => this.requests.push(request.url()));
  }

  static async open(browser, url, device = { viewport: { width: 1000, height: 640 } }) {
    const person = new Person(await browser.newPage(device));
    await person.page.goto(url);
    return person;
  }

  async enter(button, name, password = "secret") {
    await this.page.getByLabel("Name").fill(name);
    await this.page.getByLabel("Password").fill(password);
    await this.press(button);
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  sees(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  standsAt(place) {
    return this.sees(".place", new RegExp(`^${place}$`));
  }

  /** With no wait between the two, which on a busy machine could count as holding the key. */
  taps(key) {
    return Promise.all([this.page.keyboard.down(key), this.page.keyboard.up(key)]);
  }

  async says(line) {
    await this.page.keyboard.press("Enter");
    await this.page.keyboard.insertText(line);
    await this.page.keyboard.press("Enter");
  }

  item(grid, name) {
    return this.page.locator(`.grid.${grid} [aria-label="${name}"]`);
  }

  /** Where a cell is on the screen, once the view has come to rest. */
  async pointOf(x, y) {
    await this.page.evaluate(async () => {
      for (const end = performance.now() + 200; performance.now() < end; )
        await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
    });
    const [, ownX, ownY] = (await this.page.textContent(".place")).match(/(\d+),(\d+)/);
    const { width, height } = this.page.viewportSize();
    const size = Math.round(Math.max(30, Math.min(width, height) / 17));
    return [width / 2 + (x - ownX) * size, height * 0.45 + (y - ownY) * size];
  }

  async clicks(x, y) {
    await this.page.mouse.click(...(await this.pointOf(x, y)));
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

  async drags(item, point) {
    await item.hover();
    await this.page.mouse.down();
    await this.page.mouse.move(...point, { steps: 3 });
    await this.page.mouse.up();
  }

  async swipesUp([x, y]) {
    const browser = await this.page.context().newCDPSession(this.page);
    const touch = (type, ...touchPoints) =>
      browser.send("Input.dispatchTouchEvent", { type, touchPoints });
    await touch("touchStart", { x, y });
    for (let up = 20; up <= 200; up += 20) await touch("touchMove", { x, y: y - up });
    await touch("touchEnd");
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
}

export async function centreOf(locator) {
  const { x, y, width, height } = await until(() => locator.boundingBox());
  return [x + width / 2, y + height / 2];
}
