// Headless Chromium; or, with BROWSER=firefox, the system's Firefox by WebDriver BiDi.

import { chromium, firefox } from "playwright-core";

/** Playwright has no finger for it, so there a phone has a phone's screen and a mouse. */
export const isFirefox = () => process.env.BROWSER === "firefox";

function launch(isCoarse) {
  if (!isFirefox()) {
    return chromium.launch({
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      args: ["--disable-gpu", "--disable-quic"],
      ignoreDefaultArgs: ["--disable-back-forward-cache"],
    });
  }
  const [coarse, fineWithHover] = [1, 6];
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    firefoxUserPrefs: {
      "network.dns.disabled": true,
      "ui.primaryPointerCapabilities": isCoarse ? coarse : fineWithHover,
    },
  });
}

// A launch takes seconds, so a browser waits a moment for the file's next test.
const launched = new Map();
let closing;

function closeAll() {
  for (const browser of launched.values()) void browser.then((it) => it.close());
  launched.clear();
}

/** Each of its pages has storage of its own, and is closed when the test is over. */
export function browserFor(test) {
  const contexts = [];
  clearTimeout(closing);
  test.after(async () => {
    for (const context of contexts) await context.close();
    closing = setTimeout(closeAll, 1000);
  });
  return {
    async newPage(device) {
      const isCoarse = isFirefox() && !!device.hasTouch;
      if (!launched.has(isCoarse)) launched.set(isCoarse, launch(isCoarse));
      const { viewport, reducedMotion } = device;
      const options = isFirefox() ? { viewport, reducedMotion } : device;
      const browser = await launched.get(isCoarse);
      contexts.push(await browser.newContext({ ...options, ignoreHTTPSErrors: true }));
      return contexts.at(-1).newPage();
    },
  };
}
