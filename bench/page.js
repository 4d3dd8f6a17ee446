// How long the page takes to become playable on a slow link, on a first visit and on a later one.
// $BEFORE names another build of the executable to measure beside this one.
import { launchChromium } from "../tests/page/chromium.js";
import { GAME, startServer } from "../tests/support/server.js";
import { sleep } from "../tests/support/tools.js";
import { percentile, printTable, spread } from "./measure.js";

const ROUNDS = Number(process.env.ROUNDS ?? 15);
const SLOW_LINK = { offline: false, latency: 150, downloadThroughput: 2e5, uploadThroughput: 1e5 };

/** @typedef {{ms: number, requests: number, kilobytes: number}} Visit */

const browser = await launchChromium();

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
 * @param {Visit[]} visits
 * @param {Visit[]} [earlier] the same visits to the other build, round by round
 */
function cellsOf(visits, earlier) {
  const times = visits.map(({ ms }) => ms);
  const shares = earlier?.map(({ ms }, round) => times[round] / ms);
  const requests = percentile(visits.map((each) => each.requests));
  const kilobytes = percentile(visits.map((each) => each.kilobytes));
  return [spread(times, 0), requests, kilobytes.toFixed(1), shares ? spread(shares, 2) : ""];
}

/** @param {string} game the executable */
async function startBuild(game) {
  return { server: await startServer("memory", [], { game }), first: [], later: [] };
}

const builds = [await startBuild(GAME)];
if (process.env.BEFORE) builds.push(await startBuild(process.env.BEFORE));
for (let round = 0; round < ROUNDS; round++) {
  for (const { server, first, later } of builds) {
    const context = await browser.newContext();
    first.push(await visit(context, server.url));
    later.push(await visit(context, server.url));
    await context.close();
  }
}
await browser.close();
for (const { server } of builds) await server.stop();

const [now, before] = builds;
const rows = [];
for (const kind of ["first", "later"]) {
  rows.push([kind, ...cellsOf(now[kind], before?.[kind])]);
  if (before) rows.push([`${kind}, before`, ...cellsOf(before[kind])]);
}
printTable(["visit", "ms until it can be played", "requests", "kB", "share of before"], rows);
