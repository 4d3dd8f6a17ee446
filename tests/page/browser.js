// Chromium, and a page in it that fails its test on any script error or axe-core violation.
// $SCREENSHOTS names a folder for pictures of every state that is audited.
import assert from "node:assert/strict";
import { request } from "node:http";
import { after } from "node:test";
import axe from "axe-core";
import { listen, sleep, until } from "../support/tools.js";
import { launchChromium } from "./chromium.js";

export const browser = await launchChromium();

after(() => browser.close());

const SIDEWAYS = { width: 740, height: 360 };
const PHONE = { width: 360, height: 740 };
const DESKTOP = { width: 1280, height: 800 };

export async function open(t, url, { prepare, ...options } = {}) {
  const context = await browser.newContext({ viewport: PHONE, locale: "en-US", ...options });
  const errors = [];
  context.setDefaultTimeout(20000);
  context.on("weberror", (error) => errors.push(error.error()));
  context.on("console", (message) => {
    // The browser itself reports each request that fails, as some here are made to.
    const isFailedRequest = message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !isFailedRequest) errors.push(message.text());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await prepare?.(context);
  return openTab(context, url);
}

export async function openTab(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/**
 * Checks the present state on a desktop and on a phone both ways up, in both colour schemes. The pictures
 * show the part that `subject` selects.
 */
export async function audit(page, name, subject = "body") {
  const before = page.viewportSize();
  await page.evaluate(axe.source);
  for (const [screen, viewport, colorScheme] of [
    ["desktop", DESKTOP, "light"],
    ["sideways", SIDEWAYS, "light"],
    ["phone", PHONE, "dark"],
  ]) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run());
    const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`);
    assert.deepEqual(found, [], `${name}, ${screen}`);
    assert.ok((await page.evaluate(() => document.body.scrollWidth)) <= viewport.width);
    if (process.env.SCREENSHOTS) await picture(page, `${name}-${screen}`, subject);
  }
  if (process.env.SCREENSHOTS) await pictureInOtherLanguage(page, name, subject);
  await page.setViewportSize(before);
}

async function picture(page, name, subject) {
  if (subject !== "body") await page.locator(subject).scrollIntoViewIfNeeded();
  await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, animations: "disabled" });
}

async function pictureInOtherLanguage(page, name, subject) {
  if ((await page.locator("#stage").count()) === 0) return;
  const switchLanguage = () => page.$eval("#language", (button) => button.click());
  await switchLanguage();
  await picture(page, `${name}-switched`, subject);
  await switchLanguage();
}

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();

/** The page's own state, for a test to wait on. */
export const stateOf = (page) => page.evaluate(() => window.bridgeState);

/** Waits until no request of a game is under way, and returns the game. */
export function settled(page) {
  return until(async () => {
    const { screen, game, queue, isGone } = await stateOf(page);
    if (screen === "start" || isGone) return {};
    return queue.length === 0 && game;
  }, "the page to settle");
}

/** Starts a game on a known bridge, and returns it. */
export async function start(page, bridge) {
  await preset(page, bridge);
  await page.fill("#size", `${bridge.length}`);
  await press(page, "#start");
  return settled(page);
}

/** Makes the page's next game have this bridge, so that a test knows the way. */
export function preset(page, bridge) {
  const postData = JSON.stringify({ bridge });
  return page.route("**/games", (route) => route.continue({ postData }), { times: 1 });
}

/** Clicks after a pause, so that it is never the second half of a double tap. */
export async function press(page, selector) {
  await sleep(320);
  await page.click(selector);
}

/** Plays with the buttons. */
export async function click(page, actions) {
  let game;
  for (const action of actions) {
    await press(page, `#${action}`);
    game = await settled(page);
  }
  return game;
}

/** Holds back each reply to a move or a command. Returns the list of those sent. */
export async function delayTurns(page, ms) {
  const sent = [];
  await page.route(/moves|retry/, async (route) => {
    const { move, command } = route.request().postDataJSON();
    sent.push(move ?? command);
    const response = await route.fetch();
    await sleep(ms);
    await route.fulfill({ response }).catch(() => {});
  });
  return sent;
}

export async function centreOf(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return [x + width / 2, y + height / 2];
}

/**
 * Returns the address of the server's page under a proxy that strips the prefix /play. Given
 * NAME:PASSWORD, the proxy asks for those, and `refused` gathers the paths that came without them.
 */
export async function underPrefix(t, server, signIn, refused = []) {
  const proxy = await listen(t, (incoming, outgoing) => {
    const { url, method, headers } = incoming;
    if (signIn && headers.authorization !== `Basic ${btoa(signIn)}`) {
      refused.push(url);
      return outgoing.writeHead(401, { "WWW-Authenticate": 'Basic realm="school"' }).end();
    }
    if (!url.startsWith("/play")) return outgoing.writeHead(404).end();
    const passOn = (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    const sent = request(server.url + url.replace(/^\/play\/?/, "/"), { method, headers }, passOn);
    incoming.pipe(sent.on("error", () => outgoing.destroy()));
  });
  return `${proxy}/play/`;
}

/** Plays the page's game on the server, and shows the page the outcome. */
export async function playOut(server, page, actions) {
  await server.play(await settled(page), actions);
  await page.reload();
  return settled(page);
}

/** Returns the text that a button offers to share. */
export async function sharedBy(page, button) {
  await press(page, button);
  await page.waitForSelector("#sheet");
  const text = await page.textContent("#shared");
  await press(page, "#close");
  await page.waitForFunction(() => history.state !== "dialog");
  return text;
}

export const wrong = (side) => (side === "U" ? "D" : "U");
