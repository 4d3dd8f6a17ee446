// The speed tables of README.md in this folder. Arguments, if any, choose contenders. $ROUNDS and
// $CONNECTIONS, a list with commas, change the plan.
//
// A machine's speed drifts, so the contenders all stay running, and take short turns in shuffled order.
// Each ratio is taken within a round.
import { seeded, sleep } from "../tests/support/tools.js";
import { checkPeer, contenders, sampleReplies, startPeer, stores } from "./contenders.js";
import * as measure from "./measure.js";

const ROUNDS = Number(process.env.ROUNDS ?? 30);
const CONNECTIONS = (process.env.CONNECTIONS ?? "256,1").split(",").map(Number);
const WARM_UP_SECONDS = 3; // Bun's JIT needs the longest.

/** The first pair are two copies of one build, and so show the noise. */
const RATIOS = [
  ["memory again", "memory"],
  ["file", "Bun with SQLite"],
  ["file", "Bun"],
  ["file, 8 KiB", "Bun"],
  ["memory", "Bun"],
  ["memory, 8 KiB", "Bun"],
  ["Bun with SQLite", "Bun"],
  ["PostgreSQL", "file"],
  ["memory, a million games", "memory"],
  ...Object.keys(stores).map((name) => [name, `${name} before`]),
];

/**
 * @typedef {object} Entrant a contender at one number of connections
 * @property {string} name
 * @property {number} connections
 * @property {any} server
 * @property {Record<string, number>[]} rounds
 */

/** @param {string[]} names */
async function startAll(names) {
  /** @type {Entrant[]} */
  const entrants = [];
  for (const name of names) {
    const { start, script, playsAlone } = contenders[name];
    const server = await start();
    await measure.load(server, 64, WARM_UP_SECONDS, script);
    for (const connections of CONNECTIONS) {
      if (connections > 1 || playsAlone) entrants.push({ name, connections, server, rounds: [] });
    }
  }
  return entrants.sort((a, b) => b.connections - a.connections);
}

/**
 * @template T
 * @param {T[]} items
 * @param {(bound: number) => number} random
 */
function shuffled(items, random) {
  const left = [...items];
  return items.map(() => left.splice(random(left.length), 1)[0]);
}

/** @param {Entrant} entrant */
async function takeTurn({ name, connections, server, rounds }) {
  const count = (/** @type {string} */ what) => server.metric(`bridge_store_${what}_total`);
  server.beforeTurn?.();
  const changes = await count("changes");
  const commits = await count("commits");
  const result = await measure.load(server, connections, 1, contenders[name].script);
  const perCommit = ((await count("changes")) - changes) / ((await count("commits")) - commits);
  rounds.push({ ...result, perCommit });
}

/**
 * @param {number[]} values
 * @param {number} digits
 */
function cell(values, digits) {
  return values.every(Number.isFinite) ? measure.quartiles(values, digits) : "";
}

/** @param {Entrant[]} entrants */
function printRatios(entrants) {
  const rows = [];
  for (const connections of CONNECTIONS) {
    const roundsOf = (/** @type {string} */ wanted) =>
      entrants.find((it) => it.name === wanted && it.connections === connections)?.rounds;
    const [figure, label] =
      connections === 1 ? ["p50", "a lone player's median time"] : ["rate", "requests a second"];
    for (const [first, second] of RATIOS) {
      const above = roundsOf(first);
      const below = roundsOf(second);
      if (!above || !below) continue;
      const ratios = above.map((result, round) => result[figure] / below[round][figure]);
      rows.push([`${first} to ${second}`, label, cell(ratios, 2)]);
    }
  }
  measure.printTable(["ratio", "of", "median (quartiles)"], rows);
}

/** @param {Entrant[]} entrants */
function printFigures(entrants) {
  const columns = [
    { title: "requests a second", figure: "rate", digits: 0 },
    { title: "user µs", figure: "user", digits: 1 },
    { title: "system µs", figure: "system", digits: 1 },
    { title: "median µs", figure: "p50", digits: 0 },
    { title: "p99 µs", figure: "p99", digits: 0 },
    { title: "changes a commit", figure: "perCommit", digits: 0 },
  ];
  const rows = entrants.map(({ name, connections, rounds }) => [
    name,
    connections,
    ...columns.map(({ figure, digits }) =>
      cell(
        rounds.map((result) => result[figure]),
        digits,
      ),
    ),
  ]);
  measure.printTable(["contender", "connections", ...columns.map(({ title }) => title)], rows);
}

/** @param {Promise<any>} starting a server */
async function residentAtRest(starting) {
  const server = await starting;
  await sleep(2000);
  const bytes = measure.resident(server);
  await server.stop();
  return bytes;
}

async function printSizes() {
  const idle = await residentAtRest(measure.startPinned(stores.file()));
  const idlePeer = await residentAtRest(startPeer(stores.file()));
  const empty = await residentAtRest(measure.startPinned("memory"));
  const full = await residentAtRest(measure.startPinned("memory", [], { games: 1e6 }));
  const { gameLength, replyLength } = await sampleReplies();
  console.log(`Each of 1,000,000 games takes ${((full - empty) / 1e6).toFixed(1)} resident bytes.`);
  console.log(
    `Idle: ${measure.megabytes(idle)} MB, and Bun with SQLite ${measure.megabytes(idlePeer)} MB.`,
  );
  console.log(
    `A game is ${gameLength} requests on average, and a reply's body ${replyLength} bytes.`,
  );
  console.log(`One page written and synced takes ${measure.syncMicroseconds().toFixed(0)} µs.`);
}

const chosen = process.argv.slice(2);
await checkPeer();
await checkPeer(stores.file());
const entrants = await startAll(chosen.length > 0 ? chosen : Object.keys(contenders));
const random = seeded(23);
for (let round = 1; round <= ROUNDS; round++) {
  console.error(`round ${round} of ${ROUNDS}`);
  for (const entrant of shuffled(entrants, random)) await takeTurn(entrant);
}
for (const server of new Set(entrants.map((entrant) => entrant.server))) await server.stop();
printRatios(entrants);
printFigures(entrants);
if (chosen.length === 0) await printSizes();
