// Chromium, and a page in it that fails its test on any script error or axe-core violation.
// $SCREENSHOTS names a folder for pictures of every state that is audited.
import assert from "node:assert/strict";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { output } from "../support/tools.js";

// A name for loopback that the browser does not treat as a secure context.
export const PLAIN_HOST = "plain.test";

export const browser = await chromium.launch({
  executablePath: output("sh", ["-c", "command -v chromium"]),
  args: [`--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`],
});

const PHONE = { width: 360, height: 740 };
const DESKTOP = { width: 1280, height: 800 };

export async function open(t, url, options) {
  const context = await browser.newContext({ viewport: PHONE, locale: "en-US", ...options });
  const errors = [];
  context.setDefaultTimeout(20000);
  context.on("weberror", (error) => errors.push(error.error()));
  context.on("console", (message) => {
    // The browser itself reports each request that fails, as some here are made to.
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource")) {
      errors.push(message.text());
    }
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** Checks the present state in both widths and both colour schemes. */
export async function audit(page, name) {
  await page.evaluate(axe.source);
  for (const [width, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    for (const colorScheme of ["dark", "light"]) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate(() => window.axe.run());
      const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`);
      assert.deepEqual(found, [], `${name}, ${width}, ${colorScheme}`);
      assert.ok((await page.evaluate(() => document.body.scrollWidth)) <= viewport.width);
      const path = `${process.env.SCREENSHOTS}/${name}-${width}-${colorScheme}.png`;
      if (process.env.SCREENSHOTS) await page.screenshot({ path, animations: "disabled" });
    }
  }
}

export const ready = (page) =>
  page.waitForSelector("#start[aria-disabled=false]", { state: "attached" });

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();

/** Makes the page's next game have this bridge, so that a test knows the way. */
export function preset(page, bridge) {
  return page.route("**/games", (route) => {
    const postData = JSON.stringify({ ...route.request().postDataJSON(), bridge });
    return route.continue({ postData });
  });
}

/** Starts a game, and returns it as the server made it. */
export async function start(page, bridge) {
  await preset(page, bridge);
  await page.fill("#size", `${bridge.length}`);
  const [response] = await Promise.all([page.waitForResponse("**/games"), page.click("#start")]);
  await ready(page);
  return response.json();
}

export async function click(page, actions) {
  for (const action of actions) {
    await page.click(`#${action}`);
    await ready(page);
  }
}
