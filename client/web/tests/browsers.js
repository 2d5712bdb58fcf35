// Headless Chromium; or, with BROWSER=firefox, the system's Firefox by WebDriver BiDi.

import { chromium, firefox } from "playwright-core";

/** Playwright has no finger for it, so there a phone has a phone's screen and a mouse. */
export const isFirefox = () => process.env.BROWSER === "firefox";

/** What Playwright cannot pretend for one page of Firefox is set for a whole browser. */
function preferencesFor({ hasTouch, reducedMotion }) {
  const [coarse, fineWithHover] = [1, 6];
  return {
    "network.dns.disabled": true,
    "ui.primaryPointerCapabilities": hasTouch ? coarse : fineWithHover,
    "ui.prefersReducedMotion": reducedMotion === "reduce" ? 1 : 0,
  };
}

function launch(device) {
  if (!isFirefox()) {
    return chromium.launch({
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      args: ["--disable-gpu", "--disable-quic"],
      ignoreDefaultArgs: ["--disable-back-forward-cache"],
    });
  }
  return firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    firefoxUserPrefs: preferencesFor(device),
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
      const key = isFirefox() ? JSON.stringify(preferencesFor(device)) : "";
      if (!launched.has(key)) launched.set(key, launch(device));
      const browser = await launched.get(key);
      const options = isFirefox() ? { viewport: device.viewport } : device;
      contexts.push(await browser.newContext({ ...options, ignoreHTTPSErrors: true }));
      return contexts.at(-1).newPage();
    },
  };
}
