// How long the page takes to become playable on a slow link, on a first visit and on a later one.
// $BEFORE names another build of the executable to measure beside this one.
import { chromium } from "playwright-core";
import { GAME, startServer } from "../tests/support/server.js";
import { output, sleep } from "../tests/support/tools.js";
import { percentile, printTable, spread } from "./measure.js";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const SLOW_LINK = { offline: false, latency: 150, downloadThroughput: 2e5, uploadThroughput: 1e5 };

/** @typedef {{ms: number, requests: number, kilobytes: number}} Visit */

const browser = await chromium.launch({
  executablePath: output("sh", ["-c", "command -v chromium"]),
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});

/** This runs in the page, and notes when its stage is first shown. */
function noteWhenPlayable() {
  new MutationObserver(() => {
    if (document.querySelector("#stage:not([hidden])")) window.playableAt ??= performance.now();
  }).observe(document, { subtree: true, attributeFilter: ["hidden"] });
}

/**
 * @param {import("playwright-core").BrowserContext} context
 * @param {string} url
 * @returns {Promise<Visit>}
 */
async function visit(context, url) {
  const page = await context.newPage();
  const session = await context.newCDPSession(page);
  const sizes = [];
  session.on("Network.loadingFinished", ({ encodedDataLength }) => {
    if (encodedDataLength > 0) sizes.push(encodedDataLength);
  });
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", SLOW_LINK);
  await page.addInitScript(noteWhenPlayable);
  await page.goto(url);
  const playableAt = await page.waitForFunction(() => window.playableAt);
  const ms = await playableAt.jsonValue();
  await sleep(1000); // Any late request is counted too.
  await page.close();
  const bytes = sizes.reduce((sum, size) => sum + size, 0);
  return { ms, requests: sizes.length, kilobytes: bytes / 1000 };
}

/**
 * @param {string} title
 * @param {Visit[]} visits
 * @param {Visit[]} firstVisits
 */
function rowOf(title, visits, firstVisits) {
  const times = visits.map(({ ms }) => ms);
  const shares = times.map((ms, round) => ms / firstVisits[round].ms);
  const requests = percentile(visits.map((each) => each.requests));
  const kilobytes = percentile(visits.map((each) => each.kilobytes));
  return [title, spread(times, 0), spread(shares, 2), requests, kilobytes.toFixed(0)];
}

/**
 * @param {string} game the executable
 * @param {string} suffix for the rows' titles
 */
async function measureBuild(game, suffix) {
  const server = await startServer("memory", [], { game });
  const first = [];
  const later = [];
  for (let round = 0; round < ROUNDS; round++) {
    const context = await browser.newContext();
    first.push(await visit(context, server.url));
    later.push(await visit(context, server.url));
    await context.close();
  }
  await server.stop();
  return [rowOf(`first${suffix}`, first, first), rowOf(`later${suffix}`, later, first)];
}

const rows = await measureBuild(GAME, "");
if (process.env.BEFORE) rows.push(...(await measureBuild(process.env.BEFORE, ", before")));
await browser.close();
printTable(["visit", "ms until it can be played", "share of the first", "requests", "kB"], rows);
