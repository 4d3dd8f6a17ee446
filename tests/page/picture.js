// Draws docs/page.png: the page on a desktop, part of the way across, and on a phone, after a fall.
import { startServer } from "../support/server.js";
import { sleep } from "../support/tools.js";
import { launchChromium } from "./chromium.js";

const BRIDGE = "UDDUDUUD";
const HEIGHT = 576;

const server = await startServer("memory");
const browser = await launchChromium();

/**
 * @param {string} moves
 * @param {import("playwright-core").BrowserContextOptions} device
 * @returns {Promise<string>} an img element with the page after those moves
 */
async function pictureAfter(moves, device) {
  const page = await browser.newPage({ locale: "en-US", reducedMotion: "reduce", ...device });
  const postData = JSON.stringify({ bridge: BRIDGE });
  await page.route("**/games", (route) => route.continue({ postData }));
  await page.goto(server.url);
  for (const button of ["start", ...moves]) {
    await page.click(`#${button}`);
    await sleep(400); // The next click must be no double tap.
  }
  const picture = await page.screenshot();
  const style = "border: 1px solid #888; border-radius: 12px";
  return `<img style="${style}" src="data:image/png;base64,${picture.toString("base64")}">`;
}

const desktop = await pictureAfter("UDDU", { viewport: { width: 800, height: HEIGHT } });
const phone = await pictureAfter("UDU", {
  viewport: { width: 340, height: HEIGHT },
  colorScheme: "dark",
  isMobile: true,
  hasTouch: true,
});
const sheet = await browser.newPage();
await sheet.setContent(`<main style="display: inline-flex; gap: 16px">${desktop}${phone}</main>`);
await sheet.locator("main").screenshot({ path: "docs/page.png", omitBackground: true });
await browser.close();
await server.stop();
